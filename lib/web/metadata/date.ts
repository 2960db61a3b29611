import { DAY, HOUR, isoDay } from '../../core/time.ts';
import { type HtmlElement, lengthOf, marksAround, metaValues, type TextSpan } from '../html/document.ts';
import { memoize } from '../memoize.ts';
import { datesIn, dayOfValue, hasDigit, type WrittenDate } from './calendar.ts';
import type { Placement } from './placement.ts';
import { type FieldValue, inScripts, type Sources, textIn } from './sources.ts';
import { wordPattern } from './words.ts';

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

/** From `settledAt` on, every day that the page names is past, so the time at which it is read makes no difference. */
export function dateOf(
  sources: Sources,
  placement: Placement,
  now: number,
): { date?: FieldValue<string>; settledAt: number } {
  const { clues, showsToday } = shownDates(sources, placement, now);
  const found = [...declaredDates(sources), ...addressDates(sources), ...clues];
  const latest = Math.max(showsToday ? now : Number.NEGATIVE_INFINITY, ...found.map(({ day }) => Date.parse(day)));
  return {
    date: found.length > 0 ? bestDate(found, sources, now) : undefined,
    settledAt: latest + DAY + FURTHEST_AHEAD,
  };
}

function bestDate(found: DateClue[], sources: Sources, now: number): FieldValue<string> | undefined {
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

interface DateClue {
  day: string;
  /** Clues of one kind are not independent: a site fills all its tags from one field. */
  kind: 'declared' | 'shown' | 'address' | 'revised' | 'hint';
  weight: number;
}

const MAX_LINE = 260;
const MAX_CLUES = 300;
const LABEL_REACH = 36;
const DATE_MARK = /date|datum|time|posted|publi|meta|byline|fecha|stand|created|submitted|author|info/;
const PUBLISHED_MARK = /publish|pubdate|(?:entry|post|article|news)[-_]*(?:date|time)|date-header|datecreated/;
const REVISED_MARK = /modified|updated|aktualisiert/;
const OTHER_MARK = /startdate|enddate|birth|event-|termin|calendar|(?:current|top)[-_]?date|today|clock/;
const PUBLISHED_LABEL =
  wordPattern(`published posted written created released date on veröffentlicht publiziert erschienen
  erstellt geschrieben verfasst gepostet eingestellt datum vom stand publié publicado publicada fecha pubblicato
  gepubliceerd geplaatst publicerad publisert udgivet opublikowano dodano julkaistu опубликовано 发布时间 公開日 입력`);
const REVISED_LABEL =
  wordPattern(`updated? modified edited revised reviewed aktualisiert aktualisierung geändert änderung
  bearbeitet überarbeitet à_jour modifié actualizado actualización atualizado aggiornato aggiornamento bijgewerkt
  uppdaterad oppdatert opdateret aktualizacja обновлено 更新日? 수정`);
const OTHER_LABEL =
  wordPattern(`received accepted accessed retrieved abgerufen joined registriert seit since until bis ab born
  geboren deadline termin beginn today heute`);

/** The dates that a reader sees, weighed by how much each looks like the article's dateline. */
function shownDates(sources: Sources, placement: Placement, now: number): { clues: DateClue[]; showsToday: boolean } {
  const clues: DateClue[] = [];
  let today: string | undefined;
  let showsToday = false;
  const add = (day: string, part: HtmlElement, span: TextSpan, label: string, strength: number): void => {
    const marks = marksAround(part, 2);
    if (OTHER_LABEL.test(label) || OTHER_MARK.test(marks)) return;
    const place = placement.placeOf(part, span);
    const marked = PUBLISHED_MARK.test(marks);
    const named = marked || PUBLISHED_LABEL.test(label);
    // Some mastheads show the day of the visit.
    today ??= isoDay(now);
    if (!named && day === today && part.tag !== 'time') {
      showsToday = true;
      return;
    }
    const revised =
      REVISED_LABEL.test(label) || (REVISED_MARK.test(part.marks) && !/publish|entry-date/.test(part.marks));
    const base = { head: 2, body: 0.7, outside: named ? -0.4 : -1 }[place];
    const weight = (base + (named ? 0.6 : 0) + 0.6 * placement.closeness(span)) * strength;
    if (weight <= 0) return;
    clues.push(revised ? { day, kind: 'revised', weight: Math.min(weight, 1.5) } : { day, kind: 'shown', weight });
  };

  for (const part of sources.parts) {
    const { datetime, content, title } = part.attributes;
    const given = content ?? title ?? part.attributes['data-date'];
    const value = datetime ?? (given && /date|publish|time/.test(part.marks) ? given : undefined);
    const day = value && dayOfValue(value, sources.language);
    if (!day || clues.length > MAX_CLUES) continue;
    const [written] = datesIn(textIn(sources, part), sources.language).filter((date) => !date.ambiguous);
    if (lengthOf(part) > 0) add(written?.day ?? day, part, part, labelBefore(sources, part.start), 1.1);
    else if (
      /datepublished|datecreated/.test(part.marks) &&
      !part.aside &&
      !clues.some(({ kind }) => kind === 'declared')
    ) {
      clues.push({ day, kind: 'declared', weight: 3.5 });
    }
  }

  const limit = clues.length + MAX_CLUES;
  for (const [at, line] of sources.lines.entries()) {
    if (clues.length > limit) break;
    const isProse = lengthOf(line) > MAX_LINE;
    if (isProse && placement.placeOf(line.part, { start: line.start, end: line.start }) !== 'head') continue;
    // Calendar leaves put day, month and year on lines of their own.
    const third = sources.lines[at + 2];
    const end = third && third.end - line.start <= 20 && lengthOf(line) <= 9 ? third.end : line.end;
    const written = sources.text.slice(line.start, Math.min(end, line.start + (isProse ? 60 : MAX_LINE)));
    if (!hasDigit(written)) continue;
    const text = written.replace(/[\n\t]/g, ' ');
    for (const date of datesIn(text, sources.language)) {
      const start = line.start + date.index;
      if (start >= line.end) continue;
      const label = labelBefore(sources, start);
      const strength = datelineStrength(text, date, line.part, label, isProse);
      add(date.day, line.part, { start, end: start + date.length }, label, date.ambiguous ? strength * 0.45 : strength);
    }
  }
  return { clues, showsToday };
}

/** The words just before a date, on its line or on a short one above, back to any earlier number. */
function labelBefore({ text }: Sources, start: number): string {
  const before = text.slice(Math.max(0, start - LABEL_REACH), start).trimEnd();
  return before.slice(before.search(/[^\d\n]*$/));
}

/** 1 for a date that stands as a dateline does, less for one that a sentence or a heading mentions. */
function datelineStrength(text: string, date: WrittenDate, part: HtmlElement, label: string, isProse: boolean): number {
  const before = text.slice(0, date.index);
  const after = text.slice(date.index + date.length);
  // A press release opens with its place and day.
  if (/^(?:\p{Lu}[\p{L} ./]{1,30}[,(–-] ?(?:den |le )?)?\(?$/u.test(before) && /^ ?(?:\)|[.:] | ?[–—-] )/.test(after))
    return 0.8;
  if (isProse) return 0;
  const rest = text.length - date.length;
  if (rest < 16 || DATE_MARK.test(marksAround(part, 3))) return 1;
  if (/^h[12]$/.test(part.tag) || /^h[12]$/.test(part.parent?.tag ?? '')) return 0.35;
  if (/[|·•/]|\d:\d\d|^(?:by|von|par|por) /i.test(before + after)) return 0.95;
  if (
    /publi|posted|veröffentlicht|geschrieben|erstellt|verfasst|stand/i.test(before + after.slice(0, 40)) ||
    REVISED_LABEL.test(label)
  )
    return 0.9;
  return rest < 50 ? 0.7 : 0.2;
}
