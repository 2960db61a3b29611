import { z } from 'zod';
import { wordsOf } from '../../wikitext/edit/conventions.ts';
import { callOf } from '../../wikitext/edit/samples.ts';
import { PROFILES, type Profile } from '../../wikitext/profiles/profile.ts';
import type { RenderQuery } from '../client/rendering.ts';
import { shaped } from '../client/replies.ts';
import { TEMPLATE_NAMESPACE } from '../client/site.ts';
import { type Lessons, unique } from './lessons.ts';
import { mostly } from './survey.ts';
import { nameOf } from './templates.ts';
import type { Trials } from './trials.ts';

/** The lists of templates that hold an edit back, of which no name may be missed. */
export const GUARDS = ['ignore', 'deletion', 'inUse', 'bots', 'noBots', 'unfit'] as const;
/** The lists of templates that are only read. */
export const MARKERS = ['footnotes', 'shortFootnotes', ...GUARDS] as const;

export type Markers = Pick<Profile, (typeof MARKERS)[number]>;

/** The "in use" templates that pywikibot knows, in languages with no profile. */
const IN_USE: Record<string, string[]> = {
  ary: ['كاتبدل دابا'],
  arz: ['بتتطور'],
  bs: ['Izmjena u toku'],
  cs: ['Pracuje se'],
  fa: ['ویرایش'],
  he: ['בעבודה'],
  hr: ['Radovi'],
  hy: ['Խմբագրում եմ'],
  sr: ['Радови у току', 'Рут'],
  ur: ['زیر ترمیم'],
};

const embeddedReply = z.object({
  query: z.object({ embeddedin: z.array(z.object({ title: z.string() })).default([]) }).prefault({}),
});

/** The templates that show a notice by calling it. One that is itself up for deletion calls it too, but shows nothing of it. */
async function wrappersOf(query: RenderQuery, trials: Trials, name: string): Promise<string[]> {
  const asked = {
    list: 'embeddedin',
    eititle: `Template:${name}`,
    einamespace: `${TEMPLATE_NAMESPACE}`,
    eilimit: '100',
  };
  const { embeddedin } = shaped(embeddedReply, await query({ action: 'query', ...asked })).query;
  const callers = embeddedin.map(({ title }) => nameOf(title));
  const [notice, ...shown] = await Promise.all([name, ...callers].map((each) => trials.render(callOf(each, {}))));
  const words = wordsOf(notice?.text ?? '');
  return callers.filter((_, at) => {
    const { text = '', categories = [] } = shown[at] ?? {};
    const own = new Set(wordsOf(text));
    return categories.some((each) => notice?.categories.includes(each)) || mostly(words, (word) => own.has(word));
  });
}

export async function learnMarkers(
  query: RenderQuery,
  language: string,
  { own, twins, trials }: Lessons,
): Promise<Markers> {
  const lists = MARKERS.map((marker) => [
    marker,
    unique([...(own?.[marker] ?? []), ...(twins[marker] ?? []), ...PROFILES.en[marker]]),
  ]);
  const markers = Object.fromEntries(lists) as Markers;
  const wrappers: string[] = [];
  for (const name of twins.deletion ?? []) wrappers.push(...(trials ? await wrappersOf(query, trials, name) : []));
  return {
    ...markers,
    deletion: unique([...markers.deletion, ...wrappers]),
    inUse: [...markers.inUse, ...(IN_USE[language] ?? [])],
  };
}
