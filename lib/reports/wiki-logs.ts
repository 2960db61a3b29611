import { localTitle, signedSummary } from '../citations/summary.ts';
import type { WikiConfig } from '../config/wikis.ts';
import type { Context } from '../context.ts';
import { DAY, HOUR, isoDay } from '../core/time.ts';
import { defineWorker, type Job, type JobKind, type StepResult, type Worker } from '../jobs/job.ts';
import { Rows } from '../storage/schema.ts';
import { saveEdit } from '../wiki/client/editing.ts';
import { editService } from '../wiki/limits.ts';
import type { Wiki } from '../wiki/wiki.ts';
import { logLinesOf } from './batch.ts';
import { redactorFor } from './redaction.ts';
import { countsOf, totalOf } from './tally.ts';
import { type DayTotals, storedDays } from './totals.ts';
import { LogPages, ROUTINE } from './wiki-log-text.ts';

interface LogData {
  wiki: string;
  /** `Logs`, `Stats`, or `Logs/<date>`. */
  subpage: string;
  /** Changes when the page would. */
  state?: string;
  /** Lowered for a wiki that takes smaller pages than usual. */
  maxBytes?: number;
}

/** A quarter of MediaWiki's usual limit, and about as much as a browser shows at ease. */
const MAX_BYTES = 500_000;
const LEAST_BYTES = 10_000;
const LOG_GAP = 8 * HOUR;
/** A week's downtime leaves no gap in the logs. */
const CATCH_UP_DAYS = 8;
const MAX_DAYS = 3660;

/** One job an edit, so that these queue among the wiki's other edits. */
const logKind: JobKind<LogData, 'write'> = {
  name: 'log',
  first: 'write',
  steps: { write: { pool: 'edit', queue: ({ wiki }) => editService(wiki) } },
};

const keepsLogs = ({ logs, mode }: WikiConfig): boolean => logs && mode === 'edit';

async function daysOf({ table, clock }: Context, wiki: string, count: number): Promise<DayTotals[]> {
  const days = await storedDays(table, isoDay(clock.now() - (count - 1) * DAY), isoDay(clock.now()), count);
  return days.filter(({ outcomes }) => Object.hasOwn(outcomes, wiki));
}

/** Queues a page whose content has changed, unless it was written less than `gap` ago. */
async function refresh({ jobs, clock }: Context, data: LogData, gap: number): Promise<void> {
  const reopen = (last: Job<LogData>): boolean =>
    (last.data.state !== data.state || last.state === 'failed') && clock.now() - (last.finishedAt ?? 0) >= gap;
  await jobs.enqueue(logKind, `${data.wiki}/${data.subpage}`, data, { reopen });
}

export async function queueWikiLogs(context: Context): Promise<void> {
  for (const { id: wiki } of context.config.wikis.filter(keepsLogs)) {
    let state: string | undefined;
    for (const { day, outcomes } of await daysOf(context, wiki, CATCH_UP_DAYS)) {
      state = `${day} ${totalOf(countsOf(outcomes, wiki))}`;
      await refresh(context, { wiki, subpage: `Logs/${day}`, state }, LOG_GAP);
    }
    if (state) await refresh(context, { wiki, subpage: 'Stats', state }, DAY);
  }
}

async function dayText(context: Context, wiki: Wiki, pages: LogPages, day: string, maxBytes: number): Promise<string> {
  const [totals = { day, outcomes: {}, actions: {} }] = await storedDays(context.table, day, day, 1);
  const counts = Object.entries(countsOf(totals.outcomes, wiki.id)).filter(([name]) => !ROUTINE.includes(name));
  const rows: string[] = [];
  const redact = redactorFor(context.config);
  let bytes = 0;
  for await (const line of logLinesOf(context.blobs, day)) {
    if (line.wiki !== wiki.id || ROUTINE.includes(line.name)) continue;
    const row = pages.row(redact(line));
    bytes += Buffer.byteLength(row);
    if (bytes > maxBytes) break;
    rows.push(row);
  }
  return pages.day(totals, rows, totalOf(Object.fromEntries(counts)) - rows.length);
}

async function textFor(context: Context, wiki: Wiki, { subpage, maxBytes = MAX_BYTES }: LogData): Promise<string> {
  const [name, day] = subpage.split('/');
  const pages = new LogPages(await wiki.messages(), wiki.id, await localTitle(wiki, `User:${wiki.botName}`));
  if (day) return dayText(context, wiki, pages, day, maxBytes);
  if (name === 'Stats') return pages.statistics(await daysOf(context, wiki.id, MAX_DAYS));
  const rows = await context.table.query(Rows.wikiLogDay(wiki.id, '').pk, { descending: true, limit: MAX_DAYS });
  return pages.index(rows.map(({ sk }) => sk));
}

async function write(context: Context, data: LogData): Promise<StepResult<LogData, 'write'>> {
  const wiki = context.wikis.get(data.wiki);
  if (!keepsLogs(wiki.config)) return { end: 'done', data: { ...data, state: undefined }, note: 'Logs are turned off' };
  const title = `User:${wiki.botName}/${data.subpage}`;
  const [name, day] = data.subpage.split('/');
  const [[page], text] = await Promise.all([wiki.pagesByTitle([title]), textFor(context, wiki, data)]);
  if (page?.text !== text.normalize()) {
    const key = day ? 'summary-log' : name === 'Stats' ? 'summary-statistics' : 'summary-log-index';
    const summary = await signedSummary(wiki, (await wiki.messages()).text(key, day ?? ''));
    const reply = await saveEdit(wiki, { page: page ?? { title }, text, summary });
    if (reply.result !== 'saved' && reply.result !== 'unchanged') {
      if (reply.result === 'conflict' || reply.result === 'gone')
        throw new Error(`${title} changed while it was written`);
      const reason = reply.result === 'refused' ? reply.reason : 'its spam blacklist objects';
      const maxBytes = Math.min(Buffer.byteLength(text), data.maxBytes ?? MAX_BYTES) / 2;
      if (day && /contenttoobig/.test(reason) && maxBytes > LEAST_BYTES)
        return { next: 'write', data: { ...data, maxBytes } };
      const note = `${wiki.id} did not take ${title}: ${reason}`;
      context.reporter.warn(
        `${note}. The bot password needs the grant "Create, edit, and move pages"; or set logs: false.`,
      );
      return { end: 'done', note };
    }
  }
  const key = Rows.wikiLogDay(wiki.id, day ?? '');
  if (day && !(await context.table.get(key))) await context.table.put({ ...key, data: 0 });
  // A repeat that finds the index as it should be makes no edit.
  if (day)
    await context.jobs.enqueue(
      logKind,
      `${wiki.id}/Logs`,
      { wiki: wiki.id, subpage: 'Logs' },
      { reopen: true, rerun: true },
    );
  return { end: 'done' };
}

export function wikiLogWorker(context: Context): Worker {
  return defineWorker(logKind, { write: ({ data }) => write(context, data) });
}
