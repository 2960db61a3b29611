import { afterEach, describe, expect, it } from 'vitest';
import { draftEdit } from '../../lib/citations/drafts.ts';
import { type LinkData, linkId, linkKind } from '../../lib/citations/kinds.ts';
import { callEdit } from '../../lib/citations/link-endings.ts';
import { linkRecord } from '../../lib/citations/link-record.ts';
import { type OpenPage, PageReader } from '../../lib/citations/page-reading.ts';
import { undoSince } from '../../lib/citations/undo.ts';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { Priority } from '../../lib/jobs/job.ts';
import { wikiOf } from '../../lib/wiki/wiki.ts';
import type { Fix } from '../../lib/wikitext/fixes.ts';
import { START } from '../support/simulated-clock.ts';
import { cite, startWorld } from './world.ts';

let world: Awaited<ReturnType<typeof startWorld>>;
afterEach(() => world.close());

const CAPTURED = Date.parse('2020-05-17T10:20:30Z');
const text = async (title = 'A') => (await world.wiki.text(title))!;

async function start(settings: object = {}) {
  world = await startWorld({ wait: 0, pageGap: 0, ...settings }, { dead: { checks: 1 } });
}

async function openPage(settings: object = {}) {
  const context = world.open({ wiki: settings });
  const wiki = wikiOf(context, 'test');
  return (await new PageReader(context).open(wiki, (await wiki.pagesByTitle(['A']))[0])) as OpenPage;
}

describe('the render check', () => {
  it('shows in a preview what is then saved', async () => {
    await start({ profile: 'en' });
    world.wiki.quirks.rejects = ['url-status'];
    const [living, dead] = [cite(world.publish('/living')), cite(world.lost('/dead', CAPTURED))];
    await world.wiki.edit('A', living + dead);
    await world.watch({ wiki: { mode: 'preview' } });
    const { diff } = world.shown.at(-1)!;
    await world.watch();
    expect(await text()).toMatch(/\/living \|title=Harbour report\}\}.*archive-date=2020-05-17\}\}/);
    expect(diff).toContain(`\n+${await text()}`);
    expect(world.outcomes('skipped')).toMatchObject([
      { reason: expect.stringContaining('Unknown parameter url-status') },
    ]);
  });
});

describe('a refusal', () => {
  it('by the spam blacklist leaves out its links, even if the list of matches has gaps', async () => {
    await start();
    await world.wiki.edit(
      'A',
      ['/spam/1', '/spam/2', '/eggs', '/ham'].map((path) => cite(world.publish(path))).join(''),
    );
    await world.wiki.blacklist('/spam|/eggs');
    await world.watch();
    expect(world.outcomes('edited')).toMatchObject([{ url: expect.stringContaining('/ham') }]);
    expect(world.warnings()).toEqual([]);
  });

  it.each([true, false])('by a filter’s captcha holds back one edit; skipcaptcha: %s', async (skipsCaptchas) => {
    await start();
    Object.assign(world.wiki.quirks, { skipsCaptchas, captchaFilter: /Filtered/ });
    await world.wiki.edit('A', `Filtered.${cite(world.publish('/1'))}`);
    await world.watch({}, MINUTE);
    await world.wiki.edit('B', cite(world.publish('/2')));
    await world.after(HOUR);
    await world.after(HOUR);
    expect(world.outcomes('saved')).toMatchObject([{ page: 'B' }]);
    expect(world.outcomes('skipped')).toMatchObject([{ page: 'A', reason: expect.stringContaining('captcha') }]);
  });
});

it('gives a living reference to the wiki itself no archive', async () => {
  await start();
  const [own, other] = [new URL('/index.php/B', world.wiki.api).href, world.publish('/1')];
  await world.wiki.edit('A', cite(own) + cite(other));
  const { workable } = (await openPage()).sift('edit');
  expect(workable.map(({ cited }) => cited.catalogue)).toEqual([true, undefined]);
});

describe('a rescued link', () => {
  let url: string;
  const capture = () => ({ url: `https://web.archive.org/web/20200517102030/${url}`, time: CAPTURED });
  const job = async () =>
    world.open().jobs.get<LinkData>(linkId({ wiki: 'test', pageId: (await openPage()).page.id }, url));

  async function rescue(settings: object = {}, citation = cite) {
    await start(settings);
    url = world.lost('/1', CAPTURED);
    await world.wiki.edit('A', citation(url));
    await world.watch();
  }

  /** Hands the page's edit a plan, as a recheck does. */
  async function carryOut(fix: Partial<Fix>) {
    const context = world.open();
    const { id, data } = (await job())!;
    const verdict = (await linkRecord(world.table, url))!.verdict as 'dead';
    const plan = {
      verdict,
      urlVerdict: verdict,
      checkedAt: world.clock.now(),
      fixes: [{ url, ...fix }],
      reason: '',
    };
    await context.jobs.steer(linkKind, id, () => ({
      next: 'ready',
      at: world.clock.now() + DAY,
      data: { ...data, plan },
    }));
    await callEdit(context, data, { priority: Priority.normal, group: 'test' });
    await world.watch();
  }

  it('is rechecked, and is open to nothing else', async () => {
    await rescue();
    expect(await job()).toMatchObject({ step: 'validate', state: 'waiting', data: { rechecks: 1 } });
    const open = await openPage();
    expect(open.about(url, 'edit')).toMatchObject({ cited: { rescued: capture(), titles: ['Harbour report'] } });
    expect(open.sift('old').workable).toEqual([]);
    const actions = async (page: OpenPage, fix: Partial<Fix>) => {
      const plan = { verdict: 'alive' as const, checkedAt: START, fixes: [{ url, ...fix }], reason: '' };
      return (await draftEdit(page, [{ url, plan, origin: 'edit' }])).changes.flatMap((change) => change.actions);
    };
    expect(await actions(open, { metadata: { authors: ['Ann Lee'] } })).toEqual([]);
    expect(await actions(open, { revive: true })).toEqual(['revived']);
    expect(await actions(await openPage({ tasks: ['archive-live'] }), { revive: true })).toEqual([]);
  });

  it('keeps its rechecks while it stays dead, with no further edit', async () => {
    await rescue();
    await world.after(31 * DAY);
    expect(await job()).toMatchObject({ state: 'waiting', data: { rechecks: 2 } });
    expect([await world.botEdits('A'), world.outcomes('skipped')]).toMatchObject([[{}], []]);
  });

  it('is not rechecked if its archive would suit a living link too', async () => {
    await rescue({}, (link) => `<ref>[${link} Harbour report]</ref>`);
    expect([await text(), (await job())?.state]).toEqual([expect.stringContaining('Webarchive'), 'done']);
  });

  it('is revived, can be rescued again, and all of it can be undone', async () => {
    await rescue();
    await carryOut({ revive: true });
    expect(await text()).toContain('url-status=live');
    expect((await world.botEdits('A')).at(-1)?.comment).toMatch(/^Restored 1 link that works again/);
    expect((await openPage()).about(url, 'edit')).toMatchObject({ cited: { revived: capture() } });
    await carryOut({ archive: { ...capture(), status: 'dead' } });
    expect(await text()).toContain('url-status=dead');
    const context = world.open();
    for await (const { problem } of undoSince(context, wikiOf(context, 'test'), START, true))
      expect(problem).toBeUndefined();
    expect(await text()).toBe(cite(url));
    expect((await openPage()).about(url, 'edit')).toHaveProperty('reason');
  });

  it('is an ordinary link again once its rescue is taken back', async () => {
    await rescue({ profile: { archivesLiving: false } });
    await carryOut({ revive: true });
    expect(await text()).toBe(cite(url));
    await world.after(DAY);
    await carryOut({ archive: { ...capture(), status: 'dead' } });
    expect(await text()).toContain('url-status=dead');
  });

  it.each([true, false])(
    'is left for good once a person undoes its revival; archivesLiving: %s',
    async (archivesLiving) => {
      await rescue({ profile: { archivesLiving } });
      await carryOut({ revive: true });
      await world.wiki.undo('A', (await world.botEdits('A')).at(-1)!.id);
      await world.watch();
      expect(world.outcomes('reverted')).toMatchObject([{ url }]);
      expect((await openPage()).about(url, 'request')).toHaveProperty('reason');
    },
  );
});
