import { pipelineFeatures } from '../../app/features.ts';
import { planOf } from '../../citations/decide.ts';
import { statusOfLink } from '../../citations/link-status.ts';
import { previewEdit } from '../../citations/on-demand/previews.ts';
import { SweepProgress } from '../../citations/on-demand/sweep-progress.ts';
import {
  MAX_TITLES,
  onDemandGroup,
  type PageSource,
  type SweptPage,
  startSweep,
} from '../../citations/on-demand/sweeps.ts';
import { jobsOfPage } from '../../citations/page-links.ts';
import { PageReader } from '../../citations/page-reader.ts';
import type { WikiConfig } from '../../config/wikis.ts';
import type { Context } from '../../context.ts';
import { messageOf, RetryLater, UsageError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { MINUTE, SECOND } from '../../core/time.ts';
import { run } from '../../jobs/runner.ts';
import { describeStatus } from '../../jobs/status.ts';
import type { Run } from '../action.ts';
import { chosenWiki } from '../choices.ts';
import { say } from '../output.ts';
import { preflight } from '../preflight.ts';
import { stopSignal, withContext } from '../session.ts';
import { showEdit } from '../show-work.ts';
import { WorkLog } from '../work-log.ts';

interface Options {
  wiki?: string;
  category?: string[];
  domain?: string[];
  reviewed?: boolean;
}

export const page: Run<Options> = async (titles, options) => {
  const sources = sourcesOf(titles, options);
  const log = new WorkLog(options.json);
  return withContext(options, { store: 'kept', contact: true, reporter: log }, async (context) => {
    const wiki = chosenWiki(context.config, options.wiki);
    if (!options.stack && !(await preflight(context, [wiki]))) return 1;
    const ids = await Promise.all(
      sources.map((source) => startSweep(context, wiki.id, source, options.reviewed ?? false)),
    );
    const progress = new SweepProgress(context, wiki.id, ids);
    let missing = 0;
    let undrafted = 0;
    const showSettled = async (evenIfBusy: boolean): Promise<boolean> => {
      for await (const swept of progress.settledPages(evenIfBusy)) {
        say(`[${progress.settled}/${progress.total}] ${swept.title}${swept.reason ? `: ${swept.reason}` : ''}`);
        if (swept.isMissing) missing++;
        if (!(await showUnsaved(context, wiki, swept, options))) undrafted++;
        await showWaiting(context, wiki, swept, options);
      }
      return progress.isOver;
    };
    const stop = stopSignal();
    if (options.stack) {
      say('The stack does the work. Ctrl+C only stops following it.');
      while (!stop.aborted && !(await showSettled(false))) await context.clock.sleep(5 * SECOND, stop);
    } else {
      const features = pipelineFeatures(context, {
        onEdit: (edit) => edit.revisionId !== undefined && showEdit(edit, options.json),
      });
      await run(
        context,
        features.map((feature) => ({ ...feature, tasks: [] })),
        {
          stop,
          untilIdleFor: MINUTE,
          accepts: ({ group, kind }) => group === onDemandGroup(wiki.id) || kind === 'snapshot',
          until: throttled(() => showSettled(false)),
        },
      );
      if (!stop.aborted) await showSettled(true);
    }
    if (progress.isOver && progress.settled === 0) say('No page matches.');
    if (wiki.mode !== 'edit')
      say(`${wiki.id} is in ${wiki.mode} mode, so this was a dry run. To save, run it again in edit mode.`);
    if (!progress.isOver)
      say('Not all pages are done. The same command goes on from here, and so does "citekeeper watch".');
    if (undrafted > 0)
      say(`No edit could be drafted for ${plural(undrafted, 'page')}. "citekeeper doctor" tests what that needs.`);
    return missing > 0 || undrafted > 0 || log.hadTrouble || (!progress.isOver && !stop.aborted) ? 1 : 0;
  });
};

function sourcesOf(titles: string[], { category = [], domain = [] }: Options): PageSource[] {
  if (titles.length > MAX_TITLES) throw new UsageError(`Give at most ${MAX_TITLES} titles at once, or use --category.`);
  const sources: PageSource[] = [
    ...(titles.length > 0 ? [{ titles: [...new Set(titles)] }] : []),
    ...category.map((name) => ({ category: name })),
    ...domain.map((name) => ({ domain: domainOf(name) })),
  ];
  if (sources.length === 0) throw new UsageError('Name a page, a --category or a --domain.');
  return sources;
}

function domainOf(name: string): string {
  const host = URL.parse(name.includes('://') ? name : `https://${name.replace(/^\*\./, '')}`)?.hostname;
  if (!host) throw new UsageError(`--domain must be a name such as example.org, not "${name}".`);
  return host;
}

/** The runner asks after every round, which is far more often than progress is worth reading. */
function throttled(ask: () => Promise<boolean>): () => Promise<boolean> {
  let askedAt = 0;
  return async () => {
    if (Date.now() - askedAt < 200) return false;
    askedAt = Date.now();
    return ask();
  };
}

/** Shows the diff that is only a preview or still provisional. Gives false if it cannot be drafted. */
async function showUnsaved(
  context: Context,
  { id: wiki }: WikiConfig,
  { title, pageId }: SweptPage,
  { json }: { json?: boolean },
): Promise<boolean> {
  if (pageId === undefined) return true;
  try {
    const edit = await previewEdit(context, new PageReader(context), { wiki, pageId, page: title });
    if (edit) showEdit(edit, json);
    return true;
  } catch (error) {
    // The whole wiki's trouble is reported once, where it is met.
    if (!(error instanceof RetryLater)) say(messageOf(error));
    return false;
  }
}

async function showWaiting(
  context: Context,
  { id: wiki, mode }: WikiConfig,
  { pageId }: SweptPage,
  options: { stack?: string },
): Promise<void> {
  if (pageId === undefined) return;
  const now = context.clock.now();
  const parts = (await jobsOfPage(context, { wiki, pageId })).filter(({ data }) => (data.dryRunIn ?? 'edit') === mode);
  const links = parts.flatMap((job) => job.data.links.filter(({ request }) => request).map((link) => ({ job, link })));
  const unconfirmed = links.filter(({ link }) => link.state.is === 'failing').length;
  if (unconfirmed > 0)
    say(`${plural(unconfirmed, 'dead link')} not confirmed yet. If you have checked, add --reviewed.`);
  for (const { job, link } of links) {
    const { url, state, note = '' } = link;
    const status = describeStatus(statusOfLink(job, link, now));
    if (options.stack) say(`  ${url}: ${status}`);
    else if (state.is === 'ready') say(`  ${url} is ready. "citekeeper watch" saves it once the page may be edited.`);
    else if (state.is === 'done' || state.is === 'watched' || state.is === 'failing') continue;
    else if (mode !== 'edit') {
      if (!planOf(link))
        say(`  ${url} is not settled. ${state.is === 'blocked' && state.reason !== 'preview' ? '' : note}`);
    } else if (state.is !== 'blocked')
      say(`  ${url} is not settled, and "citekeeper watch" goes on with it. It is ${status}`);
  }
}
