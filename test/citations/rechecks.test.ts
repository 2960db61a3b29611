import { afterEach, expect, it } from 'vitest';
import { pipelineFeatures } from '../../lib/app/features.ts';
import { CAPTURE, PLAYBACK } from '../../lib/archives/limits.ts';
import { DAY } from '../../lib/core/time.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { combine } from '../../lib/jobs/feature.ts';
import { editService } from '../../lib/wiki/limits.ts';
import { START } from '../support/simulated-clock.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(() => world.close());

/** Other work takes every token of a queue for 40 days. The dispatcher sees it free each day, and has no room. */
async function starve(service: string, pool: 'archive' | 'edit') {
  const context = world.open();
  const dispatcher = new Dispatcher(context, {
    queues: [{ name: service, pool, interval: 1, maxAge: 30 * DAY }],
    workers: combine(pipelineFeatures(context)).workers,
    horizon: 0,
  });
  const queue = { send: async () => {} };
  for (let day = 0; day < 40; day++) {
    await context.rateLimiter.postpone(service, world.clock.now() + DAY);
    await world.watch();
    world.clock.advance(DAY);
    await dispatcher.dispatch(pool, queue, 0);
  }
}

it.each([
  [PLAYBACK, 'archive'],
  [CAPTURE, 'archive'],
  [editService('test'), 'edit'],
] as const)(
  'a recheck of our tag outlasts a month with no token at %s, while a new link ends',
  async (service, pool) => {
    world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
    await world.wiki.edit('A', cite(world.lost('/tagged')));
    await world.watch();
    expect(await world.wiki.text('A')).toMatch(/dead link/i);
    world.clock.advance(31 * DAY);
    const fresh = world.publish('/new');
    world.publish('/tagged');
    await world.wiki.edit('B', cite(fresh));
    await starve(service, pool);
    // The tag does not wait for a capture.
    expect(/dead link/i.test((await world.wiki.text('A'))!)).toBe(service !== CAPTURE);

    await world.after(8 * DAY);
    expect(await world.wiki.text('A')).toContain('archive-url');
    expect(await world.wiki.text('A')).not.toMatch(/dead link/i);
    const ended = world.outcomes('no-allowance').filter(({ kind }) => kind === 'page');
    expect(ended.map(({ url }) => url)).toEqual([fresh]);
  },
);

const rewritten = (change: (text: string) => string) => async () => {
  const text = (await world.wiki.text('A'))!;
  await world.wiki.edit('A', change(text));
  return () => world.wiki.edit('A', text);
};

/** Each begins a spell, and gives what ends it. */
const SPELLS: Record<string, () => Promise<() => Promise<unknown>>> = {
  blanked: rewritten(() => 'Blanked'),
  'a redirect': rewritten(() => '#REDIRECT [[B]]'),
  'closed to bots': rewritten((text) => `${text}{{nobots}}`),
  'marked to be ignored': rewritten((text) => text.replaceAll('</ref>', '{{cbignore}}</ref>')),
  async deleted() {
    await world.wiki.remove('A');
    return () => world.wiki.undelete('A');
  },
  async 'a draft'() {
    await world.wiki.move('A', 'User:Editor/A');
    return () => world.wiki.move('User:Editor/A', 'B');
  },
};

it.each(Object.keys(SPELLS))('rechecks of a rescue and a tag outlive years in which the page is %s', async (spell) => {
  world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
  await world.wiki.edit('A', cite(world.lost('/rescued', START - DAY)) + cite(world.lost('/tagged')));
  await world.watch();
  expect(await world.wiki.text('A')).toMatch(/url-status=dead.*Dead link/);
  const end = await SPELLS[spell]!();
  for (const days of [31, 400, 400]) await world.after(days * DAY);
  await end();
  world.publish('/rescued');
  world.publish('/tagged');
  await world.after(366 * DAY);
  const text = (await world.wiki.text('B')) ?? (await world.wiki.text('A'));
  expect(text?.match(/url-status=\w+|Dead link/g)).toEqual(['url-status=live', 'url-status=live']);
});

it('ends the rechecks of a tag once a person has given the link an archive', async () => {
  world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
  const url = world.lost('/tagged');
  await world.wiki.edit('A', cite(url));
  await world.watch();
  await world.wiki.edit('A', cite(url, ` |archive-url=https://web.archive.org/web/20200101000000/${url}`));
  await world.after(31 * DAY);
  expect(world.outcomes('skipped')).toMatchObject([{ url, reason: 'The citation already has an archive' }]);
});
