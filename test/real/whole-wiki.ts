import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { systemClock } from '../../lib/core/time.ts';
import { cite, startOutside } from '../citations/world.ts';
import { cli, project, startCli } from '../support/cli.ts';
import { UNLIMITED } from '../support/context.ts';
import { importPages } from '../support/import-pages.ts';
import { startMediaWiki } from '../support/mediawiki.ts';
import { BOT_NAME } from '../support/test-wiki.ts';

const OLD = Date.parse('2020-05-17T10:20:30Z');
const READ = ' |access-date=2020-06-01';

/** A real MediaWiki full of old citations. Of every five pages, four need an edit. */
export async function startWholeWiki(count: number, command?: string[]) {
  const wiki = await startMediaWiki();
  // It links to real sites.
  await wiki.remove('Main Page');
  const outside = await startOutside(wiki, systemClock, { limits: false });
  const archiveOf = (url: string) =>
    ` |archive-url=https://web.archive.org/web/20200517102030/${url} |archive-date=2020-05-17`;
  const kinds: ((path: string) => [before: string, after: string | RegExp])[] = [
    (path) => {
      const url = outside.lost(path, OLD);
      return [cite(url, READ), cite(url, `${READ}${archiveOf(url)} |url-status=dead`)];
    },
    (path) => [cite(outside.lost(path), READ), /\}\}\{\{Dead link ?\|date=\w+ \d{4} ?\|bot=LinkBot\}\}<\/ref>/],
    (path) => {
      const url = outside.lost(path);
      return [cite(url, `${archiveOf(url)} |url-status=live`), cite(url, `${archiveOf(url)} |url-status=dead`)];
    },
    (path) => [cite(outside.publish(path)), /\|archive-url=\S+ \|archive-date=\S+ \|url-status=live\}\}<\/ref>/],
    (path) => {
      const url = outside.publish(path);
      return [cite(url, `${archiveOf(url)} |url-status=live`), cite(url, `${archiveOf(url)} |url-status=live`)];
    },
  ];
  const pages = Array.from({ length: count }, (_, n) => {
    const [before, after] = kinds[n % kinds.length]!(`/news/${Math.floor(n / 100)}/${n}`);
    return { title: `Page ${n}`, before: `${before}\n[[Category:Group ${n % 2}]]`, after };
  });
  const { settings, env } = outside.access({}, { dead: { checks: 1 }, wayback: UNLIMITED });
  const cwd = project(settings);
  await importPages(
    wiki,
    pages.map(({ title, before }) => [title, before]),
  );

  async function query(params: Record<string, string>, list: (query: any) => any[]) {
    const rows = [];
    for (let more: object | undefined = {}; more; ) {
      const asked = new URLSearchParams({ action: 'query', format: 'json', formatversion: '2', ...params, ...more });
      const reply: any = await (await fetch(`${wiki.api}?${asked}`)).json();
      rows.push(...list(reply.query));
      more = reply.continue;
    }
    return rows;
  }
  const botEdits = () =>
    query({ list: 'usercontribs', ucuser: BOT_NAME, uclimit: 'max' }, (found) => found.usercontribs);

  /** Kills the command once it has told of this many pages, or links, and then runs it again. */
  async function runKilled(args: string[], sign: RegExp, after: number) {
    const { child, output, done } = startCli(args, { cwd, env, command });
    while (child.exitCode === null && ((output.stdout + output.stderr).match(sign)?.length ?? 0) < after)
      await setTimeout(20);
    child.kill('SIGKILL');
    assert.equal((await done).status, null, `${args.join(' ')} ended before it was killed`);
    const result = await run(args);
    assert.equal(result.status, 0, result.stderr.slice(-2000));
    return result;
  }
  const run = (args: string[]) => cli(args, { cwd, env, command });
  const PAGE_LINE = /^\[\d+\//gm;
  const [fifth, edits] = [count / 5, (count * 4) / 5];
  const totals = {
    type: 'totals',
    changedPages: edits,
    rescued: 2 * fifth,
    tagged: fifth,
    archived: fifth,
    unsettled: 0,
  };
  const assertTotals = (json: any[]) =>
    assert.deepEqual(
      { ...json.findLast(({ type }) => type === 'totals'), ...totals },
      json.findLast(({ type }) => type === 'totals'),
    );

  return {
    ...outside,
    wiki,
    cwd,
    pages,
    run,
    botEdits,
    /** What an operator does to take over a wiki, in order. Each throws unless it has done its job. */
    steps: {
      async audit() {
        const { json } = await runKilled(['audit', 'test', '--json', '--output', 'report'], /"verdict"/g, fifth);
        const cited = json.filter(({ url }) => url.startsWith(outside.web.url));
        assert.deepEqual([cited.length, cited.filter(({ verdict }) => verdict === 'dead').length], [count, 3 * fifth]);
      },
      async 'page --all --dry-run'() {
        const { json } = await runKilled(['page', '--all', '--dry-run', '--json'], PAGE_LINE, fifth);
        assertTotals(json);
        assert.equal(json.filter(({ type, saved }) => type === 'edit' && !saved).length, edits);
        assert.deepEqual([await botEdits(), outside.wayback.submissions], [[], []]);
      },
      async 'page --all'() {
        assertTotals((await runKilled(['page', '--all', '--json'], /"saved":true/g, fifth)).json);
        assert.equal((await botEdits()).length, edits);
        const read = { generator: 'allpages', gaplimit: '50', prop: 'revisions', rvprop: 'content', rvslots: 'main' };
        const rows = await query(read, (found) => found.pages);
        const texts = new Map(rows.map(({ title, revisions }) => [title, revisions[0].slots.main.content]));
        for (const { title, after } of pages) {
          const text = texts.get(title);
          assert.ok(typeof after === 'string' ? text.startsWith(after) : after.test(text), `${title}: ${text}`);
        }
      },
      async 'page --all, again'() {
        const { status, stderr } = await run(['page', '--all']);
        assert.match(stderr, /Edited 0 pages\./);
        assert.deepEqual([status, (await botEdits()).length], [0, edits]);
      },
    },
    close: () => Promise.all([outside.close(), wiki.close()]),
  };
}
