import { describe, expect, it } from 'vitest';
import { archivesFeature } from '../../lib/archives/feature.ts';
import { snapshotQuota } from '../../lib/archives/snapshots/slots.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/core/time.ts';
import { json } from '../stand-ins/wayback-holdings.ts';
import { START } from '../support/simulated-clock.ts';
import { ARTICLE, NOT_FOUND, OTHER_ARTICLE, printOf } from './pages.ts';
import { setUp, URL_A } from './support.ts';

const FIRST = { snapshot: { url: `https://web.archive.org/web/20270301120000/${URL_A}` } };
const URL_B = 'https://other.example/2020/harbour-bridge';
const serving = (body: string, status = 200) => ({ fetchPage: async () => ({ status, body }) });

describe('a snapshot', () => {
  it('is made once for many requests, read, and then found in our own records', async () => {
    const { wayback, request, snapshot, context, archives, asked } = await setUp();
    await Promise.all([request(URL_A), request(`${URL_A}#top`)]);
    expect(await snapshot(URL_A, { fingerprint: printOf(ARTICLE) })).toMatchObject(FIRST);
    expect(await snapshot()).toMatchObject(FIRST);
    expect(await archives.findForLiving(URL_A, { date: START, useIndex: false })).toMatchObject(FIRST);
    expect([wayback.submissions.length, asked('playback')]).toEqual([1, 1]);
    expect(context.reporter.events.map(({ name }) => name)).toEqual(['captured']);
    context.clock.advance(2 * DAY);
    await snapshot();
    expect(wayback.submissions).toHaveLength(2);
  });

  it.each([{ unlike: printOf(ARTICLE) }, { fingerprint: printOf(OTHER_ARTICLE) }])(
    'is not handed to a later request whose tests it fails (%#)',
    async (wishes) => {
      const { wayback, snapshot, request } = await setUp();
      expect(await snapshot()).toMatchObject(FIRST);
      await request(URL_B);
      for (const url of [URL_A, URL_B]) expect(await snapshot(url, wishes)).toMatchObject({ cause: 'unusable' });
      expect(wayback.submissions).toHaveLength(2);
    },
  );

  it('does not take an old capture for the one that it asked for', async () => {
    const { wayback, snapshot } = await setUp();
    wayback.add(URL_A, START - 9 * DAY, ARTICLE);
    wayback.script('status', json({ status: 'success', timestamp: '20270220120000' }), { match: 'spn2' });
    const { snapshot: capture } = (await snapshot()) as any;
    expect(capture.time).toBeGreaterThanOrEqual(START);
  });

  it('keeps a delay between submissions', async () => {
    const { wayback, request, work } = await setUp();
    for (const n of [1, 2, 3]) await request(URL_A + n, { delay: 15 * SECOND });
    await work();
    expect(wayback.submissions.map(({ at }) => (at - START) / SECOND)).toEqual([0, 15, 30]);
  });

  it('waits until this very capture plays, and does not capture again', async () => {
    const { wayback, request, work, result } = await setUp({ invisibleFor: 13 * HOUR });
    wayback.add(URL_A, START - 7 * DAY, ARTICLE);
    const id = await request(URL_A);
    await work(HOUR);
    expect(await result(id)).toBeUndefined();
    await work();
    expect(await result(id)).toMatchObject(FIRST);
    expect(wayback.submissions).toHaveLength(1);
  });

  it.each([
    ['never plays', { invisibleFor: 99 * DAY }, {}, 'gave-up'],
    ['is of a 404', serving('', 404), {}, 'target-missing'],
    ['is of a soft 404', serving(NOT_FOUND), {}, 'target-missing'],
    ['is of another page', serving(OTHER_ARTICLE), { fingerprint: printOf(ARTICLE) }, 'unusable'],
    ["is of the site's error page", serving(OTHER_ARTICLE), { unlike: printOf(OTHER_ARTICLE) }, 'unusable'],
    ['is forbidden', serving('', 403), {}, 'refused'],
    ['keeps meeting a 503', serving('', 503), {}, 'target-failing'],
    ['has no keys', { env: {} }, {}, 'no-keys'],
  ])('fails when it %s', async (_, options, wishes, cause) => {
    const { snapshot, context } = await setUp(options);
    expect(await snapshot(URL_A, wishes)).toMatchObject({ cause });
    expect(context.reporter.events.at(-1)).toMatchObject({ name: 'capture-failed', url: URL_A });
  });

  it('fails when the archive is sent to the home page', async () => {
    const fetchPage = async (url: string) =>
      url === URL_A ? { status: 302, headers: { location: '/' }, body: '' } : { status: 200, body: OTHER_ARTICLE };
    expect(await (await setUp({ fetchPage })).snapshot()).toMatchObject({ cause: 'target-missing' });
  });

  it('spends nothing on an archive, or on a host that the archive refuses', async () => {
    const { wayback, snapshot, context } = await setUp();
    wayback.exclude('news.example');
    for (const url of [URL_A, `${URL_A}-2`, FIRST.snapshot.url])
      expect(await snapshot(url)).toMatchObject({ cause: 'refused' });
    expect(wayback.submissions).toHaveLength(1);
    expect(await context.hosts.has(URL_A, 'archive-refuses')).toBe(true);
  });

  it.each(['submit', 'done'])('is read when a wiki asks for what a site began (at %s)', async (stage) => {
    const { wayback, request, snapshot, asked } = await setUp(serving(NOT_FOUND));
    await request(URL_A, { verify: false });
    if (stage === 'done') expect(await snapshot(URL_A, { verify: false })).toMatchObject(FIRST);
    expect(asked('playback')).toBe(0);
    expect(await snapshot()).toMatchObject({ cause: 'target-missing' });
    expect(wayback.submissions).toHaveLength(1);
  });
});

describe('a submission that seems to fail', () => {
  it.each([
    ['its reply is lost', (wayback: any) => wayback.script('capture', 'lose')],
    ['it is reported as failed', (wayback: any) => wayback.failNext('job-failed', { leavesCapture: true })],
    ['it stays pending', (wayback: any) => wayback.failNext('pending', { leavesCapture: true })],
    ['the status calls fail', (wayback: any) => wayback.script('status', { status: 502 }, { times: 4 })],
  ])('is not repeated when %s', async (_, arrange) => {
    const { wayback, snapshot } = await setUp();
    arrange(wayback);
    expect(await snapshot()).toMatchObject(FIRST);
    expect(wayback.submissions).toHaveLength(1);
  });

  it('is looked for after a crash that followed the intent', async () => {
    const { wayback, request, snapshot, context, asked } = await setUp();
    await context.jobs.store.change(await request(URL_A), (job) => ({
      ...job!,
      data: { ...job!.data, submittedAt: START },
    }));
    wayback.add(URL_A, START, ARTICLE);
    expect(await snapshot()).toMatchObject(FIRST);
    expect(asked('capture')).toBe(0);
  });

  it.each([
    ['a null job_id', (wayback: any) => wayback.nullJobNext()],
    ["the link's spent daily count", (wayback: any) => wayback.refuseNext('too-many-daily-captures')],
  ])('finds the existing capture in the index after %s', async (_, arrange) => {
    const { wayback, snapshot, asked } = await setUp();
    wayback.add(URL_A, START - 20 * MINUTE, ARTICLE, { listedFrom: 0, playsFrom: START + HOUR });
    arrange(wayback);
    expect(await snapshot()).toMatchObject({ snapshot: { time: START - 20 * MINUTE } });
    expect(asked('capture')).toBe(1);
  });

  const refusal = (code?: string, message?: string) =>
    json({ status: 'error', status_ext: code && `error:${code}`, message });

  it.each([
    ['session limit', refusal('user-session-limit'), MINUTE, true, []],
    ['daily bytes', refusal('max-daily-bandwidth'), 12 * HOUR, true, []],
    ['daily count', refusal(undefined, 'You cannot make more than 30,000 captures per day'), 12 * HOUR, true, []],
    ['blocked address', refusal('blocked-client-ip'), 6 * HOUR, true, ['account-blocked']],
    ['401', json({ message: 'You need to be logged in' }, 401), MINUTE, true, ['keys-refused']],
    ['429', { status: 429 }, MINUTE, true, []],
    ['rested host', refusal(undefined, 'crawling this host is paused'), 10 * MINUTE, false, []],
    ['link quota', refusal('too-many-daily-captures'), 12 * HOUR, false, []],
    ['null job_id', json({ job_id: null, message: 'The same snapshot had been made' }), HOUR, false, []],
    ['overload', refusal('cannot-fetch'), 30 * SECOND, false, []],
    ['unknown code', refusal('something-new'), MINUTE, false, []],
    ['502', { status: 502 }, MINUTE, false, []],
    ['empty reply', { status: 200 }, MINUTE, false, []],
  ])('is tried again after: %s', async (_, reply, wait, pausesAll, alarms) => {
    const { wayback, request, work, result, context } = await setUp();
    wayback.script('capture', reply);
    const ids = [await request(URL_A), await request(URL_B)];
    await work();
    for (const id of ids) expect(await result(id)).toHaveProperty('snapshot');
    const [a, b] = [URL_A, URL_B].map((url) => wayback.submissions.find((each) => each.url === url)!.at - START);
    expect(a).toBeGreaterThanOrEqual(wait);
    expect(a).toBeLessThan(wait + 30 * SECOND);
    expect(b! >= wait).toBe(pausesAll);
    expect(context.reporter.alarms.map(({ name }) => name)).toEqual(alarms);
  });

  it("survives a week's outage on two requests an hour", async () => {
    const { wayback, request, work, result, clock } = await setUp();
    wayback.down(true);
    const ids = await Promise.all([1, 2, 3, 4, 5].map((n) => request(URL_A + n)));
    const end = clock.now() + 7 * DAY;
    while (clock.now() < end) {
      await work(0);
      clock.advance(15 * MINUTE);
    }
    wayback.down(false);
    await work();
    for (const id of ids) expect(await result(id)).toHaveProperty('snapshot');
    expect(wayback.requests.length).toBeLessThan(2 * 7 * 24);
  });
});

describe('anonymous saving', () => {
  it('goes one at a time, and stops when the day is spent', async () => {
    const { wayback, request, work, result, context } = await setUp({ env: {}, settings: { anonymousPerDay: 3 } });
    const ids = [];
    for (const end of ['', 2, 3, 4]) ids.push(await request(URL_A + end, { anonymous: true, verify: false }));
    await work(HOUR);
    expect(await result(ids[0]!)).toMatchObject(FIRST);
    expect(wayback.submissions.map(({ at }) => Math.floor((at - START) / 25_000))).toEqual([0, 1, 2]);
    expect(await snapshotQuota(context, true)).toMatchObject({ leftToday: 0, paused: { until: START + 12 * HOUR } });
    await work();
    expect(await result(ids[3]!)).toMatchObject({ snapshot: { time: START + 12 * HOUR } });
    expect(wayback.violations).toEqual([]);
  });

  it("takes neither a /save/ address nor the site's Content-Location for a capture", async () => {
    const { wayback, snapshot } = await setUp({ env: {} });
    const headers = { location: `/save/${URL_A}`, 'content-location': 'Overview.html' };
    wayback.script('anonymous', { status: 302, headers }, { times: 99 });
    expect(await snapshot(URL_A, { anonymous: true, verify: false })).toMatchObject({ cause: 'gave-up' });
  });
});

describe('doctor', () => {
  it.each([
    [{}, false, ['ok', 'ok', 'ok']],
    [{ env: {} }, false, ['ok', 'warning', 'ok']],
    [{ keys: 'other:keys' }, false, ['ok', 'failure', 'ok']],
    [{}, true, ['failure', 'failure', 'ok']],
  ])('with %j and an outage being %s', async (options, down, levels) => {
    const { wayback, context } = await setUp(options);
    wayback.down(down);
    expect((await archivesFeature(context).probes![0]!()).map(({ level }) => level)).toEqual(levels);
    expect(wayback.submissions).toEqual([]);
  });
});
