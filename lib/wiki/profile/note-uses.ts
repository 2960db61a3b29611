import { isSnapshotUrl, parseArchiveUrl } from '../../core/archive-urls.ts';
import { byFrequency } from '../../core/group-by.ts';
import type { TemplateParams } from '../../wikitext/edit/samples.ts';
import { looseUrl } from '../../wikitext/parse/binding.ts';
import { parseDay } from '../../wikitext/parse/dates.ts';
import { normalName } from '../../wikitext/parse/templates.ts';
import type { LinkNote } from '../../wikitext/profiles/profile.ts';
import { formatsOf } from './calendar.ts';
import { datesSnapshot, isOriginal } from './habits.ts';
import type { Lessons } from './lessons.ts';
import { paramsWhere, type Survey, type Use, usesOf, valuesOf } from './survey.ts';

/** What the articles suggest of the templates that stand by a link: its archive, and its dead-link tag. */

export type NotePart = 'archiveLink' | 'deadTag';

export type Convention = Pick<LinkNote, 'replaces'> & { write: TemplateParams };

const isWholeLink = (value: string): boolean => /^(?:\[|\{\{).*\/\//s.test(value);
const isTimestamp = (value: string): boolean => /^\d{14}$/.test(value);
/** It tags dead links on hundreds of wikis, in each one's own template, and signs them. */
const isBotsName = (value: string): boolean => value === 'InternetArchiveBot';

function isCopyOfLinkBefore({ follows, params }: Use): boolean {
  const values = Object.values(params);
  const originals = values.map((value) => parseArchiveUrl(value)?.original ?? (values.some(isTimestamp) ? value : ''));
  return follows !== undefined && originals.some((url) => looseUrl(url) === looseUrl(follows));
}

function isSignedTag({ follows, params }: Use): boolean {
  const values = Object.values(params);
  const isByLink = follows !== undefined || values.some(isWholeLink);
  const holdsArchive = values.some((value) => isSnapshotUrl(value) || isTimestamp(value));
  return (
    isByLink &&
    !holdsArchive &&
    values.some(isBotsName) &&
    values.some((value) => /\d{4}/.test(value) && !value.includes('//'))
  );
}

/** A sample of this size shows a wiki's real note in more than one article. */
const LARGE_SAMPLE = 30;

/**
 * The template that the articles use most for a note, and in how many. Its other uses must agree, since one line by
 * anyone could otherwise make "failed verification" the dead-link tag, or a second citation of a link its archive.
 */
export function noteSeen(survey: Survey, part: NotePart): { name: string; articles: number } | undefined {
  const isNote = part === 'deadTag' ? isSignedTag : isCopyOfLinkBefore;
  const [name] = byFrequency(survey.uses.filter(isNote).map(({ template }) => template));
  if (!name) return undefined;
  const uses = usesOf(survey, [name]);
  const notes = uses.filter(isNote);
  const articles = new Set(notes.map(({ article }) => article)).size;
  const isMain = 2 * notes.length >= uses.length + (survey.elsewhere.get(normalName(name)) ?? 0);
  return isMain && (articles > 1 || survey.articles < LARGE_SAMPLE) ? { name, articles } : undefined;
}

export function seenConvention(uses: Use[], part: NotePart, { calendar, dateWords }: Lessons): Convention | undefined {
  const write: TemplateParams = {};
  const note = (pattern: string, test: (value: string, use: Use) => boolean, share = 0.5): boolean => {
    const [name] = paramsWhere(uses, test);
    const isUsual = name !== undefined && valuesOf(uses, name).length >= share * uses.length;
    if (isUsual) write[name] = pattern;
    return isUsual;
  };
  if (part === 'archiveLink') {
    if (note('$archive', (value) => isSnapshotUrl(value)))
      note('$date', (value, use) => datesSnapshot(value, use, calendar));
    else if (!note('$url', isOriginal) || !note('$timestamp', isTimestamp)) return undefined;
    return { write, replaces: false };
  }
  const replaces = note('$original', isWholeLink);
  const [dated = ''] = paramsWhere(uses, (value) => /\d{4}/.test(value) && !value.includes('//'));
  const dates = valuesOf(uses, dated);
  const [month] = formatsOf(dates, dateWords, false);
  const days = dates.filter((value) => parseDay(value, calendar) !== undefined);
  if (days.length > dates.length / 2) write[dated] = '$today';
  else if (month === 'YYYY-MM' || month === calendar.monthFormat)
    write[dated] = month === 'YYYY-MM' ? '$isoMonth' : '$month';
  note('$bot', isBotsName, 0);
  return uses.length > 0 ? { write, replaces } : undefined;
}
