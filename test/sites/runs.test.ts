import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { archivesFeature } from '../../lib/archives/feature.ts';
import { requestSnapshot, snapshotResult } from '../../lib/archives/snapshots/snapshot.ts';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { Priority } from '../../lib/jobs/job.ts';
import { run } from '../../lib/jobs/runner.ts';
import { importLog, loggedPages, writeLog } from '../../lib/sites/archive-log.ts';
import { siteRuns } from '../../lib/sites/runs.ts';
import { fileWith, SITE, urlsOf } from './support.ts';
import { startWorld } from './world.ts';

async function setUp(options?: Parameters<typeof startWorld>[0]) {
  const world = await startWorld(options);
  onTestFinished(world.close);
  const watch = () => run(world.context, [archivesFeature(world.context)], { untilIdleFor: 2 * DAY, lookEvery: HOUR });
  return { ...world, watch };
}

describe('a site run', () => {
  it('archives each page once, in random order and within the limits, and reports on it', async () => {
    const { archive, submitted, wayback, read, context } = await setUp();
    const urls = [...urlsOf(10), `${SITE}/gone?a|b`];
    const first = await archive(urls);
    expect(submitted().toSorted()).toEqual(urls.toSorted());
    expect(submitted()).not.toEqual(urls);
    expect(wayback.violations).toEqual([]);
    const report = await read(first.run.report);
    expect(report).toMatch(
      /Started: 2027.*Finished: 2027.*Elapsed: 0:02:\d\d.*Succeeded: 10\n- Failed: 1\n- Skipped: 0/s,
    );
    expect(report.match(/<https:\/\/web.archive.org\/web\/\d{14}\//g)).toHaveLength(10);
    expect(report).toMatch(/^\| <[^|]*gone\?a%7Cb> \| [^|]*not-found[^|]* \| [^|]* \|$/m);

    context.clock.advance(2 * HOUR);
    const second = await archive(urls);
    expect(submitted().slice(11)).toEqual([urls[10]]);
    expect(await siteRuns(context.table, 5)).toMatchObject([{ id: second.run.id, skipped: 10 }, { succeeded: 10 }]);
  });

  it('brings pages back by age, or by a newer lastmod that is not in the future', async () => {
    const { archive, clock } = await setUp();
    const count = async (wishes = {}, lastmod?: number) => (await archive(urlsOf(2), wishes, lastmod)).run.succeeded;
    await count();
    clock.advance(10 * DAY);
    expect(await count({ rearchiveAfter: 11 * DAY }, clock.now() - 11 * DAY)).toBe(0);
    expect(await count({}, clock.now() + DAY)).toBe(0);
    expect(await count({}, clock.now() - DAY)).toBe(2);
    clock.advance(10 * DAY);
    expect(await count({ rearchiveAfter: 9 * DAY })).toBe(2);
  });

  it('keeps to the limit and the delay', async () => {
    const { archive, wayback, watch } = await setUp();
    await archive(urlsOf(20), { limit: 4, delay: 45_000 });
    await watch();
    const times = wayback.submissions.map(({ at }) => at);
    expect(times).toHaveLength(4);
    expect(Math.min(...times.slice(1).map((at, index) => at - times[index]!))).toBeGreaterThanOrEqual(45_000);
  });

  it("delays no one else's snapshots with its delay", async () => {
    const { archive, wayback, watch, context, clock } = await setUp();
    await archive(urlsOf(1), { delay: 10 * MINUTE });
    await requestSnapshot(context, `${SITE}/cited`, {
      priority: Priority.normal,
      group: 'wiki',
      newerThan: clock.now(),
    });
    await watch();
    expect(wayback.submissions[1]!.at - wayback.submissions[0]!.at).toBeLessThan(MINUTE);
  });

  it("ends when a 429 says that the day's anonymous quota is used up", async () => {
    const { archive, wayback, clock } = await setUp({ env: {} });
    const body = '<p>You have reached your daily not-logged-in captures limit.</p>';
    wayback.script('anonymous', { status: 429, body }, { times: 99 });
    const { run: done, cutShort } = await archive(urlsOf(6));
    expect([cutShort, done.failed, wayback.requests.length]).toEqual([true, 0, 1]);
    expect(done.ending).toMatch(/daily quota is used up.*after 2027-03-02 00:00/);
    expect(clock.now() - done.startedAt).toBeLessThan(MINUTE);
  });

  it('finishes what it began when stopped, and leaves nothing for others to submit', async () => {
    const { archive, submitted, watch, context, clock } = await setUp();
    const stop = new AbortController();
    const { run: stopped, cutShort } = await archive(urlsOf(12), { stop: stop.signal, onResult: () => stop.abort() });
    await watch();
    expect([stopped.ending, cutShort, submitted().length]).toEqual(['It was stopped.', false, stopped.succeeded]);
    expect(stopped.succeeded).toBeLessThan(6);

    const wishes = { priority: Priority.normal, group: 'wiki', newerThan: clock.now() - DAY, verify: false };
    const ids = await Promise.all(urlsOf(12).map((url) => requestSnapshot(context, url, wishes)));
    await watch();
    for (const id of ids) expect(snapshotResult((await context.jobs.get(id))!)).toHaveProperty('snapshot');
  });

  it("works no one else's snapshot, and takes none back", async () => {
    const { archive, submitted, watch, context, clock } = await setUp();
    const [cited, own] = urlsOf(2) as [string, string];
    await requestSnapshot(context, cited, { priority: Priority.normal, group: 'wiki', newerThan: clock.now() });
    expect((await archive([cited, own])).run).toMatchObject({ succeeded: 1, skipped: 1 });
    expect(submitted()).toEqual([own]);
    await watch();
    expect(submitted()).toEqual([own, cited]);
  });

  it('retries transient failures, pauses at a 429, and does not wait hours for one page', async () => {
    const { archive, wayback, watch, submitted, context } = await setUp();
    wayback.throttleNext('capture', '120');
    wayback.failNext('job-failed');
    const { run: done } = await archive([...urlsOf(4), `${SITE}/down`]);
    expect(done).toMatchObject({ succeeded: 4, failed: 1 });
    expect(wayback.submissions[0]!.at - done.startedAt).toBeGreaterThanOrEqual(2 * MINUTE);
    expect(done.finishedAt! - done.startedAt).toBeLessThan(15 * MINUTE);
    expect(context.reporter.infos.join()).toMatch(/slow down.*Going on after/);
    const before = submitted().length;
    await watch();
    expect(submitted()).toHaveLength(before);
  });

  it('ends when the archive is down for long', async () => {
    const { archive, wayback } = await setUp();
    wayback.down(true);
    const { run: done, cutShort } = await archive(urlsOf(200));
    expect([cutShort, done.succeeded]).toEqual([true, 0]);
    expect(done.failed).toBeLessThan(20);
  });

  it('saves one page at a time without keys, until the daily quota is used up', async () => {
    const { archive, wayback, clock } = await setUp({ env: {}, settings: { wayback: { anonymousPerDay: 4 } } });
    const first = await archive(urlsOf(6));
    expect(first).toMatchObject({ cutShort: true, run: { succeeded: 4, failed: 0 } });
    expect(first.run.ending).toMatch(/daily quota of 4 snapshots is used up.*after 2027-03-02 00:00/);
    clock.advance(DAY);
    expect(await archive(urlsOf(6))).toMatchObject({ cutShort: false, run: { succeeded: 2, skipped: 4 } });
    expect(wayback.violations).toEqual([]);
  });

  it('takes no reply without a timestamp for a success', async () => {
    const { archive, wayback } = await setUp({ env: {} });
    wayback.script('anonymous', { status: 200, headers: { 'content-location': `/save/${SITE}/` } }, { times: 99 });
    expect((await archive([`${SITE}/`])).run).toMatchObject({ succeeded: 0, failed: 1 });
  });
});

describe('archive_log.json', () => {
  const [done, bogus] = urlsOf(2) as [string, string];
  const entry = (url: string, snapshot_url: string) => ({
    url,
    snapshot_url,
    timestamp: '2026-07-03T10:00:07.123456+00:00',
    http_status: 302,
  });
  const entries = [
    entry(done, `https://web.archive.org/web/20260703100000/${done}`),
    entry(bogus, `https://web.archive.org/save/${bogus}`),
  ];

  it('is imported without its /save/ entries, and exported in the same shape', async () => {
    const { archive, submitted, context } = await setUp();
    const file = fileWith(JSON.stringify({ entries }));
    expect(await importLog(context, file)).toEqual({ imported: 1, refused: 1 });
    await archive([done, bogus]);
    expect(submitted()).toEqual([bogus]);
    const logged = await loggedPages(context);
    expect(logged).toEqual([
      entries[0],
      {
        url: bogus,
        snapshot_url: expect.stringMatching(/web\/2027\d{10}\//),
        timestamp: expect.stringMatching(/\+00:00$/),
        http_status: 200,
      },
    ]);
    await writeLog(file, logged);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ entries: [entries[1], ...logged] });
  });

  it('is neither taken for empty nor overwritten when it is corrupt', async () => {
    const { context } = await setUp();
    const file = fileWith('{"entries": [');
    await expect(importLog(context, file)).rejects.toThrow(/cannot be read as an archive log/);
    await expect(writeLog(file, [])).rejects.toThrow(/cannot be read/);
    expect(readFileSync(file, 'utf8')).toBe('{"entries": [');
  });
});
