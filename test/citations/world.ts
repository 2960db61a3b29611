import { pipelineFeatures } from '../../lib/app/features.ts';
import type { ShownEdit } from '../../lib/citations/drafts.ts';
import { type Clock, HOUR, MINUTE } from '../../lib/core/time.ts';
import { run } from '../../lib/jobs/runner.ts';
import { SqliteTable } from '../../lib/storage/local/sqlite-table.ts';
import { startWayback } from '../stand-ins/wayback.ts';
import { type Reply, serveSite, site } from '../stand-ins/web.ts';
import { article } from '../stand-ins/web-pages.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { accessTo, BOT_NAME, type TestWiki } from '../support/test-wiki.ts';

export const KEYS = 'access:secret';

export const cite = (url: string, more = '') => `<ref>{{cite web |url=${url} |title=Harbour report${more}}}</ref>`;

/** A cited site and the Wayback Machine, around any wiki. */
export async function startOutside(wiki: TestWiki, clock: Clock, waybackOptions: object = {}) {
  const pages: Record<string, Reply> = {};
  const web = await serveSite(site(pages));
  const wayback = await startWayback({ clock, keys: KEYS, ...waybackOptions });
  let seeds = 0;
  return {
    wiki,
    web,
    pages,
    wayback,
    /** Puts an article on the site, and gives its address. */
    publish(path: string) {
      pages[path] = [200, article(++seeds, 'Harbour report')];
      return web.url + path;
    },
    /** An address that answers 404, with a good capture if a time is given. */
    lost(path: string, capturedAt?: number) {
      if (capturedAt) wayback.add(web.url + path, capturedAt, article(++seeds, 'Harbour report'));
      return web.url + path;
    },
    botEdits: async (title: string) => (await wiki.history(title)).filter(({ user }) => user === BOT_NAME),
    /** The config and environment for this world. */
    access(wikiSettings: object = {}, settings: any = {}) {
      const { wikis, env } = accessTo(wiki, wikiSettings);
      return {
        settings: { ...settings, wikis, wayback: { url: wayback.url, ...settings.wayback } },
        env: { ...env, CITEKEEPER_WAYBACK_KEYS: KEYS },
      };
    },
    close: () => Promise.all([web.close(), wayback.close()]),
  };
}

/** The whole pipeline on stand-ins and a simulated clock. Each `watch` is a fresh process on the same store. */
export async function startWorld(wikiSettings: object = {}, settings: object = {}, waybackOptions: object = {}) {
  const clock = new SimulatedClock();
  const wiki = await startWiki({ clock });
  const outside = await startOutside(wiki, clock, waybackOptions);
  const table = new SqliteTable(':memory:');
  const shown: ShownEdit[] = [];
  const reporters: ReturnType<typeof testContext>['reporter'][] = [];

  function open(changes: { wiki?: object; env?: object } = {}) {
    const access = outside.access({ ...wikiSettings, ...changes.wiki }, settings);
    const context = testContext(access.settings, { clock, table, env: { ...access.env, ...changes.env } });
    reporters.push(context.reporter);
    return context;
  }

  /** Like `watch --once`, but it also sits out waits of up to `patience`. */
  async function watch(changes?: Parameters<typeof open>[0], patience = 30 * MINUTE) {
    const context = open(changes);
    const features = pipelineFeatures(context, { onEdit: (edit) => void shown.push(edit) });
    await run(context, features, { untilIdleFor: patience, lookEvery: HOUR });
    await context.http.close();
    return context.reporter;
  }

  return {
    ...outside,
    wiki,
    clock,
    table,
    shown,
    open,
    watch,
    /** Polls now, lets time pass, and runs again. */
    async after(span: number, changes?: Parameters<typeof open>[0]) {
      await watch(changes);
      clock.advance(span);
      return watch(changes);
    },
    outcomes: (name: string) =>
      reporters.flatMap(({ outcomes }) => outcomes.filter((outcome) => outcome.name === name)),
    warnings: () => reporters.flatMap(({ warnings }) => warnings),
    close: () => Promise.all([outside.close(), wiki.close()]),
  };
}
