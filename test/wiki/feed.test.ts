import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/core/time.ts';
import { Priority } from '../../lib/jobs/job.ts';
import { feedStatus } from '../../lib/wiki/changes/feed.ts';
import { readService } from '../../lib/wiki/limits.ts';
import { START } from '../support/simulated-clock.ts';
import { simulated, watcher } from './support.ts';

const titlesOf = (edits: { title: string }[]) => edits.map(({ title }) => title);

it('starts an hour back, and `since` rewinds', async () => {
  const { site, context, clock, restart } = await simulated();
  await site.edit('Old', 'Text');
  clock.advance(2 * HOUR);
  await site.edit('Recent', 'Text');
  clock.advance(59 * MINUTE);
  expect(await feedStatus(context, 'test')).toBeUndefined();
  expect(titlesOf(await watcher(context).poll())).toEqual(['Recent']);
  expect(await feedStatus(context, 'test')).toEqual({ position: clock.now(), polledAt: clock.now(), changes: 1 });
  const rewound = watcher(restart().context, { since: START - DAY });
  expect(titlesOf(await rewound.poll())).toEqual(['Old', 'Recent']);
  expect(await rewound.poll()).toEqual([]);
});

it('loses none of 5,000 changes between two polls, and keeps its cursor small', async () => {
  const { site, context, clock } = await simulated();
  const feed = watcher(context);
  await feed.poll();
  const ids = [];
  for (let n = 0; n < 5000; n++, clock.advance(10)) ids.push(await site.edit(`Page ${n % 900}`, `Text ${n}`));
  const requests = site.record();
  expect((await feed.poll()).map(({ revisionId }) => revisionId)).toEqual(ids);
  expect(requests.length).toBeLessThan(220);
  expect(await feed.poll()).toEqual([]);
  expect(JSON.stringify(await context.table.get({ pk: 'cursor#test', sk: '-' })).length).toBeLessThan(300);
});

it('shows each edit once, whatever the lateness of rows and wherever polls are cut short', async () => {
  const step = fc.record({
    edits: fc.constantFrom(0, 1, 3, 520),
    late: fc.constantFrom(0, 30 * SECOND, 9 * MINUTE),
    pause: fc.constantFrom(0, 400, MINUTE, 20 * MINUTE),
    isCutShort: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), async (steps) => {
    const { site, context, clock } = await simulated();
    const feed = watcher(context);
    await feed.poll();
    const ids: number[] = [];
    for (const { edits, late, pause, isCutShort } of steps) {
      site.switches.lateRows = late;
      for (let n = 0; n < edits; n++) ids.push(await site.edit(`Page ${ids.length}`, 'Text'));
      clock.advance(pause);
      await feed.feature.tasks![0]!.run(isCutShort ? AbortSignal.abort() : new AbortController().signal);
    }
    clock.advance(HOUR);
    expect((await feed.poll()).map(({ revisionId }) => revisionId)).toEqual(ids);
  });
  await fc.assert(property, { numRuns: 10 });
});

it('catches up in the background after an outage, which raises one alarm', async () => {
  const { site, context, clock } = await simulated();
  const feed = watcher(context);
  site.switches.outage = 503;
  await site.edit('During', 'Text');
  for (let n = 0; n < 18; n++, clock.advance(10 * MINUTE)) await feed.poll();
  expect(context.reporter.alarms).toMatchObject([{ name: 'feed-failing' }]);
  expect(await feedStatus(context, 'test')).toMatchObject({ error: expect.stringContaining('HTTP 503') });
  site.switches.outage = false;
  clock.advance(HOUR);
  await site.edit('After', 'Text');
  expect(titlesOf(await feed.poll())).toEqual(['During', 'After']);
  expect((await feedStatus(context, 'test'))?.error).toBeUndefined();
  const priorities = [];
  for await (const { data } of context.table.scan() as any) if (data.kind === 'changes') priorities.push(data.priority);
  expect(new Set(priorities)).toEqual(new Set([Priority.normal, Priority.background]));
});

it('waits in silence while the operator has paused the wiki', async () => {
  const { site, context, clock } = await simulated();
  const feed = watcher(context);
  await feed.poll();
  await context.breakers.stop(readService('test'), 'Paused');
  await site.edit('Meanwhile', 'Text');
  clock.advance(DAY);
  expect([await feed.poll(), context.reporter.warnings]).toEqual([[], []]);
  await context.throttle.resume(readService('test'));
  expect(titlesOf(await feed.poll())).toEqual(['Meanwhile']);
});

it('reports changes that the wiki no longer lists, but not a quiet spell', async () => {
  const { site, context, clock } = await simulated();
  const feed = watcher(context);
  await feed.poll();
  clock.advance(40 * DAY);
  await feed.poll();
  expect(context.reporter.alarms).toEqual([]);
  clock.advance(HOUR);
  await site.edit('Lost', 'Text');
  clock.advance(40 * DAY);
  await site.edit('Kept', 'Text');
  expect(titlesOf(await feed.poll())).toEqual(['Kept']);
  await feed.poll();
  expect(context.reporter.alarms).toMatchObject([{ name: 'feed-gap' }]);
});

it('lets no bad revision hold up its batch', async () => {
  const { site, context } = await simulated();
  for (const title of ['First', 'Unwelcome']) await site.edit(title, 'Text');
  site.switches.brokenRevisions.add(await site.edit('Unreadable', 'Text'));
  await site.edit('Last', 'Text');
  const observe = async ({ title }: { title: string }) => expect(title).not.toBe('Unwelcome');
  const feed = watcher(context, { observe });
  expect(titlesOf(await feed.poll())).toEqual(['First', 'Last']);
  expect(await feed.poll(10 * DAY)).toEqual([]);
  expect(await context.jobs.failed(10)).toHaveLength(2);
});

it('knows reverts on a wiki that does not tag them', async () => {
  const { site, context } = await simulated();
  site.switches.revertTags = false;
  for (const text of ['http://old.example/', 'Rude', 'http://old.example/', 'http://new.example/'])
    await site.edit('Page', text);
  await site.edit('Page', 'http://old.example/ and more', { summary: 'Undo revision 4' });
  expect((await watcher(context).poll()).map(({ isRevert }) => isRevert)).toEqual([false, false, true, false, true]);
});

it('finds a link from a hidden revision even when the next edit is our own', async () => {
  const { site, context, wiki } = await simulated();
  await site.edit('Page', 'old');
  const revisionId = await site.edit('Page', 'old new');
  await site.edit('Page', 'old archived new', { user: wiki.botName });
  await site.hideRevision(revisionId);
  expect((await watcher(context).poll())[1]).toMatchObject({
    revisionId,
    user: 'Editor',
    before: 'old',
    after: 'old archived new',
  });
});
