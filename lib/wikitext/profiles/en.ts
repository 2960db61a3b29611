import { BLANK_STYLE, DMY, ISO, MDY, names, plain } from './plain.ts';
import type { CitationStyle, Profile, StatusWords } from './profile-types.ts';

/** Citation Style 1 and 2, which many wikis have copied. */
export const cs1: CitationStyle = {
  ...BLANK_STYLE,
  templates: names(`cite web, cite news, cite magazine, citation, cite book, cite journal, cite encyclopedia,
    cite press release, cite AV media, cite AV media notes, cite conference, cite episode, cite interview,
    cite mailing list, cite map, cite newsgroup, cite podcast, cite report, cite serial, cite sign, cite speech,
    cite tech report, cite thesis, citeweb, cite-web, cite website, web cite, citenews, cite-news, cite newspaper,
    cite article, citebook, cite-book, citejournal, cite paper, cite dictionary, cite encyclopaedia, cite press,
    cite video, cite media, cite techreport, cite dissertation`),
  describes: names('cite web, cite news, cite magazine, citeweb, citenews'),
  url: names('url, URL'),
  partUrl: names(`chapter-url, chapterurl, contribution-url, contributionurl, entry-url, article-url, section-url,
    sectionurl, map-url, mapurl`),
  archiveUrl: names('archive-url, archiveurl'),
  archiveDate: names('archive-date, archivedate'),
  accessDate: names('access-date, accessdate'),
  status: ['url-status'],
  formerStatus: names('dead-url, deadurl'),
  live: 'live',
  dead: 'dead',
  usurped: 'usurped',
  title: names('title, script-title, trans-title, chapter'),
  author: names(`author, author1, authors, last, last1, first, first1, surname, surname1, given, given1, author-last,
    author-last1, author1-last, author-first, author-link, authorlink, vauthors, coauthors, people, host, subject,
    editor, editor1, editors, editor-last, editor-last1, editor1-last, veditors, collaboration, agency`),
  maxAuthors: 9,
  date: names('date, year, month, publication-date, publicationdate, orig-date, orig-year'),
  site: names('website, work, newspaper, magazine, journal, periodical, encyclopedia, script-website, script-work'),
  publisher: names('publisher, institution, via'),
};

export const URL_STATUS: StatusWords = { status: cs1.status, live: cs1.live, dead: cs1.dead, usurped: cs1.usurped };
/** Citation Style 1 before 2019. */
export const DEAD_URL: StatusWords = { status: names('deadurl, dead-url'), live: 'no', dead: 'yes', usurped: '' };

/** The English templates on a wiki that has its own. Every copy takes the oldest names and ISO dates. */
export const cs1Copy: CitationStyle = {
  ...cs1,
  describes: [],
  archiveUrl: cs1.archiveUrl.toReversed(),
  archiveDate: cs1.archiveDate.toReversed(),
  status: [],
  otherStatuses: [URL_STATUS, DEAD_URL],
  formerStatus: [],
  archivesLiving: false,
  dateFormats: [ISO],
};

/** A style whose templates take the English names too, which are then read after its own. */
export function besideEnglish(own: Partial<CitationStyle>): CitationStyle {
  const fields = ['url', 'partUrl', 'archiveUrl', 'archiveDate', 'accessDate'] as const;
  const described = ['title', 'author', 'date', 'site', 'publisher'] as const;
  const lists = [...fields, ...described].map((field) => [field, [...new Set([...(own[field] ?? []), ...cs1[field]])]]);
  return { ...BLANK_STYLE, ...own, ...Object.fromEntries(lists) };
}

function dateTemplates(order: string, format: string): [string, string][] {
  return [`use ${order} dates`, `use ${order}`, order].map((name) => [name, format]);
}

export const en: Profile = {
  ...plain,
  name: 'en',
  citations: { cs1 },
  archiveLink: { ...plain.archiveLink, write: { url: '$archive', date: '$date' } },
  deadTag: {
    templates: [
      ...plain.deadTag.templates,
      ...names('Dead, DL, Dead url, Dead page, Dead cite, Link broken, Bad link, 404'),
    ],
    write: { date: '$month', bot: '$bot' },
    replaces: false,
  },
  usurpedLink: 'usurped',
  bareTags: ['Bare URL*'],
  deletion: [
    ...plain.deletion,
    ...names(`Article for deletion*, AfDM, Afd1, Proposed deletion*, Prod, Prod2, Prod blp*, Dated prod*, Mfd, Rfd,
      Copyvio, Copyvio/core, Copyviocore`),
  ],
  inUse: [...plain.inUse, ...names('GOCEinuse, GOCE in use, In creation, Major edit')],
  dateTemplates: Object.fromEntries([...dateTemplates('dmy', DMY), ...dateTemplates('mdy', MDY)]),
};
