import type { UploadProgress } from '../archives/uploads/upload.ts';
import { MINUTE } from '../core/time.ts';
import { type Job, type JobKind, jobId } from '../jobs/job.ts';
import type { UserAgentChoice } from './browser/user-agents.ts';

export type FileKind = 'warc' | 'wacz' | 'screenshot' | 'thumbnail' | 'scriptScreenshot' | 'result';

/** One try. While it has neither `error` nor `status`, it is under way or its worker is gone. */
export interface CaptureAttempt {
  pipeline: string;
  at: number;
  version: string;
  error?: string;
  /** The HTTP status of the final URL. */
  status?: number;
  title?: string;
  /** What a limit kept out of the capture. */
  warning?: string;
  files?: FileKind[];
}

export interface AdminEntry {
  at: number;
  action: 'reclaim' | 'abort';
  by: string;
  reason?: string;
}

/** What a person asks for. */
export interface ItemRequest {
  url: string;
  queuedBy: string;
  /** Where the requester hears of the end, such as an IRC channel. */
  audience?: string;
  explanation?: string;
  userAgent: UserAgentChoice;
  /** Names the stored custom JavaScript. */
  script?: string;
  nice: number;
  pipeline?: string;
  stash?: string;
  /** How many more steps along outlinks to take. */
  depth?: number;
  parent?: string;
  /** The item whose `--depth` led here. */
  root?: string;
}

export interface ItemData extends ItemRequest {
  attempts: CaptureAttempt[];
  adminLog?: AdminEntry[];
  /** Once this is saved the item is over, though its job may still have to tell others. */
  ending?: { at: number; error?: string; mayPass?: true };
  /** All that follows from the ending has been done. */
  settled?: true;
}

export type ItemJob = Job<ItemData, 'capture'>;

/** The cause under which a job's `retries` count an item's failed tries. */
export const FAILED_TRY = 'attempt';

/** Failed tries since the item was queued, or since `citekeeper retry`. */
export const failuresOf = ({ retries }: Pick<Job, 'retries'>): number => retries?.[FAILED_TRY] ?? 0;

export const GENERAL_QUEUE = 'capture';
export const UPLOAD_QUEUE = 'capture-uploads';
export const pinnedQueue = (pipeline: string): string => `pipeline:${pipeline}`;
export const stashBlock = (stash: string): string => `stash:${stash}`;

const LEASE = 2 * MINUTE;

export const ITEM: JobKind<ItemData, 'capture'> = {
  name: 'capture',
  first: 'capture',
  permanent: true,
  steps: {
    capture: {
      pool: 'capture',
      queue: ({ pipeline }) => (pipeline ? pinnedQueue(pipeline) : GENERAL_QUEUE),
      lease: LEASE,
      renew: true,
    },
  },
};

export interface UploadData {
  url: string;
  item: string;
  progress?: UploadProgress;
  /** The item's page on archive.org, once its checksums are right. */
  uploaded?: string;
}

export const UPLOAD: JobKind<UploadData, 'upload'> = {
  name: 'capture-upload',
  first: 'upload',
  permanent: true,
  steps: { upload: { pool: 'capture', queue: () => UPLOAD_QUEUE, lease: LEASE, renew: true } },
};

export const itemJobId = (id: string): string => jobId(ITEM, id);
export const itemIdOf = (job: { id: string }): string => job.id.slice(ITEM.name.length + 1);

export function isItemId(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

export function isUnderWay(attempt: CaptureAttempt | undefined): attempt is CaptureAttempt {
  return attempt !== undefined && attempt.error === undefined && attempt.status === undefined;
}
