import { MINUTE, readableTime } from '../core/time.ts';
import { backlogOf, countBlocked, isWorked, showCount } from '../jobs/backlog.ts';
import type { JobContext } from '../jobs/context.ts';
import { isFinished, jobId, type Pool } from '../jobs/job.ts';
import { type StatusView, statusOfJob } from '../jobs/status.ts';
import { pausedUntil } from '../limits/circuit-breaker.ts';
import { locateCopy } from './copies.ts';
import { type ListName, type MediaData, mediaKind, PARKED, SERVICE_QUEUES } from './kinds.ts';
import { isSingle, itemName } from './links/media-link.ts';
import { mediaEntry } from './lists.ts';

type StatusContext = Pick<JobContext, 'table' | 'breakers' | 'throttle'>;

export interface Blocker {
  cause: 'no-worker' | 'paused' | 'parked';
  since: number;
  message: string;
}

const POOL_OF_QUEUE: [queue: string, pool: Pool][] = [
  ...[...SERVICE_QUEUES, 'media'].map((queue): [string, Pool] => [queue, 'media']),
  ['media-long', 'media-long'],
];

/** Every queue in which media jobs wait. */
export const MEDIA_QUEUES: string[] = POOL_OF_QUEUE.map(([queue]) => queue);

/** A worker takes up a job within seconds of when it could. */
const UNATTENDED_AFTER = MINUTE;

const jobsWait = (count: number): string => `${showCount(count)} media ${count === 1 ? 'job waits' : 'jobs wait'}`;

/** What keeps media jobs that are due from being done. */
export async function blockers({ table, breakers, throttle }: StatusContext, now: number): Promise<Blocker[]> {
  const found: Blocker[] = [];
  const unattended = { count: 0, since: now };
  for (const [queue, pool] of POOL_OF_QUEUE) {
    const partitions = (await backlogOf(table, queue, now)).filter(({ kind }) => kind === 'media');
    if (partitions.length === 0) continue;
    const due = partitions.reduce((sum, partition) => sum + partition.due, 0);
    const state = await breakers.state(queue);
    const since = Math.max(Math.min(...partitions.map(({ firstAt }) => firstAt)), await throttle.availableAt(queue));
    if (pausedUntil(state) > now) {
      const why = state.stopped?.reason ?? `${state.reason}. The next try is on ${readableTime(pausedUntil(state))}`;
      const message = `Media jobs wait at ${queue}: ${why}.`;
      found.push({ cause: 'paused', since: state.stopped ? now : (state.pauses.at(-1)?.from ?? now), message });
    } else if (due > 0 && now - since > UNATTENDED_AFTER && !(await isWorked(table, pool, now))) {
      unattended.count += due;
      unattended.since = Math.min(unattended.since, since);
    }
  }
  if (unattended.count > 0) {
    const message = `${jobsWait(unattended.count)}, and no worker has been up since ${readableTime(unattended.since)}. Nothing is lost: run "citekeeper worker".`;
    found.push({ cause: 'no-worker', since: unattended.since, message });
  }
  const parked = await countBlocked(table, PARKED);
  if (parked > 0) {
    const message = `${jobsWait(parked)} for yt-dlp to be updated. Run "citekeeper doctor" where they are downloaded.`;
    found.push({ cause: 'parked', since: 0, message });
  }
  return found;
}

/** For `status` and the viewer: a sentence for each thing that blocks media. */
export async function mediaNotices(source: StatusContext, now: number): Promise<string[]> {
  return (await blockers(source, now)).map(({ message }) => message);
}

/** Its state is the list that the item is on, and its note is why. */
export interface MediaStatus extends StatusView {
  state: ListName | 'waiting';
  item: string;
  title?: string;
  /** Where our copy is. */
  folder?: string;
  /** Its page on archive.org. */
  archive?: string;
  /** Its job, while that has more to do than watch the original. */
  pending?: StatusView;
}

/** The status of a media job's item, or of the item that its name turned out to stand for. */
export async function statusOfMedia(
  context: Pick<JobContext, 'jobs' | 'table' | 'blobs' | 'clock'>,
  id: string,
): Promise<MediaStatus> {
  const job = await context.jobs.get<MediaData>(id);
  if (!job) throw new Error(`There is no job ${id}`);
  const { data } = job;
  if (data.sameAs) return statusOfMedia(context, jobId(mediaKind, itemName({ ...data, id: data.sameAs })));
  const item = itemName(data);
  const view = statusOfJob(job, context.clock.now());
  const entry = data.listed || isFinished(job) ? await mediaEntry(context.table, item) : undefined;
  const state = entry?.list ?? (job.state === 'failed' ? 'failed' : 'waiting');
  return {
    ...view,
    state,
    note: entry?.reason ?? view.note ?? 'It is queued, or another process has it',
    item,
    title: entry?.title,
    folder: state === 'preserved' && isSingle(data) ? locateCopy(context.blobs, item) : undefined,
    archive: entry?.archive,
    pending: isFinished(job) || job.step === 'recheck' ? undefined : view,
  };
}
