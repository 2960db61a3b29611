import { afterEach, describe, expect, it } from 'vitest';
import { pendingEdits } from '../../lib/citations/on-demand/previews.ts';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { article, sitePage } from '../stand-ins/web-pages.ts';
import { START } from '../support/simulated-clock.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(async () => {
  await world.close();
  expect(world.wayback.violations).toEqual([]);
});

const WAIT = 48 * HOUR;
const text = async (title = 'A') => (await world.wiki.text(title))!;

describe('new links', () => {
  it('waits 48 hours, then captures and makes one edit for the page', async () => {
    world = await startWorld();
    await world.wiki.edit('A', ['/1', '/2', '/3'].map((path) => cite(world.publish(path))).join(' '));
    await world.after(WAIT - HOUR);
    expect(world.web.requests).toEqual([]);
    await world.after(HOUR);
    expect((await text()).match(/url-status=live/g)).toHaveLength(3);
    expect(await world.botEdits('A')).toMatchObject([
      { comment: expect.stringMatching(/^Archived 3 links.*User:LinkBot\/Shutoff/) },
    ]);
    await world.after(WAIT);
    expect(await world.botEdits('A')).toHaveLength(1);
    expect(world.warnings()).toEqual([]);
  });

  it('checks and captures a link on many pages once', async () => {
    world = await startWorld();
    const url = world.publish('/shared');
    for (let page = 0; page < 30; page++) await world.wiki.edit(`P${page}`, cite(url));
    await world.after(WAIT);
    expect(world.outcomes('saved')).toHaveLength(30);
    expect([world.outcomes('alive').length, world.wayback.submissions.length]).toEqual([1, 1]);
  });

  it('does not take links that a revert brought back for new', async () => {
    world = await startWorld();
    await world.wiki.edit('A', `Text.${cite(world.publish('/old'))}`);
    world.clock.advance(DAY);
    await world.wiki.undo('A', await world.wiki.edit('A', 'Blanked'));
    await world.after(WAIT);
    expect(world.outcomes('added')).toEqual([]);
  });

  it('starts the wait again when a link is removed and added again', async () => {
    world = await startWorld();
    const url = world.publish('/1');
    await world.wiki.edit('A', `Text.${cite(url)}`);
    await world.after(WAIT - HOUR);
    await world.wiki.edit('A', 'Text.');
    await world.wiki.edit('A', `More text.${cite(url)}`);
    await world.after(2 * HOUR);
    expect(await world.botEdits('A')).toEqual([]);
    await world.after(WAIT);
    expect(await world.botEdits('A')).toHaveLength(1);
  });

  it('cites a capture only once it plays', async () => {
    world = await startWorld({}, {}, { invisibleFor: 5 * HOUR });
    await world.wiki.edit('A', cite(world.publish('/1')));
    await world.after(WAIT);
    expect(await world.botEdits('A')).toEqual([]);
    await world.after(DAY);
    expect([await world.botEdits('A'), world.wayback.submissions].map(({ length }) => length)).toEqual([1, 1]);
  });

  it('puts off a page until its deletion tag is gone', async () => {
    world = await startWorld();
    const body = cite(world.publish('/1'));
    await world.wiki.edit('A', `{{db-spam}}${body}`);
    await world.after(WAIT + 3 * DAY);
    expect(world.outcomes('put-off')).toHaveLength(1);
    await world.wiki.edit('A', body);
    await world.after(DAY);
    expect(await text()).toContain('archive-url');
  });

  it('leaves a citation whose page has drifted since it was read', async () => {
    world = await startWorld();
    const url = world.publish('/1');
    world.wayback.add(url, Date.parse('2020-01-01'), article(77, 'Harbour report'));
    await world.wiki.edit('A', cite(url, ' |access-date=2020-01-02'));
    await world.after(WAIT);
    expect(world.outcomes('skipped')).toMatchObject([{ reason: expect.stringContaining('has changed') }]);
  });

  it('leaves the work undone in preview mode, and does it in edit mode', async () => {
    world = await startWorld();
    await world.wiki.edit('A', cite(world.publish('/1')));
    await world.after(WAIT, { wiki: { mode: 'preview' } });
    expect(world.shown).toMatchObject([
      { diff: expect.stringContaining('archive-url'), provisional: [{ reason: 'would capture' }] },
    ]);
    expect([await world.botEdits('A'), world.wayback.submissions]).toEqual([[], []]);
    await world.after(HOUR, { wiki: { mode: 'archive' } });
    expect([await world.botEdits('A'), world.wayback.submissions].map(({ length }) => length)).toEqual([0, 1]);
    expect(await pendingEdits(world.table, 'test', 9)).toHaveLength(1);
    await world.after(HOUR);
    expect([await world.botEdits('A'), world.wayback.submissions].map(({ length }) => length)).toEqual([1, 1]);
    expect(await pendingEdits(world.table, 'test', 9)).toEqual([]);
  });

  it('uses existing captures without keys, and makes the rest once there are keys', async () => {
    world = await startWorld();
    const [held, fresh] = [world.publish('/held'), world.publish('/fresh')];
    world.wayback.add(held, START, world.pages['/held']![1]!);
    await world.wiki.edit('A', cite(held) + cite(fresh));
    await world.after(WAIT, { env: { CITEKEEPER_WAYBACK_KEYS: '' } });
    expect((await text()).match(/archive-url/g)).toHaveLength(1);
    expect(world.outcomes('no-keys')).toMatchObject([{ url: fresh }]);
    await world.after(DAY);
    expect((await text()).match(/archive-url/g)).toHaveLength(2);
  });

  it('adds what the citation lacks, and converts a bare reference when asked', async () => {
    world = await startWorld({ tasks: ['archive-live', 'metadata', 'convert-bare'] });
    const head =
      '<meta property="og:title" content="Old mill [finally] sold"><meta property="og:site_name" content="The Courier">';
    world.pages['/1'] = [200, article(1, 'Old mill [finally] sold').replace('</head>', `${head}</head>`)];
    await world.wiki.edit('A', `${cite(world.publish('/2'))}<ref>${world.web.url}/1</ref>`);
    await world.after(WAIT);
    expect(await text()).toMatch(
      /<ref>\{\{cite web \|url=\S+\/1 \|title=Old mill &#91;finally&#93; sold.*url-status=live/,
    );
  });
});

describe('dead links', () => {
  const strikes = async () => {
    await world.after(WAIT);
    await world.after(3 * DAY);
    expect(await world.botEdits('A')).toEqual([]);
    await world.after(3 * DAY);
  };

  it('are rescued after three failures, three days apart, with the capture from before the access date', async () => {
    world = await startWorld();
    const url = world.lost('/1', Date.parse('2020-01-01'));
    world.lost('/1', Date.parse('2020-03-02'));
    await world.wiki.edit('A', cite(url, ' |access-date=2020-03-01'));
    await strikes();
    expect(await text()).toContain(`web/20200101000000/${url} |archive-date=2020-01-01 |url-status=dead`);
    expect(world.outcomes('dead')).toHaveLength(3);
  });

  it('are forgiven by one success', async () => {
    world = await startWorld();
    await world.wiki.edit('A', cite(world.lost('/1')));
    await world.after(WAIT);
    await world.after(3 * DAY);
    world.publish('/1');
    await world.after(3 * DAY);
    expect(await text()).toContain('url-status=live');
  });

  it('are not dead if the archive gets the real page', async () => {
    world = await startWorld({}, {}, { fetchPage: async () => ({ status: 200, body: article(1, 'Harbour report') }) });
    await world.wiki.edit('A', cite(world.lost('/1')));
    await strikes();
    expect(await text()).toContain('url-status=live');
  });

  it('are not dead, even without keys, if the archive got the page between our checks', async () => {
    world = await startWorld();
    const noKeys = { env: { CITEKEEPER_WAYBACK_KEYS: '' } };
    await world.wiki.edit('A', cite(world.lost('/1')));
    await world.after(WAIT, noKeys);
    await world.after(3 * DAY, noKeys);
    world.lost('/1', world.clock.now());
    await world.after(3 * DAY, noKeys);
    expect(await text()).toContain('url-status=live');
  });

  it("are not confirmed by the archive's own trouble", async () => {
    world = await startWorld({}, { dead: { checks: 1 } });
    for (let n = 0; n < 40; n++) world.wayback.failNext('no-browsers-available');
    await world.wiki.edit('A', cite(world.lost('/1')));
    for (let day = 0; day < 20; day++) await world.after(DAY);
    expect([await world.botEdits('A'), world.outcomes('skipped').length]).toEqual([[], 1]);
  });

  it('are not given a capture of their own error page', async () => {
    world = await startWorld({}, { dead: { checks: 1 } });
    const error = sitePage('The Courier', '<p>Well, this is awkward. The trail ends here.</p>');
    Object.setPrototypeOf(world.pages, new Proxy({}, { get: (_, path) => (path === '/' ? undefined : [200, error]) }));
    world.wayback.add(`${world.web.url}/news/old-mill`, START - DAY, error);
    await world.wiki.edit('A', cite(`${world.web.url}/news/old-mill`));
    await world.after(WAIT);
    expect(await text()).not.toContain('archive-url');
  });

  it('lose our tag when they return, or when a capture turns up', async () => {
    world = await startWorld({}, { dead: { checks: 1 } });
    await world.wiki.edit('A', cite(world.lost('/back')) + cite(world.lost('/found')));
    await world.after(WAIT);
    expect((await text()).match(/dead link/gi)).toHaveLength(2);
    world.publish('/back');
    world.lost('/found', START - DAY);
    await world.after(31 * DAY);
    expect(await text()).toMatch(/url-status=live.*url-status=dead/);
    expect(await text()).not.toMatch(/dead link/i);
  });

  it('that are older are rescued along with an edit, if rescue-old is on', async () => {
    world = await startWorld({ tasks: ['archive-live', 'tag-dead', 'rescue-old'] }, { dead: { checks: 1 } });
    const old = cite(world.lost('/old', START - 9 * DAY)) + cite(world.publish('/fine')) + cite(world.lost('/none'));
    await world.wiki.edit('A', old);
    world.clock.advance(DAY);
    await world.wiki.edit('A', old + cite(world.publish('/new')));
    await world.after(WAIT);
    expect((await world.botEdits('A')).map(({ comment }) => comment.split(' (')[0])).toEqual([
      'Archived 1 link, rescued 1 dead link',
    ]);
  });
});

describe('walled links', () => {
  it.each([
    ['are alive if the archive sees the page', 200, 1],
    ['change nothing otherwise', 403, 0],
  ])('%s', async (_, status, edits) => {
    world = await startWorld({}, {}, { fetchPage: async () => ({ status, body: article(1, 'Harbour report') }) });
    world.pages['/1'] = [403, 'Forbidden'];
    await world.wiki.edit('A', cite(`${world.web.url}/1`));
    for (const span of [WAIT, 3 * DAY, 3 * DAY, 3 * DAY]) await world.after(span);
    expect(await world.botEdits('A')).toHaveLength(edits);
    expect([world.outcomes('skipped').length, world.wayback.submissions.length]).toEqual([1 - edits, 1]);
  });

  it('are not given a capture of the same wall', async () => {
    world = await startWorld();
    const wall = sitePage('The Courier', '<p>One moment, dear reader, while the gates are being opened for you.</p>');
    Object.setPrototypeOf(world.pages, new Proxy({}, { get: () => [200, wall] }));
    world.wayback.add(`${world.web.url}/news/old-mill`, START + DAY, wall);
    await world.wiki.edit('A', cite(`${world.web.url}/news/old-mill`));
    await world.after(WAIT);
    expect([world.outcomes('unknown').length, await world.botEdits('A')]).toEqual([1, []]);
  });

  it('on private addresses are neither fetched nor offered to the archive', async () => {
    world = await startWorld({}, { network: { allow: [] } });
    await world.wiki.edit('A', cite(world.publish('/1')));
    await world.after(WAIT + MINUTE);
    expect([world.web.requests, world.wayback.requests]).toEqual([[], []]);
    expect(world.outcomes('skipped')).toHaveLength(1);
  });
});
