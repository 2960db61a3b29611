import type { Context } from '../context.ts';
import { digest, plural } from '../core/text.ts';
import { DAY, HOUR, MINUTE } from '../core/time.ts';
import { blockedJobIds, countBlocked } from '../jobs/backlog.ts';
import type { Jobs } from '../jobs/jobs.ts';
import type { Task } from '../jobs/tasks.ts';
import { Rows } from '../storage/schema.ts';
import { removeAbandoned } from './download/workspace.ts';
import type { YtDlp } from './download/yt-dlp.ts';
import { mediaKind, PARKED } from './kinds.ts';
import { entryJson, entryLine, LISTS, mediaList } from './lists.ts';
import { blockers } from './status.ts';

/** The yt-dlp that last failed, and when. */
export interface Parking {
  version: string;
  at: number;
}

/** Sites take changes back, and what was missing may have been ffmpeg. */
const TRY_PARKED_AFTER = DAY;
const ASK_VERSION_EVERY = 5 * MINUTE;
const STUCK_AFTER = 6 * HOUR;

export async function noteParking({ table, clock }: Context, version: string): Promise<void> {
  await table.put({ ...Rows.mediaParking(), data: { version, at: clock.now() } });
}

export async function unpark(jobs: Jobs, id: string, note: string): Promise<void> {
  await jobs.forceTransition(mediaKind, id, ({ state, step }) =>
    state === 'blocked' ? { next: step, note } : undefined,
  );
}

async function releaseParked({ table, jobs, clock, reporter }: Context, version: string): Promise<void> {
  const parking = (await table.get(Rows.mediaParking()))?.data ?? { version: '', at: 0 };
  if (!version || (version <= parking.version && clock.now() - parking.at < TRY_PARKED_AFTER)) return;
  // All are listed first, because one that is parked again would be met again.
  const ids: string[] = [];
  for await (const id of blockedJobIds(table, PARKED)) ids.push(id);
  const note = `Tried again with yt-dlp ${version}`;
  for (const id of ids) await unpark(jobs, id, note);
  reporter.info(`Trying ${plural(ids.length, 'parked media job')} with yt-dlp ${version}.`);
}

/** What a machine that downloads does between jobs. */
export function machineTask(context: Context, ytDlp: YtDlp): Task {
  let askAt = 0;
  return {
    name: 'media upkeep',
    async run() {
      await removeAbandoned(context);
      if (context.clock.now() < askAt || (await countBlocked(context.table, PARKED, 1)) === 0) return;
      askAt = context.clock.now() + ASK_VERSION_EVERY;
      await releaseParked(context, await ytDlp.version());
    },
  };
}

/** Says once where the files will go. */
export function greetingTask({ blobs, reporter }: Context): Task {
  let isSaid = false;
  return {
    name: 'media greeting',
    async run() {
      if (!isSaid) reporter.info(`Media files go to ${blobs.locate('media')}`);
      isSaid = true;
    },
  };
}

/** Publishes the lists, and makes sure that neglect is not silent. */
export function hourlyTask(context: Context): Task {
  const { clock, reporter } = context;
  return {
    name: 'media lists',
    every: HOUR,
    async run() {
      for (const { cause, since, message } of await blockers(context, clock.now())) {
        // A process that downloads is itself the missing worker, just started.
        const isFixed = cause === 'no-worker' && context.runtime.canDownload;
        if (!isFixed && clock.now() - since > STUCK_AFTER) reporter.alarm('media-stuck', message);
      }
      await publishLists(context);
    },
  };
}

const PUBLISHED_FOLDER = 'reports/media/';
const PUBLISHED_ENTRIES = 1000;

/** Writes the newest entries of each list to the store, if any list has changed. */
export async function publishLists({ table, blobs }: Context): Promise<void> {
  // Every change puts an entry at the head of a list.
  const heads = await Promise.all(LISTS.map(async (list) => (await mediaList(table, list, { limit: 1 })).entries));
  const state = digest(JSON.stringify(heads));
  if (heads.flat().length === 0 || (await table.get(Rows.mediaPublished()))?.data === state) return;
  for (const list of LISTS) {
    const { entries } = await mediaList(table, list, { limit: PUBLISHED_ENTRIES });
    const text = (format: typeof entryLine): string => entries.map((entry) => `${format(entry)}\n`).join('');
    await blobs.put(`${PUBLISHED_FOLDER}${list}.txt`, text(entryLine), 'text/plain; charset=utf-8');
    await blobs.put(`${PUBLISHED_FOLDER}${list}.jsonl`, text(entryJson), 'application/x-ndjson');
  }
  await table.put({ ...Rows.mediaPublished(), data: state });
}
