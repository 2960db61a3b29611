import { isoDay } from '../../core/time.ts';
import { lengthOf, marksAround, type Part, type Span } from '../html/document.ts';
import { datesIn, dayOfValue, hasDigit, type WrittenDate } from './calendar.ts';
import type { Placement } from './placement.ts';
import { type Sources, textIn } from './sources.ts';
import { wordPattern } from './words.ts';

export interface DateClue {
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
const PUBLISHED = wordPattern(`published posted written created released date on veröffentlicht publiziert erschienen
  erstellt geschrieben verfasst gepostet eingestellt datum vom stand publié publicado publicada fecha pubblicato
  gepubliceerd geplaatst publicerad publisert udgivet opublikowano dodano julkaistu опубликовано 发布时间 公開日 입력`);
const REVISED = wordPattern(`updated? modified edited revised reviewed aktualisiert aktualisierung geändert änderung
  bearbeitet überarbeitet à_jour modifié actualizado actualización atualizado aggiornato aggiornamento bijgewerkt
  uppdaterad oppdatert opdateret aktualizacja обновлено 更新日? 수정`);
const OTHER =
  wordPattern(`received accepted accessed retrieved abgerufen joined registriert seit since until bis ab born
  geboren deadline termin beginn today heute`);

/** The dates that a reader sees, weighed by how much each looks like the article's dateline. */
export function shownDates(sources: Sources, placement: Placement, now: number): DateClue[] {
  const clues: DateClue[] = [];
  let today: string | undefined;
  const add = (day: string, part: Part, span: Span, label: string, strength: number): void => {
    const marks = marksAround(part, 2);
    if (OTHER.test(label) || OTHER_MARK.test(marks)) return;
    const place = placement.placeOf(part, span);
    const marked = PUBLISHED_MARK.test(marks);
    const named = marked || PUBLISHED.test(label);
    // Some mastheads show the day of the visit.
    today ??= isoDay(now);
    if (!named && day === today && part.tag !== 'time') return;
    const revised = REVISED.test(label) || (REVISED_MARK.test(part.marks) && !/publish|entry-date/.test(part.marks));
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
  return clues;
}

/** The words just before a date, on its line or on a short one above, back to any earlier number. */
function labelBefore({ text }: Sources, start: number): string {
  const before = text.slice(Math.max(0, start - LABEL_REACH), start).trimEnd();
  return before.slice(before.search(/[^\d\n]*$/));
}

/** 1 for a date that stands as a dateline does, less for one that a sentence or a heading mentions. */
function datelineStrength(text: string, date: WrittenDate, part: Part, label: string, isProse: boolean): number {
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
    REVISED.test(label)
  )
    return 0.9;
  return rest < 50 ? 0.7 : 0.2;
}
