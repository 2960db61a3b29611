import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../../lib/core/time.ts';
import { START } from '../support/simulated-clock.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
let body: string;
beforeEach(async () => {
  world = await startWorld();
  body = `Text.${['/1', '/2', '/3'].map((path) => cite(world.publish(path))).join('')}`;
});
afterEach(() => world.close());

const WAIT = 48 * HOUR;
const archives = async () => (await world.wiki.text('A'))!.match(/archive-url/g)?.length ?? 0;

async function expectArchivedAfterTheWait() {
  await world.after(WAIT - HOUR);
  expect(await archives()).toBe(0);
  await world.after(HOUR);
  expect([await archives(), (await world.botEdits('A')).length]).toEqual([3, 1]);
}

describe('a link that is away when its wait ends', () => {
  async function vandalise(text: string) {
    await world.wiki.edit('A', body);
    await world.after(DAY);
    const revision = await world.wiki.edit('A', text);
    await world.after(DAY);
    expect(world.outcomes('skipped')).toHaveLength(3);
    return revision;
  }

  it.each([
    ['a blanking', () => 'Blanked'],
    ['a redirect', () => '#REDIRECT [[B]]'],
    ['broken markup', () => body.replace(/<ref>\{\{cite web \|url=|\}\}<\/ref>/g, ' ')],
  ])('is archived once %s is undone', async (_, text) => {
    await world.wiki.undo('A', await vandalise(text()));
    await expectArchivedAfterTheWait();
  });

  it('is archived once its section is restored by hand', async () => {
    await vandalise('Blanked');
    await world.wiki.edit('A', `Other words. ${body}`);
    await expectArchivedAfterTheWait();
  });

  it('is archived when it is restored months later', async () => {
    const revision = await vandalise('Blanked');
    await world.after(200 * DAY);
    await world.table.removeExpired(world.clock.now());
    await world.wiki.undo('A', revision);
    await expectArchivedAfterTheWait();
  });

  it('is archived once its page is undeleted', async () => {
    await world.wiki.edit('A', body);
    await world.after(DAY);
    await world.wiki.remove('A');
    await world.after(DAY);
    await world.wiki.undelete('A');
    await expectArchivedAfterTheWait();
  });
});

it('takes up the recheck of a tag that was away when it came due', async () => {
  await world.wiki.edit('A', cite(world.lost('/gone')));
  for (const span of [WAIT, 3 * DAY, 3 * DAY]) await world.after(span);
  const blanking = await world.wiki.edit('A', 'Blanked');
  await world.after(31 * DAY);
  await world.wiki.undo('A', blanking);
  expect(await world.wiki.text('A')).toMatch(/dead link/i);
  world.publish('/gone');
  await world.after(WAIT);
  expect(await world.wiki.text('A')).not.toMatch(/dead link/i);
});

it('starts nothing when a revert brings back links that are archived', async () => {
  await world.wiki.edit('A', body);
  await world.after(WAIT);
  await world.wiki.undo('A', await world.wiki.edit('A', 'Blanked'));
  await world.after(WAIT);
  expect([await archives(), world.outcomes('skipped')]).toEqual([3, []]);
});

describe('the links of a page', () => {
  it('that is moved into article space are new', async () => {
    await world.wiki.edit('User:Editor/A', body);
    await world.after(9 * DAY);
    await world.wiki.move('User:Editor/A', 'A');
    await expectArchivedAfterTheWait();
  });

  it('that is imported are new', async () => {
    await world.wiki.importPage('A', body);
    await expectArchivedAfterTheWait();
  });

  it('that is only renamed are not', async () => {
    await world.wiki.edit('B', body);
    world.clock.advance(DAY);
    await world.wiki.move('B', 'A');
    await world.after(WAIT);
    expect(world.outcomes('added')).toEqual([]);
  });

  it('that arrives are rescued with a capture from when they were written', async () => {
    const url = world.lost('/gone', START - DAY);
    await world.wiki.edit('User:Editor/A', cite(url));
    await world.after(300 * DAY);
    world.lost('/gone', world.clock.now() - 20 * DAY);
    await world.wiki.move('User:Editor/A', 'A');
    for (const span of [WAIT, 3 * DAY, 3 * DAY]) await world.after(span);
    expect(await world.wiki.text('A')).toContain('archive-date=2027-02-28');
  });
});

it('takes up the links of a private wiki once it is public, and asks about that only while some are held', async () => {
  const requests = world.wiki.record();
  await world.watch();
  expect(requests.filter(({ meta, siprop }) => meta === 'siteinfo' && !siprop)).toEqual([]);
  await world.wiki.edit('A', body);
  world.wiki.switches.isPrivate = true;
  await world.after(WAIT);
  await world.after(DAY);
  expect(world.wayback.requests).toEqual([]);
  world.wiki.switches.isPrivate = false;
  await world.watch();
  expect(await archives()).toBe(3);
});
