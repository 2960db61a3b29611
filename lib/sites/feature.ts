import type { SiteConfig } from '../config/sites.ts';
import type { Context } from '../context.ts';
import { messageOf } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import type { Feature, Finding } from '../jobs/feature.ts';
import { defineWorker } from '../jobs/job.ts';
import { listSite, ScheduledRun, siteKind, startDueSites } from './schedule.ts';

/** Keeps the sites of the config archived. */
export function sitesFeature(context: Context): Feature {
  const { sites } = context.config;
  const worker = defineWorker(siteKind, {
    list: (job) => new ScheduledRun(context, job).list(),
    feed: (job) => new ScheduledRun(context, job).feed(),
  });
  return {
    workers: [worker],
    tasks: sites.length > 0 ? [{ name: 'sites', run: () => startDueSites(context) }] : [],
    probes: sites.map((site) => async () => [await probe(context, site)]),
  };
}

async function probe(context: Context, site: SiteConfig): Promise<Finding> {
  const subject = `Site ${site.source}`;
  try {
    const { size, notes } = await listSite(context, site);
    return { subject, level: 'ok', message: [`${plural(size, 'page')}.`, ...notes.slice(0, 2)].join(' ') };
  } catch (error) {
    return { subject, level: 'failure', message: messageOf(error) };
  }
}
