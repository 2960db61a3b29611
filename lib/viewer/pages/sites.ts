import { html } from 'hono/html';
import { publicSource } from '../../reports/redaction.ts';
import { readRun, type SiteRun, siteRuns } from '../../sites/runs.ts';
import { at } from '../addresses.ts';
import { type Download, sendFile } from '../files.ts';
import { notFound, type ViewerPage } from '../page.ts';
import { badge, card, code, count, empty, heading, relative, table } from '../parts.ts';

/** A report names its source in full. */
const reportOf = (run: SiteRun | undefined, isPublic: boolean): string | undefined =>
  run && (!isPublic || publicSource(run.source) === run.source) ? run.report : undefined;

export const sitesPage: ViewerPage = {
  path: '/sites',
  async open({ context, now, isPublic }) {
    const runs = (await siteRuns(context.table, 100)).map((run) => {
      const { id, scheduled, startedAt, finishedAt, total, succeeded, failed, skipped, ending } = run;
      const report = reportOf(run, isPublic) && at('/sites/report', { run: id });
      return {
        id,
        source: isPublic ? publicSource(run.source) : run.source,
        scheduled,
        startedAt,
        finishedAt,
        total,
        succeeded,
        failed,
        skipped,
        ending,
        report,
      };
    });
    const rows = runs.map((run) => [
      [html`<span class="url">${run.source}</span>`, run.ending && html`<small>${run.ending}</small>`],
      relative(run.startedAt, now),
      badge(run.finishedAt ? (run.ending ? 'stopped' : 'done') : 'running'),
      ...[run.total, run.succeeded, run.failed, run.skipped].map(count),
      run.report && html`<a href="${run.report}">Read</a>`,
    ]);
    const none = empty(
      'No site has been archived',
      html`${code('citekeeper site SOURCE')} takes a repository, a sitemap or a list of URLs.`,
    );
    return {
      title: 'Sites',
      json: () => ({ runs }),
      body: () => html`${heading('Sites', 'Each pass over a whole site, with its report.')}
${card('Runs', table(['Site', 'Started', 'State', 'Pages#', 'Archived#', 'Failed#', 'Skipped#', 'Report'], rows, none), runs.length > 0 && 'newest first')}`,
    };
  },
};

export const siteReport: Download = {
  path: '/sites/report',
  async send(visit) {
    const id = visit.params.run ?? '';
    const run = /^[^/]{1,200}\/[^/]{1,200}$/.test(id) ? await readRun(visit.context.table, id) : undefined;
    return sendFile(visit, {
      key: reportOf(run, visit.isPublic) ?? notFound('There is no such report.'),
      type: 'text/plain; charset=utf-8',
    });
  },
};
