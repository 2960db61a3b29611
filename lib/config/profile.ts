import { z } from 'zod';
import { isDateFormat } from '../wikitext/parse/dates.ts';
import { PROFILE_NAMES } from '../wikitext/profiles/names.ts';
import type { ProfileSetting } from '../wikitext/profiles/profile.ts';
import { section } from './section.ts';
import { flag, listOf, oneOf } from './values.ts';

const profileName = oneOf(['auto', ...PROFILE_NAMES]);

/** YAML reads a name such as 404, or a status word such as 1, as a number. */
const text = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string().trim());
const word = text.pipe(z.string().regex(/^[^|{}[\]<>\n]*$/, 'must be a plain name, without braces, brackets or pipes'));
const names = listOf(word.refine(Boolean, 'must not be empty'));

const PLACEHOLDERS = 'url label title original bot today month isoMonth archive date timestamp'.split(' ');
const pattern = word.refine(
  (value) => [...value.matchAll(/\$(\w+)/g)].every(([, name = '']) => PLACEHOLDERS.includes(name)),
  `has an unknown placeholder. They are $${PLACEHOLDERS.join(', $')}`,
);

const dateFormat = word.refine(
  (value) => isDateFormat(value),
  'must be a date format such as YYYY-MM-DD or D MMMM YYYY',
);

const places = listOf(
  word.pipe(
    z.string().regex(/^(https?:\/\/)?[^\s/]+(\/\S*)?$/, 'must be a host such as example.org, with or without a path'),
  ),
);

const statusWords = section({
  status: names,
  live: pattern.default(''),
  dead: pattern.default(''),
  usurped: pattern.default(''),
});

const citationStyle = section({
  templates: names,
  describes: names,
  url: names,
  partUrl: names,
  archiveUrl: names,
  archiveDate: names,
  accessDate: names,
  needsAccessDate: flag,
  status: names,
  otherStatuses: listOf(statusWords),
  formerStatus: names,
  deadSince: names,
  dateFormats: listOf(dateFormat),
  live: pattern,
  dead: pattern,
  usurped: pattern,
  archivesLiving: flag,
  archivesUsurped: flag,
  statusTags: flag,
  botMark: names,
  title: names,
  author: names,
  maxAuthors: z.int().min(1),
  authorFirst: flag,
  date: names,
  site: names,
  publisher: names,
}).partial();

const linkNote = section({
  templates: names,
  write: z.literal(false).or(z.record(word, pattern)),
  replaces: flag,
  dateFormats: listOf(dateFormat),
}).partial();

const linkTemplate = section({
  templates: names,
  url: names,
  label: names,
  scheme: z.enum(['http', 'https', ''], 'must be http, https or empty'),
}).partial();

const overrides = section({
  base: profileName,
  archivesLiving: flag,
  namespaces: names,
  citations: z.record(z.string(), citationStyle),
  otherCitations: names,
  linkTemplates: z.record(z.string(), linkTemplate),
  archiveLink: linkNote,
  archivedLabel: word,
  archiveStamps: names,
  deadTag: linkNote,
  revivedTag: word,
  usurpedLink: word,
  footnotes: names,
  prose: names,
  shortFootnotes: names,
  ignore: names,
  bareTags: names,
  deletion: names,
  inUse: names,
  bots: names,
  noBots: names,
  unfit: names,
  unfitWords: names,
  catalogues: places,
  identifiers: z.record(word, places),
  ownAddresses: places,
  externalHeadings: names,
  accessWords: names,
  months: names.refine((list) => list.length === 12, 'must name twelve months'),
  dateFormats: listOf(dateFormat).refine((list) => list.length > 0, 'must name a format'),
  standaloneMonths: names.refine((list) => [0, 12].includes(list.length), 'must name twelve months, or none'),
  monthFormat: word.refine((value) => isDateFormat(value, false), 'must be a format such as MMMM YYYY'),
  dateTemplates: z.record(word, dateFormat),
})
  .partial()
  .transform((setting) => ({ ...setting, base: setting.base ?? 'auto' }));

/** A name or a mapping. Choosing by the value's type gives a plainer error than a union would. */
export const profileSchema: z.ZodType<ProfileSetting, unknown> = z.unknown().transform((value, check) => {
  const result = (value && typeof value === 'object' ? overrides : profileName).safeParse(value);
  for (const issue of result.error?.issues ?? []) check.addIssue({ ...issue });
  return result.data ?? z.NEVER;
});
