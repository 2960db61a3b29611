import { probeUploads } from '../archives/uploads/upload.ts';
import type { Context } from '../context.ts';
import { combine, type Feature } from '../jobs/feature.ts';
import type { Job } from '../jobs/job.ts';
import { defineWorker, type Handler, Priority } from '../jobs/job.ts';
import type { EditObserver } from '../wiki/changes/feed.ts';
import { pollTask } from './discovery/poll.ts';
import { sweepWorkers } from './discovery/sweeps.ts';
import { YtDlp } from './download/yt-dlp.ts';
import { Downloader } from './downloader.ts';
import { Fetcher } from './fetching.ts';
import { takePosted } from './intake.ts';
import { type MediaData, type MediaStep, mediaKind, SERVICE_QUEUES } from './kinds.ts';
import { mediaIn } from './links/find.ts';
import { listAs } from './lists.ts';
import { recheck, upload } from './mirroring.ts';
import { expand } from './playlists.ts';
import { probeDownloads } from './probes.ts';
import { greetingTask, hourlyTask, machineTask, publishLists } from './upkeep.ts';

export function mediaObserver(_context: Context): EditObserver {
  return {
    wants: (wiki) => wiki.media,
    async observe({ wiki, title, before = '', after }) {
      const links = mediaIn(after);
      const known = links.size > 0 ? mediaIn(before) : links;
      const added = [...links].filter(([name, { url }]) => known.get(name)?.url !== url).map(([, link]) => link);
      await takePosted(wiki, title, added, Priority.normal);
    },
  };
}

async function listFailure(context: Context, { data }: Job<MediaData>, reason: string): Promise<undefined> {
  await listAs(context, data, { list: data.listed === 'preserved' ? 'preserved' : 'failed', reason });
}

/** The downloads and uploads, without the watching of wikis. */
export function downloadsFeature(context: Context, ytDlp: YtDlp = new YtDlp(context.config.media)): Feature {
  const downloader = new Downloader(context, ytDlp);
  const fetcher = new Fetcher(context, downloader);
  const fetching: Handler<MediaData, MediaStep> = (job) => fetcher.fetch(job);
  const uploading: Handler<MediaData, MediaStep> = (job) => upload(context, job);
  return {
    workers: [
      defineWorker(
        mediaKind,
        {
          fetch: fetching,
          'fetch-long': fetching,
          expand: (job) => expand(context, downloader, job),
          recheck: (job) => recheck(context, downloader, job),
          upload: uploading,
          'upload-long': uploading,
          verify: uploading,
        },
        { onFailed: (job, reason) => listFailure(context, job, reason) },
      ),
    ],
    // The steps keep to the rate, since only they know which requests they make.
    queues: SERVICE_QUEUES.map((name) => ({ name, pool: 'media', interval: 0 })),
    tasks: context.runtime.canDownload ? [machineTask(context, ytDlp)] : [],
    concurrency: { media: 3, 'media-long': 1 },
    close: () => publishLists(context),
  };
}

export function mediaFeature(context: Context, ytDlp: YtDlp = new YtDlp(context.config.media)): Feature {
  const { wikis, media } = context.config;
  const watched = wikis.filter((wiki) => wiki.media).map(({ id }) => context.wikis.get(id));
  return combine([
    downloadsFeature(context, ytDlp),
    {
      workers: sweepWorkers(context),
      tasks: [
        ...watched.flatMap((wiki) => [pollTask(wiki, 'comments'), pollTask(wiki, 'discussions')]),
        ...(context.runtime.canDownload && watched.some(({ config }) => config.mode !== 'preview')
          ? [greetingTask(context)]
          : []),
        hourlyTask(context),
      ],
      probes: [
        ...(watched.length > 0 && context.runtime.canDownload ? [() => probeDownloads(context, ytDlp)] : []),
        ...(media.upload !== 'never' && context.runtime.canDownload ? [() => probeUploads(context)] : []),
      ],
    },
  ]);
}
