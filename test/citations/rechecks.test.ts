import { afterEach, expect, it } from 'vitest';
import { CAPTURE, PLAYBACK } from '../../lib/archives/budgets.ts';
import { DAY } from '../../lib/core/time.ts';
import { Dispatcher } from '../../lib/jobs/dispatcher.ts';
import { editBudget } from '../../lib/wiki/budgets.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(() => world.close());

/** Other work takes every turn of a list for 40 days. The dispatcher sees it free each day, and has no room. */
async function starve(list: string, lane: 'archive' | 'edit') {
  const context = world.open();
  const dispatcher = new Dispatcher(context, { budgets: [{ name: list, lane, gap: 1 }], horizon: 0 });
  const queue = { send: async () => {}, receive: async () => [] };
  for (let day = 0; day < 40; day++) {
    await context.budgets.postpone(list, world.clock.now() + DAY);
    await world.watch();
    world.clock.advance(DAY);
    await dispatcher.dispatch(lane, queue, 0);
  }
}

it.each([
  [PLAYBACK, 'archive'],
  [CAPTURE, 'archive'],
  [editBudget('test'), 'edit'],
] as const)('a recheck of our tag outlasts a month with no turn at %s, while a new link ends', async (list, lane) => {
  world = await startWorld({ wait: 0 }, { dead: { checks: 1 } });
  await world.wiki.edit('A', cite(world.lost('/tagged')));
  await world.watch();
  expect(await world.wiki.text('A')).toMatch(/dead link/i);
  world.clock.advance(31 * DAY);
  const fresh = world.publish('/new');
  world.publish('/tagged');
  await world.wiki.edit('B', cite(fresh));
  await starve(list, lane);
  expect(await world.wiki.text('A')).toMatch(/dead link/i);

  await world.after(8 * DAY);
  expect(await world.wiki.text('A')).toContain('archive-url');
  expect(await world.wiki.text('A')).not.toMatch(/dead link/i);
  const ended = world.outcomes('no-allowance').filter(({ kind }) => kind === 'link');
  expect(ended.map(({ url }) => url)).toEqual([fresh]);
});
