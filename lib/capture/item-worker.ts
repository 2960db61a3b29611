import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import type { Context } from '../context.ts';
import { messageOf, RetryLater, StoreFullError } from '../core/errors.ts';
import { retryDelay } from '../core/retry.ts';
import { shorten } from '../core/text.ts';
import { DAY, MINUTE } from '../core/time.ts';
import { VERSION } from '../core/version.ts';
import type { ActiveJob } from '../jobs/job.ts';
import { hostLimit, hostService } from '../web/verdict/fetch-session.ts';
import { removeAbandonedScratch, removeFolder, scratchFolder } from './browser/scratch.ts';
import { CaptureError, type CaptureRequest, type CaptureResult } from './browser/types.ts';
import {
  type AfterTry,
  anotherTry,
  completeItem,
  failedTry,
  type ItemStep,
  lastStep,
  retryPolicy,
} from './completion.ts';
import { followOutlinks } from './crawl.ts';
import { itemJson, itemOfJob, type UrlIndexRow, urlIndexKey } from './item.ts';
import {
  type CaptureAttempt,
  type FileKind,
  failuresOf,
  type ItemData,
  type ItemJob,
  isUnderWay,
  itemIdOf,
  stashBlock,
  UPLOAD,
} from './kinds.ts';
import { readFindings, readScript, storedFile } from './results.ts';

export interface Browser {
  capture(request: CaptureRequest): Promise<CaptureResult>;
  close(): Promise<void>;
}

const NEVER_RETRIED = new Set([401, 403, 404, 405, 410, 451]);

const thrownSchema = z.object({ description: z.string() });

function problemOf({ status, finalUrl, scriptResult }: CaptureResult): string | undefined {
  if (status >= 400) return `The page answered with HTTP ${status}`;
  if (!/^https?:\/\//i.test(finalUrl)) return `The browser ended at ${finalUrl}, which is not a web page`;
  if (scriptResult?.status === 'exception') {
    const [thrown] = thrownSchema.safeParse(scriptResult.remoteObject).data?.description.split('\n') ?? [];
    return `The custom JavaScript threw an exception${thrown ? `: ${thrown}` : ''}`;
  }
  return scriptResult?.status === 'unknown' ? 'The custom JavaScript gave no usable result' : undefined;
}

/** Takes claimed items through one try each. */
export class ItemWorker {
  private swept?: Promise<void>;

  constructor(
    private readonly context: Context,
    private readonly pipeline: string,
    private readonly browser: Browser,
  ) {}

  async work(job: ActiveJob<ItemData>): Promise<ItemStep> {
    const { clock } = this.context;
    if (job.data.settled) {
      // `citekeeper retry` has revived it. A stashed item must wait for a place again.
      const data = { ...job.data, settled: undefined, ending: undefined };
      const revived = { next: 'capture', data, priority: data.nice } as const;
      return data.stash ? { ...revived, block: stashBlock(data.stash) } : revived;
    }
    let after: AfterTry = job;
    if (!job.data.ending) {
      const wasAbandoned = isUnderWay(job.data.attempts.at(-1));
      after = wasAbandoned ? failedTry(this.context, job, 'Its pipeline stopped') : await this.attempt(job);
      if (!after.data.ending)
        return anotherTry(after, wasAbandoned ? job.dueAt : clock.now() + this.backOff(failuresOf(after)));
      await job.save(after.data);
    }
    const over = { ...job, data: after.data } as ItemJob;
    const note = over.data.ending?.error === undefined ? await this.followUp(over) : undefined;
    await completeItem(this.context, over);
    return { ...lastStep(after), note };
  }

  private backOff(failures: number): number {
    return retryDelay(retryPolicy(this.context.config), failures);
  }

  private async attempt(job: ActiveJob<ItemData>): Promise<AfterTry> {
    const { config, clock, throttle, breakers, reporter } = this.context;
    this.swept ??= removeAbandonedScratch().catch((error) =>
      reporter.warn(`Old scratch folders stay: ${messageOf(error)}`),
    );
    await this.swept;
    const host = hostService(new URL(job.data.url));
    await throttle.acquire(hostLimit(config, host), { maxWait: MINUTE });
    const attempt: CaptureAttempt = { pipeline: this.pipeline, at: clock.now(), version: VERSION };
    const withAttempt = (found: Partial<CaptureAttempt>): ItemData => ({
      ...job.data,
      attempts: [...job.data.attempts, { ...attempt, ...found }],
    });
    await job.save(withAttempt({}));
    const folder = await scratchFolder();
    try {
      const result = await this.capture({ ...job, data: withAttempt({}) } as ItemJob, folder, job.signal);
      if (result.status === 429) {
        const asked = Math.min(result.retryAt ?? 0, clock.now() + DAY);
        const until = Math.max(asked, clock.now() + this.backOff(failuresOf(job) + 1));
        await breakers.pause(host, until, 'The site asked us to slow down');
      }
      const files = await this.store(itemIdOf(job), job.data.attempts.length, result);
      const error = problemOf(result);
      const title = result.title && shorten(result.title, 120);
      const warning = shorten(result.warnings?.join('; ') ?? '', 300) || undefined;
      const data = withAttempt({ status: result.status, title, warning, files, error: error && shorten(error, 300) });
      if (error) return failedTry(this.context, { ...job, data }, error, NEVER_RETRIED.has(result.status));
      return { data: { ...data, ending: { at: clock.now() } } };
    } catch (error) {
      if (error instanceof RetryLater || error instanceof StoreFullError) {
        // Our own lack of room is not the item's fault, so it spends no try.
        await job.save(job.data);
        throw error;
      }
      return failedTry(
        this.context,
        { ...job, data: withAttempt({}) },
        messageOf(error),
        error instanceof CaptureError && error.permanent,
      );
    } finally {
      await removeFolder(folder);
    }
  }

  private async capture(job: ItemJob, folder: string, signal: AbortSignal): Promise<CaptureResult> {
    const { table } = this.context;
    const item = await itemOfJob(table, job);
    const script = await readScript(table, item);
    const { id, url, userAgent } = item;
    const result = await this.browser.capture({
      id,
      url,
      userAgent,
      script,
      job: itemJson(item, script),
      folder,
      signal,
    });
    signal.throwIfAborted();
    return result;
  }

  private async store(id: string, attempt: number, { files, ...findings }: CaptureResult): Promise<FileKind[]> {
    const { blobs } = this.context;
    const quota = this.context.fileQuota;
    const purged = new CaptureError('The item has been purged', true);
    const paths = Object.entries(files).filter(([, path]) => path) as [FileKind, string][];
    const result = JSON.stringify(findings);
    const sizes = await Promise.all(paths.map(async ([, path]) => (await stat(path)).size));
    const size = sizes.reduce((sum, each) => sum + each, Buffer.byteLength(result));
    if (!(await quota.reserve(id, size))) throw purged;
    const put = (kind: FileKind, body: Parameters<typeof blobs.put>[1]): Promise<void> => {
      const { key, contentType } = storedFile(id, attempt, kind);
      return blobs.put(key, body, contentType);
    };
    const puts = await Promise.allSettled([
      put('result', result),
      ...paths.map(([kind, path]) => put(kind, createReadStream(path))),
    ]);
    if (!(await quota.commit(id))) throw purged;
    for (const settled of puts) if (settled.status === 'rejected') throw settled.reason;
    return ['result', ...paths.map(([kind]) => kind)];
  }

  /** What follows a good capture. Safe to repeat. Gives a note for the job's history. */
  private async followUp(job: ItemJob): Promise<string | undefined> {
    const { table, blobs, jobs, config } = this.context;
    const item = await itemOfJob(table, job);
    const { id, url, depth = 0 } = item;
    const findings = await readFindings(blobs, item);
    if (!findings) return undefined;
    if (findings.finalUrl !== url)
      await table.put<UrlIndexRow>({ ...urlIndexKey(job, findings.finalUrl), data: { id } }, null);
    if (config.capture.upload) await jobs.enqueue(UPLOAD, id, { url, item: id });
    const leftOut = depth > 0 ? await followOutlinks(this.context, item, findings) : 0;
    return leftOut > 0 ? `${leftOut} outlinks were not followed, because capture.maxPages was reached` : undefined;
  }
}
