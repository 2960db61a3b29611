import { DAY, HOUR, isoDay } from '../../core/time.ts';
import { metaValues } from '../html/document.ts';
import { memoize } from '../memoize.ts';
import { datesIn, dayOfValue } from './calendar.ts';
import { type DateClue, shownDates } from './datelines.ts';
import type { Finding } from './metadata.ts';
import type { Placement } from './placement.ts';
import { inScripts, type Sources } from './sources.ts';

const SCHOLARLY = `citation_publication_date citation_date citation_online_date bepress_citation_date
  prism.publicationdate eprints.date`;
const PUBLISHED =
  /^(?!.*(?:modif|updat|expir|citation_)).*(?:publi(?:sh|cation)(?:ed)?[-_.:]?(?:date|time|at|on)|pub[-_]?date|date[-_.]?(?:published|issued|created)|release_?date|sailthru\.date|dcterms\.(?:issued|created)|creation[-_]?date|article[.:](?:published|created))/;
const PLAIN = 'date dc.date dcterms.date article:date search_date displaydate pdate';
const MODIFIED = 'article:modified_time og:updated_time dcterms.modified dc.date.modified last-modified';
const SCRIPT_KEY = /["'](?:(?:date_?|first_?)?pub|post_date)/i;
const IN_SCRIPT =
  /["'](?:date_?published|(?:first_?)?publi(?:sh|shed|cation)_?(?:date|at|time)|pub_?date|post_date)\\?["'] ?: ?\\?["']([^"'\\]{8,40})/i;
const IN_PATH = /(?<!\d)((?:19|20)\d\d)([/_-]?)(\d\d|[a-z]{3}|(?<=\/)\d)\2(\d\d(?=[/_.-]|$)|(?<=\/)\d(?=\/))/;
// What systems write when they have no date.
const ZERO_DAYS = new Set(['1899-12-30', '1899-12-31', '1900-01-01', '1969-12-31', '1970-01-01']);
// It is already tomorrow in the time zone that runs furthest ahead.
const FURTHEST_AHEAD = 14 * HOUR;
const MIN_SCORE = 1;

const namesPublished = memoize((name) => name.length < 60 && PUBLISHED.test(name));

export function dateOf(sources: Sources, placement: Placement, now: number): Finding<string> | undefined {
  const found = [...declaredDates(sources), ...addressDates(sources), ...shownDates(sources, placement, now)];
  if (found.length === 0) return undefined;
  const today = isoDay(now + FURTHEST_AHEAD);
  const clues = found.filter(({ day }) => day <= today && !ZERO_DAYS.has(day));
  const strongest = new Map<string, Map<DateClue['kind'], number>>();
  for (const { day, kind, weight } of clues) {
    const kinds = strongest.get(day) ?? new Map<DateClue['kind'], number>();
    strongest.set(day, kinds.set(kind, Math.max(weight, kinds.get(kind) ?? 0)));
  }
  const weightOf = (day: string, kind: DateClue['kind']): number => strongest.get(day)?.get(kind) ?? 0;
  const shownDays = [...strongest.keys()].filter((day) => weightOf(day, 'shown') >= 0.6);
  const scoreOf = (day: string): number => {
    // Tags are often in UTC, while the dateline has the publisher's own day.
    const shifted = [-DAY, DAY].map((shift) => weightOf(isoDay(Date.parse(day) + shift), 'declared'));
    const local = weightOf(day, 'shown') >= 2 || weightOf(day, 'address') > 0;
    const declared = Math.max(
      weightOf(day, 'declared'),
      weightOf(day, 'hint'),
      ...(local ? shifted.map((weight) => weight - 0.5) : []),
    );
    const alone = shownDays.length === 1 && shownDays[0] === day ? 0.35 : 0;
    const score = declared + weightOf(day, 'shown') + weightOf(day, 'address') + alone;
    // The day of a revision serves only where the page names no other.
    return score < MIN_SCORE ? Math.min(score + weightOf(day, 'revised'), MIN_SCORE + 0.1) : score;
  };
  const [best, second] = [...strongest.keys()]
    .map((day) => ({ day, score: scoreOf(day) }))
    .sort((a, b) => b.score - a.score);
  if (!best || best.score < MIN_SCORE) return undefined;
  // Both readings of 03/04/2020 score the same, and the American one comes first.
  if (best.score === second?.score && best.score < 2 && sources.language !== 'en-us') return undefined;
  const firm = clues.filter(({ kind, weight }) => kind !== 'revised' && kind !== 'hint' && weight >= 2);
  const backing = new Set(firm.filter(({ day }) => day === best.day).map(({ kind }) => kind));
  const contested = firm.some(({ day, kind }) => day !== best.day && (kind !== 'shown' || !backing.has('shown')));
  // Some sites stamp every page with the time of the visit.
  const isPast = best.day < isoDay(now - FURTHEST_AHEAD);
  return { value: best.day, certain: backing.size >= 2 && !contested && isPast };
}

function declaredDates(sources: Sources): DateClue[] {
  const { linked, meta, language } = sources;
  const clue = (values: (string | undefined)[], kind: DateClue['kind'], weight: number): DateClue[] => {
    for (const value of values.slice(0, 8)) {
      const day = value && dayOfValue(value, language);
      if (day) return [{ day, kind, weight }];
    }
    return [];
  };
  const published = [...meta].flatMap(([name, values]) => (namesPublished(name) ? values : []));
  const scripted = linked.published || published.length ? [] : inScripts(sources, SCRIPT_KEY, IN_SCRIPT);
  return [
    ...clue(metaValues(sources, SCHOLARLY), 'declared', 6),
    ...clue([linked.published], 'declared', linked.isWork ? 4.1 : 3),
    ...clue([...metaValues(sources, 'article:published_time'), ...published], 'declared', 4),
    ...clue(metaValues(sources, PLAIN), 'declared', 2),
    ...clue(scripted, 'hint', 1.2),
    ...clue([linked.modified, ...metaValues(sources, MODIFIED)], 'revised', 0.7),
  ];
}

function addressDates({ address, language }: Sources): DateClue[] {
  const [, year, mark, month, day] = IN_PATH.exec(URL.parse(address)?.pathname ?? '') ?? [];
  if (!year) return [];
  // Eight digits in a row may be a serial number.
  const weight = mark ? 3 : 0.9;
  return datesIn(`${year}-${month}-${day}`, language).map((date) => ({ day: date.day, kind: 'address', weight }));
}
