import { afterEach, describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { START } from '../support/simulated-clock.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(() => world.close());

const start = async (settings: object = {}) => {
  world = await startWorld({ wait: 0, pageGap: 0, ...settings }, { dead: { checks: 1 } });
};

describe.each(['disabled', 'failing'] as const)('a wiki whose parser is %s', (how) => {
  it.each(['auto', 'en'])(
    'is reported once, has its links captured, and is edited later, under %s',
    async (profile) => {
      await start({ profile });
      // Nothing but a rendering tells what this template takes.
      await world.wiki.edit('Template:Cite news', '{{#invoke:Citation|cite}}');
      world.wiki.quirks.cannotRender = how;
      await world.wiki.edit('A', cite(world.publish('/1')));
      await world.wiki.edit('B', cite(world.publish('/2')).replace('cite web', 'cite news'));
      const { warnings, alarms } = await world.watch({}, MINUTE * 3);
      const told = [expect.stringContaining('action=parse')];
      expect([alarms.map(({ message }) => message), warnings]).toEqual(how === 'disabled' ? [told, []] : [[], told]);
      expect([world.wayback.submissions.length, world.outcomes('saved')]).toEqual([2, []]);
      for (let step = 0; step < 10; step++) {
        world.clock.advance(4 * DAY);
        await world.watch({}, MINUTE);
      }
      world.wiki.quirks.cannotRender = undefined;
      await world.watch();
      expect([world.outcomes('saved').length, world.outcomes('failed')]).toEqual([2, []]);
    },
  );

  it('is edited by the same process soon after it is back', async () => {
    await start();
    world.wiki.quirks.cannotRender = how;
    world.wiki.onRequest(() => {
      if (world.clock.now() > START + DAY) world.wiki.quirks.cannotRender = undefined;
    });
    await world.wiki.edit('A', cite(world.publish('/1')));
    await world.watch({}, 3 * HOUR);
    const [saved] = world.outcomes('saved');
    expect(saved!.at - START - DAY).toBeLessThan(how === 'disabled' ? 2.1 * HOUR : 20 * MINUTE);
  });

  it('shows its previews once it is back', async () => {
    await start({ mode: 'archive' });
    world.wiki.quirks.cannotRender = how;
    await world.wiki.edit('A', cite(world.publish('/1')));
    await world.watch({}, MINUTE * 3);
    expect([world.wayback.submissions.length, world.shown]).toEqual([1, []]);
    world.wiki.quirks.cannotRender = undefined;
    await world.after(DAY);
    expect(world.shown).toMatchObject([{ page: 'A', diff: expect.stringContaining('archive-url') }]);
  });
});

it('lets no text that the parser fails on hold up other pages', async () => {
  await start();
  world.wiki.quirks.cannotRender = /heavy/;
  await world.wiki.edit('A', cite(world.publish('/heavy')));
  await world.wiki.edit('B', cite(world.publish('/light')));
  await world.watch();
  expect(world.outcomes('saved')).toMatchObject([{ page: 'B' }]);
  expect(world.warnings().join()).not.toContain('action=parse');
});
