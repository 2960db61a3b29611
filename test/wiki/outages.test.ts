import { describe, expect, it } from 'vitest';
import { RetryLater } from '../../lib/core/errors.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/core/time.ts';
import { revisionsSince, saveEdit } from '../../lib/wiki/client/editing.ts';
import { categoryMembers, whenAdded } from '../../lib/wiki/client/lists.ts';
import { editService, readService } from '../../lib/wiki/limits.ts';
import { OAUTH_TOKEN } from '../stand-ins/wiki.ts';
import { NOWHERE, testContext } from '../support/context.ts';
import { START } from '../support/simulated-clock.ts';
import { BOT_NAME } from '../support/test-wiki.ts';
import { connect, simulated } from './support.ts';

async function withPage(settings = {}, backend = {}) {
  const world = await simulated(settings, backend);
  await world.site.edit('Page', 'Text');
  const requests = world.site.record();
  const page = (await world.wiki.pagesByTitle(['Page']))[0]!;
  const save = (wiki = world.wiki, more = {}) =>
    saveEdit(wiki, { page, text: 'Text http://archive.example/', summary: 'Archived', ...more });
  const count = (action: string) => requests.filter((params) => params.action === action).length;
  return { ...world, page, requests, save, count };
}

const thrown = (work: Promise<unknown>) => work.then(() => expect.unreachable()).catch((error) => error);

describe('a wiki with an outage', () => {
  it.each([
    [{ lag: 9 }, /lagging/],
    [{ readOnly: true }, /read-only: "Maintenance"/],
    [{ rateLimited: true }, /slow down.*editGap/],
    [{ captcha: true }, /captcha.*bot group/],
    [{ outage: 502 }, /HTTP 502/],
    [{ outage: 403 }, /firewall/],
    [{ outage: 429 }, /slow down/],
    [{ outage: 'reset' }, /cannot be reached/],
  ])('is left alone, with one message, and used again afterwards: %j', async (outage, message) => {
    const { site, save, context, clock, requests } = await withPage();
    const healthy = { ...site.switches };
    Object.assign(site.switches, outage);
    const first = await thrown(save());
    expect(first).toBeInstanceOf(RetryLater);
    expect(first.message).toMatch(message);
    const asked = requests.length;
    expect(await thrown(save())).toMatchObject({ message: first.message, at: first.at });
    expect(requests).toHaveLength(asked);
    clock.advance(HOUR);
    expect(await thrown(save())).toBeInstanceOf(RetryLater);
    expect([...context.reporter.warnings, ...context.reporter.alarms]).toHaveLength(1);
    Object.assign(site.switches, healthy);
    clock.advance(HOUR);
    expect(await save()).toMatchObject({ result: 'saved' });
  });

  it('is tried at once by a new process, unless the wiki named a time', async () => {
    const { site, page, restart } = await withPage();
    await expect(restart({ url: `${NOWHERE}/api.php` }).wiki.login()).rejects.toThrow(/cannot be reached.*address/);
    expect(await restart().wiki.pageById(page.id)).toBeDefined();
    site.switches.outage = 429;
    await thrown(restart().wiki.pageById(page.id));
    site.switches.outage = false;
    expect(await thrown(restart().wiki.pageById(page.id))).toMatchObject({
      at: START + 2 * MINUTE,
      service: readService('test'),
    });
  });

  it('stays stopped across a restart, except for taking edits back', async () => {
    const { site, context, save, restart } = await withPage();
    site.switches.readOnly = true;
    await thrown(save());
    site.switches.readOnly = false;
    await context.breakers.stop(editService('test'), 'Too many reverts');
    await expect(save(restart().wiki)).rejects.toThrow('Too many reverts');
    expect(await save(restart().wiki, { despitePause: true })).toMatchObject({ result: 'saved' });
  });

  it('is not edited if it is too old to report conflicts', async () => {
    const { site, save, count } = await withPage();
    site.switches.generator = 'MediaWiki 1.34.4';
    await expect(save()).rejects.toThrow(/1\.35 or later/);
    expect(count('edit')).toBe(0);
  });

  it('says where it looked when an address is not a wiki', async () => {
    const { site, restart } = await simulated();
    await expect(restart({ url: site.api.replace('api', 'no/api') }).wiki.login()).rejects.toThrow(
      /No MediaWiki API answers at/,
    );
  });

  it('keeps the work of a wiki that has left the configuration', () => {
    expect(() => testContext().wikis.get('old')).toThrow(
      expect.objectContaining({ name: 'RetryLater', at: START + DAY }),
    );
  });
});

describe('the account', () => {
  it('logs in once for all processes, and again when the session is lost', async () => {
    const { site, save, restart, count } = await withPage();
    await restart().wiki.login();
    expect(count('login')).toBe(1);
    site.onRequest(({ action }) => action === 'edit' && count('edit') === 1 && site.loseLogins());
    expect(await save()).toMatchObject({ result: 'saved' });
    expect(count('login')).toBe(2);
    expect((await site.history('Page')).map(({ user }) => user)).toEqual(['Editor', BOT_NAME]);
  });

  it('tries a wrong password seldom, and a corrected one at once', async () => {
    const { wiki, page, clock, save, restart, count } = await withPage(
      {},
      { env: { CITEKEEPER_WIKI_TEST_PASSWORD: 'wrong' } },
    );
    for (let minute = 0; minute < 60; minute++, clock.advance(MINUTE)) {
      expect(await wiki.pageById(page.id)).toBeDefined();
      expect(await thrown(save())).toBeInstanceOf(RetryLater);
    }
    expect(count('login')).toBe(4);
    expect(await save(restart().wiki)).toMatchObject({ result: 'saved' });
  });

  it('does not hide a wrong password behind a stored session', async () => {
    const { site, clock, context } = await withPage();
    const { wiki } = connect(
      site,
      {},
      { clock, table: context.table, env: { CITEKEEPER_WIKI_TEST_PASSWORD: 'wrong' } },
    );
    await expect(wiki.login()).rejects.toThrow(/refused the login/);
  });

  it('names the variable when there is no password', async () => {
    const { save } = await withPage({}, { env: {} });
    await expect(save()).rejects.toThrow(/no password.*CITEKEEPER_WIKI_TEST_PASSWORD/);
  });

  it("takes an OAuth token, if it is good and the configured account's", async () => {
    const env = { CITEKEEPER_WIKI_TEST_TOKEN: OAUTH_TOKEN };
    const { site, clock, save, count } = await withPage({ username: BOT_NAME }, { env });
    expect([await save(), count('login')]).toMatchObject([{ result: 'saved' }, 0]);
    await expect(connect(site, { username: 'Other' }, { clock, env }).wiki.login()).rejects.toThrow(
      `account is "${BOT_NAME}"`,
    );
    const revoked = connect(site, {}, { clock, env: { CITEKEEPER_WIKI_TEST_TOKEN: 'revoked' } });
    await expect(revoked.wiki.login()).rejects.toThrow(/refused the login.*_TOKEN/);
  });

  it('reads a private wiki only with an account', async () => {
    const { site, clock, wiki } = await simulated();
    site.switches.isPrivate = true;
    expect(await wiki.site()).toMatchObject({ name: 'Test Wiki' });
    await expect(connect(site, { mode: 'preview' }, { clock, env: {} }).wiki.site()).rejects.toThrow(/is private/);
  });
});

describe('an edit', () => {
  it.each(['preview', 'archive'])('is never sent in %s mode', async (mode) => {
    const { save, count } = await withPage({ mode });
    expect([await save(), count('edit')]).toMatchObject([{ result: 'refused' }, 0]);
  });

  it('is not sent again when its reply is lost, and can be found afterwards', async () => {
    const { site, wiki, page, save, count } = await withPage();
    site.switches.lostReplies = 1;
    await expect(save()).rejects.toThrow(/no answer/);
    expect(count('edit')).toBe(1);
    expect(await revisionsSince(wiki, page.id, page.revisionId)).toMatchObject([{ user: BOT_NAME }]);
  });

  it('records its intent only once it may go, and keeps editGap', async () => {
    const { site, save, clock, count } = await withPage({ editGap: '10s' });
    const sentBefore: number[] = [];
    const beforeSend = async () => void sentBefore.push(count('edit'));
    await save(undefined, { beforeSend });
    expect(await thrown(save(undefined, { beforeSend }))).toMatchObject({ at: START + 10 * SECOND });
    clock.advance(MINUTE);
    await site.edit(`User:${BOT_NAME}/Shutoff`, 'false');
    await expect(save(undefined, { beforeSend })).rejects.toThrow(/shut off/);
    expect(sentBefore).toEqual([0]);
  });
});

describe('requests', () => {
  it('read pages together, across cut replies and past one that breaks the wiki', async () => {
    const { site, wiki, requests } = await withPage();
    const titles = Array.from({ length: 60 }, (_, n) => `Page ${n}`);
    for (const title of titles) await site.edit(title, `Text of ${title}`);
    const ids = titles.map((title) => site.store.page(title)!.id);
    const readAll = () =>
      Promise.all([...ids, ...ids].map((id) => wiki.pageById(id).then((page) => page?.text, String)));
    const texts = [...titles, ...titles].map((title) => `Text of ${title}`);
    requests.length = 0;
    expect([await readAll(), requests.length]).toEqual([texts, 2]);
    site.switches.replySize = 100;
    expect(await readAll()).toEqual(texts);
    site.switches.brokenRevisions.add(site.store.page('Page 7')!.revisions[0]!.id);
    expect(await readAll()).toEqual(
      texts.map((text) => (text.endsWith(' 7') ? expect.stringContaining('no answer') : text)),
    );
  });

  it('page through a large category', async () => {
    const { site, wiki } = await simulated();
    for (let n = 0; n < 600; n++) await site.edit(`Member ${n}`, '[[Category:Large]]');
    const first = await categoryMembers(wiki, 'Large');
    const second = await categoryMembers(wiki, 'Large', first.next);
    expect([first.pages.length, second.pages.length, second.next]).toEqual([500, 100, undefined]);
  });

  it.each([0, 700, 701, 702, 1199])('are few in finding revision %i of a long history', async (added) => {
    const { site, wiki, clock } = await simulated();
    for (let n = 0; n < 1200; n++, clock.advance(MINUTE)) await site.edit('Long', `${n} ${n >= added ? 'link' : ''}`);
    await wiki.login();
    const requests = site.record();
    expect(await whenAdded(wiki, site.store.page('Long')!.id, (text) => text.includes('link'))).toBe(
      START + added * MINUTE,
    );
    expect(requests.length).toBeLessThan(17);
  });

  it("keep to Wikimedia's rate limit across its sites, and pause after a slow one", async () => {
    const context = testContext();
    const starts: number[] = [];
    const request = (takes: number) =>
      context.wikis.wikimediaLimiter.run('anonymous', () => {
        starts.push(context.clock.now() - START);
        return context.clock.sleep(takes);
      });
    await Promise.all([request(10), request(2000), request(10)]);
    expect(starts).toEqual([0, 300, 7300]);
  });

  it('for the profile are made once a day, by any process, and anew when the setting changes', async () => {
    const { site, wiki, clock, restart } = await simulated();
    const learned = await wiki.profile();
    const requests = site.record();
    expect([await restart().wiki.profile(), requests]).toEqual([learned, []]);
    expect(await restart({ profile: 'de' }).wiki.profile()).not.toEqual(learned);
    clock.advance(DAY);
    await wiki.profile();
    expect(requests).not.toEqual([]);
  });
});
