/** A profile is a wiki's conventions as plain data. docs/profiles.md explains each part to operators. */

/** A status parameter's names and words. An empty word is not written. */
export interface StatusWords {
  status: string[];
  live: string;
  dead: string;
  usurped: string;
}

/** In each list of parameter names the first is written and all are read. An empty list: the template has none. */
export interface CitationStyle extends StatusWords {
  templates: string[];
  /** Those of the templates that may be given a missing title, author, date or site. */
  describes: string[];
  url: string[];
  /** A chapter's link, which takes the archive when it is set. */
  partUrl: string[];
  archiveUrl: string[];
  archiveDate: string[];
  accessDate: string[];
  needsAccessDate: boolean;
  /** Status parameters that are written only to a citation that has them. */
  otherStatuses: StatusWords[];
  /** Status parameters that the wiki has retired. They are read, and give their place to `status`. */
  formerStatus: string[];
  /** Parameters in which a person dates the link's death. They count as a tag, and are never changed. */
  deadSince: string[];
  /** The date formats that it takes, if not all of the wiki's. */
  dateFormats: string[];
  /** Whether the template can show an archive without making a living link look dead. */
  archivesLiving: boolean;
  /** Whether a hijacked link is rescued. `auto` says no where the template rejects the status that was to hide it. */
  archivesUsurped: boolean;
  /** Whether the `dead` word marks a link that has no archive, in place of the dead-link tag. */
  statusTags: boolean;
  /** Where a bot must sign for a person to review. */
  botMark: string[];
  title: string[];
  author: string[];
  /** How many authors fit in `author1`, `author2` and so on. With 1, all go in one parameter. */
  maxAuthors: number;
  /** Whether a new citation begins with its author rather than its address. */
  authorFirst: boolean;
  date: string[];
  site: string[];
  publisher: string[];
}

/** A template that stands by a link: its archive, or the note that it is dead. */
export interface LinkNote {
  templates: string[];
  /** Parameters for the first template, with placeholders such as `$url`. `false`: it is only read. */
  write: Record<string, string> | false;
  /** Whether it takes the link's place. If not, it follows the link. */
  replaces: boolean;
  /** The date formats that it takes, if not all of the wiki's. */
  dateFormats?: string[];
}

/** A template that shows an address as a link, such as `{{URL}}`. Its parameters are only read. */
export interface LinkTemplate {
  templates: string[];
  /** The parameters that may hold the address. Of several that do, the first counts. */
  url: string[];
  label: string[];
  /** What it gives an address that has none. Empty: it makes no link of such an address. */
  scheme: 'http' | 'https' | '';
}

/** How a wiki writes dates. */
export interface Calendar {
  /** As they stand beside a day. */
  months: string[];
  /** As they stand with no day, if that differs. */
  standaloneMonths: string[];
  /** Those that articles use, written with `YYYY`, `MMMM`, `MM`, `M`, `DD` and `D`. The first is the default. */
  dateFormats: string[];
  /** A month and its year, as in a tag. */
  monthFormat: string;
}

export interface Profile extends Calendar {
  name: string;
  archivesLiving: boolean;
  /** The names of the Template namespace. */
  namespaces: string[];
  /** New citations use the first template that any style `describes`. */
  citations: Record<string, CitationStyle>;
  /** Citation templates whose parameters we leave alone. */
  otherCitations: string[];
  linkTemplates: Record<string, LinkTemplate>;
  archiveLink: LinkNote;
  /** The label of an ordinary link to an archive, written where no template will do. Empty: the archive's host. */
  archivedLabel: string;
  /** Parameters in which a timestamp or an id alone gives a citation its archive. */
  archiveStamps: string[];
  deadTag: LinkNote;
  /** The citation template with the same parameters as the dead-link tag, if there is one. */
  revivedTag: string;
  /** The template that wraps the snapshot of a plain link which has been taken over, if there is one. */
  usurpedLink: string;
  footnotes: string[];
  /** Templates that show their parameters as running text, where a link can be fixed in place. */
  prose: string[];
  shortFootnotes: string[];
  ignore: string[];
  bareTags: string[];
  deletion: string[];
  inUse: string[];
  /** Templates that say which bots may edit a page, and those that admit none. */
  bots: string[];
  noBots: string[];
  /** Templates and status words by which a person says that an address no longer shows the cited work. */
  unfit: string[];
  unfitWords: string[];
  /** Hosts, with the start of a path if need be, whose links get no archive while they work. */
  catalogues: string[];
  /** The same, by identifier, for citations that give that identifier too. */
  identifiers: Record<string, string[]>;
  /** How the wiki's own addresses begin. */
  ownAddresses: string[];
  /** Headings under which a citation template is no reference. */
  externalHeadings: string[];
  /** Words that bring in an access date after a plain link. */
  accessWords: string[];
  /** Templates that set an article's date format. */
  dateTemplates: Record<string, string>;
}
