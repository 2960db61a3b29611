import { SOUND, type TemplateParams } from '../../wikitext/edit/samples.ts';
import { defaultFormat } from '../../wikitext/parse/dates.ts';
import { meansLiving } from '../../wikitext/parse/facts.ts';
import { DEAD_URL, URL_STATUS } from '../../wikitext/profiles/en.ts';
import { plain } from '../../wikitext/profiles/plain.ts';
import type { CitationStyle, StatusWords } from '../../wikitext/profiles/profile.ts';
import type { Rendering } from '../client/rendering.ts';
import { type Lessons, stylesOf, unique } from './lessons.ts';
import type { CitationProbe } from './probe.ts';
import { isDeclared, mayTake, placeOf, type Subject } from './trials.ts';

/** Proves a status by what it does to a citation that has an archive: which link comes first, and whether both show. */

export type StatusFit = StatusWords &
  Pick<CitationStyle, 'otherStatuses' | 'formerStatus' | 'statusTags' | 'archivesLiving' | 'archivesUsurped'>;

type Stance = 'live' | 'dead' | 'usurped';

const NO_STATUS: StatusWords = { status: [], live: '', dead: '', usurped: '' };
const MAX_SEEN = 4;

function stanceOf(shown: Rendering): Stance | undefined {
  const [link, copy] = [placeOf(shown, SOUND.link), placeOf(shown, SOUND.copy)];
  if (copy < 0) return undefined;
  return link < 0 ? 'usurped' : link < copy ? 'live' : 'dead';
}

/** One for each name, with the words that it has in a shipped profile. Those that the articles use come first. */
export function statusCandidates(
  subject: Subject,
  model: CitationStyle,
  { own, models, habits }: Lessons,
): StatusWords[] {
  const statusesOf = (styles: CitationStyle[]): StatusWords[] =>
    styles.flatMap((style) => [style, ...style.otherStatuses]);
  const near = [...statusesOf([model, ...stylesOf(own ? [own] : [])]), URL_STATUS, DEAD_URL];
  const known = [...near, ...statusesOf(stylesOf(models)).filter(({ dead }) => !dead.includes('$'))];
  const namesOf = (list: StatusWords[]): string[] => list.flatMap(({ status }) => status);
  const seen = [...habits.statuses.keys()].filter((name, at) => at < MAX_SEEN || namesOf(known).includes(name));
  const declared = namesOf(known).filter((name) => isDeclared(subject, name));
  return unique([...seen, ...namesOf(near), ...declared])
    .filter((name) => mayTake(subject, name))
    .map((name) => {
      const { live, dead, usurped } = known.find(({ status }) => status.includes(name)) ?? NO_STATUS;
      return { status: [name], live, dead, usurped };
    });
}

/** TemplateData is often out of date, so a status that shows no effect needs a second witness. */
function isBacked({ subject, lessons: { own, habits } }: CitationProbe, name: string): boolean {
  const isShipped = stylesOf(own ? [own] : []).some(({ status }) => status.includes(name));
  return subject.scripted || subject.used.includes(name) || habits.statuses.has(name) || isShipped;
}

interface Tried extends StatusWords {
  /** Some word changes how the link is shown. */
  isProved: boolean;
  isRejected: boolean;
}

async function tryStatus(
  probe: CitationProbe,
  known: StatusWords,
  archive: TemplateParams,
  usual: Stance | undefined,
): Promise<Tried> {
  const { habits, answers, calendar } = probe.lessons;
  const [name = ''] = known.status;
  const seen = habits.statuses.get(name) ?? [];
  // The words of another profile go with their own opposites.
  const pairs = known.live ? [known] : [known, ...answers, DEAD_URL, URL_STATUS];
  const words = unique([
    known.live,
    known.dead,
    known.usurped,
    ...seen,
    ...pairs.flatMap(({ live, dead }) => [live, dead]),
  ]).filter(Boolean);
  const today = probe.date(defaultFormat(calendar));
  const results = await probe.tryOut(
    words.map((word) => ({ [name]: word.replace('$today', today) })),
    archive,
    known.dead.includes('$') ? [] : [name],
  );
  const accepted = new Map(results.flatMap((result, at) => (result.isRejected ? [] : [[words[at] ?? '', result]])));
  const stances = new Map([...accepted].map(([word, { shown }]) => [word, stanceOf(shown)]));
  const isRejected = results.every((result) => result.isRejected);
  if (![...stances.values()].some((stance) => stance && stance !== usual)) {
    const taken = [...accepted].flatMap(([word, result]) =>
      probe.takes(name, result) && (result.isHeeded || isBacked(probe, name)) ? word : [],
    );
    const kept = (word: string): string => (taken.includes(word) ? word : '');
    const { status, live, dead, usurped } = known;
    return { status, live: kept(live), dead: kept(dead), usurped: kept(usurped), isProved: false, isRejected };
  }
  const first = (stance: Stance, list: string[]): string => list.find((word) => stances.get(word) === stance) ?? '';
  const live = first('live', usual === 'live' ? [known.live] : words);
  // Where an archive alone means "dead", any word at all renders so. Only one that people use for it will do.
  const opposite = pairs.find((pair) => pair.live === live)?.dead ?? '';
  const isPlain = (word: string): boolean =>
    !meansLiving(word, live) && !plain.unfitWords.includes(word) && !word.includes(':');
  const deadWords = [known.dead, ...seen, opposite, ...(usual === 'dead' ? [] : words)].filter(isPlain);
  const usurped =
    usual === 'usurped' ? '' : first('usurped', [known.usurped, ...seen.filter((word) => !word.includes(':'))]);
  return { status: [name], live, dead: first('dead', deadWords), usurped, isProved: true, isRejected };
}

export async function fitStatus(
  probe: CitationProbe,
  model: CitationStyle,
  archive: TemplateParams,
): Promise<StatusFit> {
  const { subject, lessons } = probe;
  const candidates = statusCandidates(subject, model, lessons);
  const [alone] = await probe.tryOut([archive]);
  const usual = alone && stanceOf(alone.shown);
  const tried = await Promise.all(candidates.map((known) => tryStatus(probe, known, archive, usual)));
  const statusWordsOf = ({ status, live, dead, usurped }: Tried): StatusWords => ({ status, live, dead, usurped });
  const usable = tried.filter(({ live, dead }) => live || dead);
  const [best, ...others] = [
    ...usable.filter(({ isProved }) => isProved),
    ...usable.filter(({ isProved }) => !isProved),
  ];
  const otherStatuses = others.filter(({ isProved }) => isProved).map(statusWordsOf);
  const written = [best, ...otherStatuses].flatMap((each) => each?.status ?? []);
  const known = [model, ...model.otherStatuses, URL_STATUS, DEAD_URL].flatMap(({ status }) => status);
  return {
    ...(best ? statusWordsOf(best) : NO_STATUS),
    otherStatuses,
    formerStatus: unique([...known, ...model.formerStatus]).filter((name) => !written.includes(name)),
    statusTags: model.statusTags && model.status.includes(best?.status[0] ?? ''),
    archivesLiving: usual === 'live' || Boolean(best?.isProved && best.live),
    archivesUsurped:
      best !== undefined ||
      !tried.some(({ isRejected, status: [name = ''] }) => isRejected && isDeclared(subject, name)),
  };
}
