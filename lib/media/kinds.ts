import { UPLOADS } from '../archives/uploads/item.ts';
import type { UploadProgress } from '../archives/uploads/upload.ts';
import { MINUTE } from '../core/time.ts';
import type { JobKind, StepResult, Subject } from '../jobs/job.ts';
import { type MediaLink, PLATFORMS, type Platform } from './links/media-link.ts';

export const LISTS = ['preserved', 'already-held', 'passed-over', 'failed'] as const;

export type ListName = (typeof LISTS)[number];

/** Where a link was posted. */
export type MediaOrigin = Pick<Subject, 'wiki' | 'page'>;

export interface MediaData extends MediaLink, MediaOrigin {
  title?: string;
  /** The list that it is on. */
  listed?: ListName;
  /** The id that a name, such as a track's, turned out to stand for. */
  sameAs?: string;
  goneSince?: number;
  upload?: UploadProgress;
  /** Only a person's request tries a `refused` upload again, as after the Archive's staff have cleared it. */
  uploadEnd?: 'held' | 'refused';
}

export type MediaStep = 'fetch' | 'fetch-long' | 'expand' | 'recheck' | 'upload' | 'upload-long' | 'verify';
export type MediaResult = StepResult<MediaData, MediaStep>;

const MAX_TRIES = 8;
/** Why jobs are blocked while they wait for a newer yt-dlp. */
export const PARKED = 'media-parked';

/** A site's rate limiter and circuit breaker, and the queue of its short work. */
export const platformService = (site: Platform): string => `media:${site}`;

/** The queues of the services that media jobs use. Each pool has one of its own too. */
export const SERVICE_QUEUES: string[] = [...PLATFORMS.map(platformService), UPLOADS];

const leased = { lease: 5 * MINUTE, renew: true, maxTries: MAX_TRIES };
const atSite = { ...leased, pool: 'media', queue: ({ site }: MediaData) => platformService(site) } as const;

/** One job for each video, track or list. Its row stays for good, so nothing is fetched twice. */
export const mediaKind: JobKind<MediaData, MediaStep> = {
  name: 'media',
  first: 'fetch',
  permanent: true,
  times: ['goneSince'],
  steps: {
    fetch: atSite,
    expand: atSite,
    recheck: atSite,
    'fetch-long': { ...leased, pool: 'media-long' },
    upload: { ...leased, pool: 'media', queue: () => UPLOADS },
    'upload-long': { ...leased, pool: 'media-long' },
    verify: { ...leased, pool: 'media' },
  },
};
