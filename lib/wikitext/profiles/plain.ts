import { CATALOG } from '../../messages/catalog.ts';
import type { CitationStyle, LinkNote, LinkTemplate, Profile } from './profile-types.ts';

export const ISO = 'YYYY-MM-DD';
export const DMY = 'D MMMM YYYY';
export const MDY = 'MMMM D, YYYY';

/** Names parted by commas, which keeps long lists readable. */
export function names(list: string): string[] {
  return list.split(',').map((name) => name.trim());
}

export const NUMBERED_MONTHS: string[] = Array.from({ length: 12 }, (_, at) => `${at + 1}月`);

export const BLANK_STYLE: CitationStyle = {
  templates: [],
  describes: [],
  url: ['url'],
  partUrl: [],
  archiveUrl: [],
  archiveDate: [],
  accessDate: [],
  needsAccessDate: false,
  status: [],
  otherStatuses: [],
  formerStatus: [],
  deadSince: [],
  dateFormats: [],
  live: '',
  dead: '',
  usurped: '',
  archivesLiving: true,
  archivesUsurped: true,
  statusTags: false,
  botMark: [],
  title: [],
  author: [],
  maxAuthors: 1,
  authorFirst: false,
  date: [],
  site: [],
  publisher: [],
};

export const BLANK_LINK: LinkTemplate = { templates: [], url: ['1'], label: [], scheme: 'http' };

const NCBI = names(`pubmed.ncbi.nlm.nih.gov, pmc.ncbi.nlm.nih.gov, ncbi.nlm.nih.gov/pubmed, ncbi.nlm.nih.gov/pmc,
  ncbi.nlm.nih.gov/entrez, pubmed.gov, europepmc.org`);

/** Writes no template at all, but respects the usual ones where it meets them. */
export const plain: Profile = {
  name: 'plain',
  archivesLiving: true,
  namespaces: ['Template'],
  citations: {},
  otherCitations: names('Cite*, Citation, Cita *'),
  linkTemplates: {
    URL: { ...BLANK_LINK, templates: names('URL, URL2'), label: ['2'] },
    'Official website': {
      ...BLANK_LINK,
      templates: names('Official website, Official, Official site, Official homepage, Officialwebsite, Official URL'),
      url: names('1, URL, url'),
      label: names('2, name'),
    },
  },
  archiveLink: { templates: names('webarchive, Web archive, Wayback, WebCite'), write: false, replaces: false },
  archivedLabel: CATALOG.en['label-archived'],
  archiveStamps: [],
  deadTag: {
    templates: names('dead link, Deadlink, Dead-link, Broken link, Brokenlink'),
    write: false,
    replaces: false,
  },
  revivedTag: '',
  usurpedLink: '',
  footnotes: names('#tag:ref, Refn, Efn, Efn-*, NoteTag'),
  prose: [],
  shortFootnotes: names('Sfn*, Harv*'),
  ignore: ['cbignore'],
  bareTags: [],
  deletion: names('Delete, Deletion, Speedy, Speedy delete, Speedydelete, Candidate for deletion, AfD, VfD, Db, Db-*'),
  inUse: names('In use, Inuse, Under construction, Underconstruction'),
  bots: ['Bots'],
  noBots: names('Nobots, No bots, Nobot, No bot'),
  unfit: ['Usurped'],
  unfitWords: names('usurped, unfit, deviated, usurpé, usurpado, usurpada, usurpato'),
  catalogues:
    names(`books.google.*, google.*/books, scholar.google.*, play.google.com/books, worldcat.org, openlibrary.org,
    catalog.hathitrust.org, catalog.loc.gov, lccn.loc.gov, id.loc.gov, catalogue.bnf.fr, data.bnf.fr, d-nb.info,
    portal.dnb.de, sudoc.fr, idref.fr, libris.kb.se, datos.bne.es, opac.sbn.it, id.ndl.go.jp, viaf.org, isni.org,
    orcid.org, portal.issn.org, doi.org, handle.net, n2t.net, purl.org, identifiers.org, nbn-resolving.org,
    nbn-resolving.de, urn.fi, urn.kb.se, wikipedia.org, wikisource.org, wikidata.org, wiktionary.org, wikibooks.org,
    wikiquote.org, wikinews.org, wikiversity.org, wikivoyage.org, wikifunctions.org, mediawiki.org, w.wiki,
    commons.wikimedia.org, upload.wikimedia.org, meta.wikimedia.org, species.wikimedia.org, incubator.wikimedia.org`),
  identifiers: {
    pmid: NCBI,
    pmc: NCBI,
    doi: [...NCBI, 'jstor.org'],
    jstor: ['jstor.org'],
    arxiv: ['arxiv.org'],
    eprint: ['arxiv.org'],
    bibcode: ['adsabs.harvard.edu'],
    biorxiv: ['biorxiv.org'],
    citeseerx: ['citeseerx.ist.psu.edu'],
    s2cid: ['semanticscholar.org'],
    ssrn: ['ssrn.com'],
    osti: ['osti.gov'],
    mr: ['mathscinet.ams.org', 'ams.org/mathscinet'],
    zbl: ['zbmath.org'],
  },
  ownAddresses: [],
  externalHeadings: names('External links, External link'),
  accessWords: names('retrieved, accessed'),
  months: names('January, February, March, April, May, June, July, August, September, October, November, December'),
  standaloneMonths: [],
  dateFormats: [ISO, DMY, MDY],
  monthFormat: 'MMMM YYYY',
  dateTemplates: {},
};

/** A wiki's own dead-link tag. The first name is written, and the English ones are read too. */
export function localDeadTag(list: string, write: LinkNote['write'], { replaces = false } = {}): LinkNote {
  return { templates: [...names(list), ...plain.deadTag.templates], write, replaces };
}
