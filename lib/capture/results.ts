import { buffer, json } from 'node:stream/consumers';
import { readJob } from '../jobs/backlog.ts';
import type { Job } from '../jobs/job.ts';
import { jobId } from '../jobs/job.ts';
import type { Blobs } from '../storage/blobs.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import type { CaptureResult } from './browser/types.ts';
import type { CaptureItem } from './item.ts';
import { type FileKind, UPLOAD, type UploadData } from './kinds.ts';

/** What a try found, apart from its files. */
export type CaptureFindings = Omit<CaptureResult, 'files'>;

export interface StoredFile {
  kind: FileKind;
  /** In the blob store, unless the item has been purged. */
  key: string;
  /** For a download. */
  name: string;
  contentType: string;
}

const FILES: Record<FileKind, [ending: string, contentType: string]> = {
  warc: ['.warc.gz', 'application/gzip'],
  wacz: ['.wacz', 'application/wacz'],
  screenshot: ['-screenshot.jpg', 'image/jpeg'],
  thumbnail: ['-thumbnail.jpg', 'image/jpeg'],
  scriptScreenshot: ['-script-screenshot.jpg', 'image/jpeg'],
  result: ['-result.json', 'application/json'],
};

/** Each try has files of its own, so a stale worker cannot overwrite another's. */
export function storedFile(id: string, attempt: number, kind: FileKind): StoredFile {
  const [ending, contentType] = FILES[kind];
  return { kind, key: `captures/${id}/try-${attempt + 1}${ending}`, name: `citekeeper-${id}${ending}`, contentType };
}

type Tried = Pick<CaptureItem, 'id' | 'attempts'>;

/** The index of the last try that stored files, or -1. */
export function lastStored({ attempts }: Tried): number {
  return attempts.findLastIndex(({ files }) => files !== undefined);
}

export function filesOf(item: Tried, attempt: number = lastStored(item)): Partial<Record<FileKind, StoredFile>> {
  const kinds = item.attempts[attempt]?.files ?? [];
  return Object.fromEntries(kinds.map((kind) => [kind, storedFile(item.id, attempt, kind)]));
}

export async function readFindings(
  blobs: Blobs,
  item: Tried,
  attempt: number = lastStored(item),
): Promise<CaptureFindings | undefined> {
  const { result } = filesOf(item, attempt);
  const body = result && (await blobs.get(result.key));
  return body && ((await json(body)) as CaptureFindings);
}

export async function readScript(table: Table, { script }: Pick<CaptureItem, 'script'>): Promise<string | undefined> {
  return script === undefined ? undefined : (await table.get(Rows.captureScript(script)))?.data;
}

/** The item's page on archive.org, once it has been uploaded. */
export async function uploadOf(table: Table, id: string): Promise<string | undefined> {
  return (await readJob<Job<UploadData>>(table, jobId(UPLOAD, id)))?.data.uploaded;
}

export const resultId = (id: string, attempt: number, type: string): string => `${id}_${attempt}_${type}`;

/** The picture behind `/screenshot/<result id>/full.jpg` or `thumb.jpg`. */
export function screenshotFile(result: string, size: 'full' | 'thumb'): StoredFile | undefined {
  const [, id, attempt, afterScript] = /^([\da-f-]{36})_(\d{1,4})_(cjs_)?screenshot$/.exec(result) ?? [];
  if (!id) return undefined;
  const plain = size === 'full' ? 'screenshot' : 'thumbnail';
  return storedFile(id, Number(attempt), afterScript ? 'scriptScreenshot' : plain);
}

type MnbotResult = [id: string, item: string, type: string, data: unknown, attempt: number];

/** mnbot's `results`: for each try that has any, its results as positional arrays, with pictures in base64. */
export async function resultsJson(blobs: Blobs, item: Tried): Promise<Record<string, MnbotResult[]>> {
  const picture = async (file: StoredFile | undefined): Promise<string | undefined> => {
    const body = file && (await blobs.get(file.key));
    return body && (await buffer(body)).toString('base64');
  };
  const results: Record<string, MnbotResult[]> = {};
  for (const attempt of item.attempts.keys()) {
    const findings = await readFindings(blobs, item, attempt);
    if (!findings) continue;
    const files = filesOf(item, attempt);
    const [full, thumb, afterScript] = await Promise.all(
      [files.screenshot, files.thumbnail, files.scriptScreenshot].map(picture),
    );
    results[attempt] = Object.entries({
      final_url: findings.finalUrl,
      status_code: findings.status,
      outlinks: findings.outlinks,
      requisites: findings.requisites,
      screenshot: full && { full, thumb },
      cjs_screenshot: afterScript && { full: afterScript },
      custom_js: findings.scriptResult,
    })
      .filter(([, data]) => data !== undefined)
      .map(([type, data]) => [resultId(item.id, attempt, type), item.id, type, data, attempt]);
  }
  return results;
}
