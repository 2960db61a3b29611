import type { Config } from '../config/schema.ts';
import type { Context } from '../context.ts';
import { messageOf } from '../core/errors.ts';
import type { Feature, Finding } from '../jobs/feature.ts';
import { defineWorker } from '../jobs/job.ts';
import { TICK } from '../jobs/tasks.ts';
import { findBrowser } from './browser/find-browser.ts';
import type { CapturerOptions } from './browser/types.ts';
import type { Browser, ItemWorker } from './item-worker.ts';
import { ITEM, pinnedQueue, UPLOAD, UPLOAD_QUEUE } from './kinds.ts';
import { ownPipeline, recordHeartbeat } from './pipelines.ts';
import { dripfeedAll } from './stashes.ts';

export interface PipelineOptions {
  name?: string;
  provider?: string;
  region?: string;
  concurrency?: number;
  /** Overrides what the config says. */
  capturer?: Partial<CapturerOptions>;
  /** Sends no heartbeats. */
  unlisted?: boolean;
  /** Replaces Chromium, as a fake does in tests. */
  browser?: Browser;
}

/** What to install, if this machine cannot capture. */
export function missingBrowser({ capture }: Config): string | undefined {
  if (findBrowser(capture.browser)) return undefined;
  return capture.browser
    ? `capture.browser names ${capture.browser}, which is not a program.`
    : 'Browser captures need Chromium or Chrome. Install one (on Debian, "apt install chromium"), or set capture.browser.';
}

async function probeBrowser({ config }: Context): Promise<Finding[]> {
  const subject = 'browser';
  const message = missingBrowser(config);
  if (message) return [{ subject, level: config.capture.browser ? 'failure' : 'warning', message }];
  return [{ subject, level: 'ok', message: `Captures use ${findBrowser(config.capture.browser)}` }];
}

/** The housekeeping, which needs no browser. */
export function captureFeature(context: Context): Feature {
  const probeUploads = async (): Promise<Finding[]> =>
    (await import('../archives/uploads/upload.ts')).probeUploads(context);
  return {
    tasks: [{ name: 'dripfeed', run: (stop) => dripfeedAll(context, stop) }],
    probes: [
      // A stack's browsers are on other machines than its doctor.
      ...(context.runtime.isStack ? [] : [() => probeBrowser(context)]),
      ...(context.config.capture.upload ? [probeUploads] : []),
    ],
  };
}

/** Works items and their uploads, and sends heartbeats. On a machine with no browser it does nothing. */
export function capturePipeline(context: Context, options: PipelineOptions = {}): Feature {
  const { config, table, clock, owner } = context;
  const { provider, region, concurrency, maxTime, maxSize, browser: executable } = config.capture;
  const name = ownPipeline(config, options.name);
  const settings = { maxTime, maxSize, executable, ...options.capturer };
  if (!options.browser && !settings.launch && !findBrowser(settings.executable)) return {};

  const identity = { name, provider: options.provider ?? provider, region: options.region ?? region };
  let lastBeat: number | undefined;
  const beat = async (): Promise<void> => {
    if (options.unlisted || (lastBeat !== undefined && clock.now() - lastBeat < TICK / 2)) return;
    lastBeat = clock.now();
    await recordHeartbeat(table, identity, { owner, at: lastBeat });
  };
  // A run that ends when it is idle does its tasks only once, so each item in flight keeps the heartbeat going.
  const beatUntil = async (over: AbortSignal): Promise<void> => {
    for (await clock.sleep(TICK, over); !over.aborted; await clock.sleep(TICK, over)) {
      await beat().catch((error: unknown) => context.reporter.warn(`heartbeat: ${messageOf(error)}`));
    }
  };
  let opened: Promise<{ browser: Browser; worker: ItemWorker }> | undefined;
  const open = async (): Promise<{ browser: Browser; worker: ItemWorker }> => {
    const browser = options.browser ?? new (await import('./browser/capturer.ts')).Capturer(context, settings);
    return { browser, worker: new (await import('./item-worker.ts')).ItemWorker(context, name, browser) };
  };

  return {
    workers: [
      defineWorker(ITEM, {
        async capture(job) {
          opened ??= open();
          await beat();
          void beatUntil(job.signal);
          return (await opened).worker.work(job);
        },
      }),
      defineWorker(UPLOAD, { upload: async (job) => (await import('./upload.ts')).uploadStep(context, job) }),
    ],
    queues: [
      { name: pinnedQueue(name), interval: 0, pool: 'capture', goesFirst: true },
      { name: UPLOAD_QUEUE, interval: 0, pool: 'capture' },
    ],
    tasks: [{ name: 'heartbeat', run: beat }],
    concurrency: { capture: options.concurrency ?? concurrency },
    async close() {
      const [open, wasAlive] = [opened, lastBeat !== undefined];
      [opened, lastBeat] = [undefined, undefined];
      await (await open)?.browser.close();
      if (wasAlive) await recordHeartbeat(table, identity, { owner, at: clock.now(), isLast: true });
    },
  };
}
