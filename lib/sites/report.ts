import { Readable } from 'node:stream';
import type { Context } from '../context.ts';
import { oneLine } from '../core/text.ts';
import { isoSecond, SECOND } from '../core/time.ts';
import type { Table } from '../storage/table.ts';
import { notesOf, resultsOf, type SitePageResult, type SiteRun, saveRun } from './runs.ts';

/** Untrusted words stay text: no link, picture, tag or further column. */
const text = (words: string): string => oneLine(words).replace(/[\\`*_[\]<>|&]/g, '\\$&');
const link = (url: string): string => `<${url.replace(/[\s<>|\p{Cc}]/gu, encodeURIComponent)}>`;

const TABLES = [
  ['archived', 'Succeeded', 'Snapshot | Captured'],
  ['failed', 'Failed', 'Reason | Time'],
  ['skipped', 'Left to other work', 'Reason | Time'],
] as const;

/** `1:02:03`, with as many hours as it takes. */
function elapsed(span: number): string {
  const seconds = Math.round(span / SECOND);
  return `${Math.floor(seconds / 3600)}:${new Date(seconds * SECOND).toISOString().slice(14, 19)}`;
}

function rowOf(result: SitePageResult): string {
  const cells =
    result.status === 'archived'
      ? [link(result.snapshot), isoSecond(result.capturedAt)]
      : [text(result.reason), isoSecond(result.at)];
  return `| ${link(result.url)} | ${cells.join(' | ')} |\n`;
}

export function untried({ total, succeeded, failed, skipped }: SiteRun): number {
  return Math.max(0, total - succeeded - failed - skipped);
}

async function* markdown(table: Table, run: SiteRun, finishedAt: number): AsyncGenerator<string> {
  const facts = [
    `Started: ${isoSecond(run.startedAt)}`,
    `Finished: ${isoSecond(finishedAt)}`,
    `Elapsed: ${elapsed(finishedAt - run.startedAt)}`,
    `Pages: ${run.total}`,
    `Succeeded: ${run.succeeded}`,
    `Failed: ${run.failed}`,
    `Skipped: ${run.skipped}`,
    `Left for a later run: ${untried(run)}`,
    ...(run.ending ? [`Ended early: ${text(run.ending)}`] : []),
  ];
  yield `# Archiving ${text(run.source)}\n\n${facts.map((fact) => `- ${fact}\n`).join('')}`;
  const notes = await notesOf(table, run);
  if (notes.length > 0) yield `\n## About the source\n\n${notes.map((note) => `- ${text(note)}\n`).join('')}`;
  for (const [status, title, columns] of TABLES) {
    let heading = `\n## ${title}\n\n| Page | ${columns} |\n| --- | --- | --- |\n`;
    for await (const result of resultsOf(table, run, status)) {
      yield heading + rowOf(result);
      heading = '';
    }
  }
}

export function blobKeyOf({ id }: SiteRun, extension: string): string {
  return `reports/sites/${id}.${extension}`;
}

/** Ends a run with its report, and gives where a person finds that. */
export async function closeRun(
  { table, blobs, clock }: Context,
  run: SiteRun,
  finishedAt: number = clock.now(),
): Promise<string> {
  const report = blobKeyOf(run, 'md');
  const body = Readable.from(markdown(table, run, finishedAt), { objectMode: false });
  await blobs.put(report, body, 'text/markdown; charset=utf-8');
  await saveRun(table, Object.assign(run, { finishedAt, report, inFlight: [] }));
  return blobs.locate(report);
}
