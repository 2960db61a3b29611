import { SOUND, type TemplateParams } from '../../wikitext/edit/samples.ts';
import { defaultFormat } from '../../wikitext/parse/dates.ts';
import type { CitationStyle } from '../../wikitext/profiles/profile.ts';
import { KNOWN_DATES } from './habits.ts';
import { unique } from './lessons.ts';
import type { CitationProbe } from './probe.ts';
import { standTogether } from './survey.ts';
import { mayTake, placeOf } from './trials.ts';

/** Proves which parameters give a citation its archive, and in which formats it takes the date. */

export interface ArchiveFit extends Pick<CitationStyle, 'archiveUrl' | 'archiveDate' | 'dateFormats'> {
  /** An archive as it would be written. */
  sample: TemplateParams;
}

/** Names to try, the likeliest first. */
export type ArchiveNames = Pick<CitationStyle, 'archiveUrl' | 'archiveDate'>;

/** A link is tried with the date at its own place in the list, and with the first few. */
const MORE_DATES = 2;

/**
 * A filled archive date is overwritten, so a name that only the articles suggest must be shown to be no other date.
 * An archive's date is shown only beside the archive, unless the template is too plain to tell.
 */
async function archiveDatesAmong(probe: CitationProbe, names: string[]): Promise<string[]> {
  const { survey, habits, calendar } = probe.lessons;
  const alone = await probe.tryOut(names.map((name) => ({ [name]: probe.date(defaultFormat(calendar)) })));
  const sure = names.filter(
    (name, at) =>
      !habits.archiveDate.includes(name) || KNOWN_DATES.has(name) || !alone[at]?.isHeeded || alone[at].isRejected,
  );
  const rivals = (name: string): string[] =>
    (sure.length > 0 ? sure : names).filter((other) => standTogether(survey.uses, name, other));
  return names.filter((name) => (sure.includes(name) && KNOWN_DATES.has(name)) || rivals(name).length === 0);
}

export async function fitArchive(probe: CitationProbe, names: ArchiveNames): Promise<ArchiveFit | undefined> {
  const { subject, lessons } = probe;
  const links = names.archiveUrl.filter((name) => mayTake(subject, name));
  const dates = await archiveDatesAmong(
    probe,
    names.archiveDate.filter((name) => mayTake(subject, name)),
  );
  const { dateFormats } = lessons.calendar;
  const cases = links.flatMap((link) => {
    const own = dates.filter(
      (date, at) => at < MORE_DATES || date === names.archiveDate[names.archiveUrl.indexOf(link)],
    );
    const twin = (date: string): number =>
      Number(date.includes('-') === link.includes('-') && date.includes(' ') === link.includes(' '));
    return own
      .toSorted((a, b) => twin(b) - twin(a))
      .flatMap((date) => dateFormats.map((format) => ({ link, date, format })));
  });
  const [dated, alone] = await Promise.all([
    probe.tryOut(
      cases.map(({ link, date, format }) => ({ [link]: SOUND.copy, [date]: probe.date(format) })),
      {},
      dates,
    ),
    probe.tryOut(links.map((link) => ({ [link]: SOUND.copy }))),
  ]);
  const proved = cases.filter(({ link, date }, at) => {
    const [result, undated] = [dated[at], alone[links.indexOf(link)]];
    if (!result || !undated || placeOf(result.shown, SOUND.copy) < 0) return false;
    return probe.takes(date, { ...result, isHeeded: result.look !== undated.look });
  });
  const [best] = proved;
  if (best) {
    const formats = proved
      .filter(({ link, date }) => link === best.link && date === best.date)
      .map(({ format }) => format);
    // An alias that was not tried with this date is still filled, if a citation has it empty.
    const aliases = subject.families.find((family) => family.includes(best.date)) ?? [];
    const tried = cases.map(({ date }) => date);
    return {
      archiveUrl: unique(proved.map(({ link }) => link)),
      archiveDate: unique([...proved.map(({ date }) => date), ...aliases.filter((name) => !tried.includes(name))]),
      dateFormats: formats.length < dateFormats.length ? formats : [],
      sample: { [best.link]: SOUND.copy, [best.date]: probe.date(best.format) },
    };
  }
  const archiveUrl = links.filter(
    (_, at) => alone[at] && !alone[at].isRejected && placeOf(alone[at].shown, SOUND.copy) >= 0,
  );
  const [link] = archiveUrl;
  return link ? { archiveUrl, archiveDate: [], dateFormats: [], sample: { [link]: SOUND.copy } } : undefined;
}
