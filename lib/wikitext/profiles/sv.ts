import { CATALOG } from '../../messages/catalog.ts';
import { besideEnglish, cs1Copy, DEAD_URL, URL_STATUS } from './en.ts';
import { BLANK_LINK, DMY, ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const sv: Profile = {
  ...plain,
  name: 'sv',
  archivedLabel: CATALOG.sv['label-archived'],
  namespaces: names('Mall, Template'),
  citations: {
    // With no status to set, an archive would make a living link look dead.
    ref: besideEnglish({
      templates: names('Webbref, Tidningsref, Bokref, Tidskriftsref'),
      describes: names('Webbref, Tidningsref'),
      archiveUrl: ['arkivurl'],
      archiveDate: ['arkivdatum'],
      accessDate: ['hämtdatum'],
      needsAccessDate: true,
      otherStatuses: [URL_STATUS, DEAD_URL],
      archivesLiving: false,
      title: names('titel, rubrik'),
      author: names('författare, efternamn, förnamn, medförfattare'),
      date: names('datum, år, månad'),
      site: names('verk, tidning, tidskrift'),
      publisher: ['utgivare'],
    }),
    cs1: cs1Copy,
  },
  linkTemplates: {
    ...plain.linkTemplates,
    'Officiell webbplats': { ...BLANK_LINK, templates: ['Officiell webbplats'], url: names('1, url') },
  },
  archiveLink: {
    templates: names('Wayback, Webarchive, WebCite'),
    write: { url: '$url', date: '$timestamp' },
    replaces: false,
  },
  deadTag: localDeadTag('död länk', { datum: '$isoMonth', bot: '$bot' }),
  deletion: [...names('Radera, SFFR, Plagiat'), ...plain.deletion],
  inUse: [...names('Pågår, Arbete pågår'), ...plain.inUse],

  externalHeadings: names('Externa länkar, Extern länk'),
  accessWords: names('läst, hämtad, hämtat'),
  months: names('januari, februari, mars, april, maj, juni, juli, augusti, september, oktober, november, december'),
  dateFormats: [ISO, DMY],
};
