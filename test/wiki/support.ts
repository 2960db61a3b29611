import { onTestFinished } from 'vitest';
import type { Context } from '../../lib/context.ts';
import { run } from '../../lib/jobs/runner.ts';
import { type EditObserver, type SeenEdit, wikisFeature } from '../../lib/wiki/changes/feed.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { accessTo, type TestWiki } from '../support/test-wiki.ts';

/** A process of the bot. Give it an earlier one's `table` to make it a restart. */
export function connect(site: TestWiki, settings: any = {}, backend: any = {}) {
  const { wikis, env } = accessTo(site, settings);
  const context = testContext({ wikis }, { env, ...backend });
  return { context, wiki: context.wikis.get('test') };
}

/** A fake and a bot on one simulated clock, for the length of a test. */
export async function simulated(settings: any = {}, backend: any = {}) {
  const clock = new SimulatedClock();
  const site = await startWiki({ clock });
  onTestFinished(site.close);
  const bot = connect(site, settings, { clock, ...backend });
  const restart = (changed = {}) => connect(site, { ...settings, ...changed }, { clock, table: bot.context.table });
  return { ...bot, site, clock, restart };
}

export function watcher(
  context: Context,
  { since, observe }: { since?: number; observe?: EditObserver['observe'] } = {},
) {
  const seen: SeenEdit[] = [];
  const observer: EditObserver = {
    wants: (wiki, namespace) => wiki.namespaces.includes(namespace),
    async observe(edit) {
      await observe?.(edit);
      seen.push(edit);
    },
  };
  const feature = wikisFeature(context, { observers: [observer], since });
  return {
    feature,
    /** Polls once, works the jobs, and gives the edits that this brought. */
    async poll(untilIdleFor = 0) {
      await run(context, [feature], { untilIdleFor, lookEvery: untilIdleFor || undefined });
      return seen.splice(0).sort((a, b) => a.revisionId - b.revisionId);
    },
  };
}
