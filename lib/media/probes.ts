import { access, mkdir } from 'node:fs/promises';
import bytes from 'bytes';
import type { Context } from '../context.ts';
import { DAY } from '../core/time.ts';
import type { Finding } from '../jobs/feature.ts';
import { freeSpace, workRoot } from './download/workspace.ts';
import type { YtDlp } from './download/yt-dlp.ts';

export const GET_YT_DLP = 'Install it from https://github.com/yt-dlp/yt-dlp, or give its path as media.program';

/** The age at which yt-dlp itself starts to warn. */
const OLD_AFTER_DAYS = 90;

function finding(subject: string, isWell: boolean, well: string, unwell: string): Finding {
  return { subject, level: isWell ? 'ok' : 'warning', message: isWell ? well : unwell };
}

async function probePlaces(context: Context): Promise<Finding[]> {
  const { minFree, maxSize, cookies } = context.config.media;
  const folder = workRoot(context);
  await mkdir(folder, { recursive: true });
  const free = await freeSpace(folder);
  const room = `${bytes(free)} is free in ${folder}`;
  const disk = finding('media disk', free > minFree + 2 * maxSize, room, `Only ${room}, so large videos will wait`);
  const lacksCookies =
    cookies &&
    (await access(cookies).then(
      () => false,
      () => true,
    ));
  const message = `${cookies} cannot be read. Fix media.cookies`;
  return lacksCookies ? [disk, { subject: 'media cookies', level: 'failure', message }] : [disk];
}

/** yt-dlp is asked what it finds, since only that counts. */
export async function probeDownloads(context: Context, ytDlp: YtDlp): Promise<Finding[]> {
  const version = await ytDlp.version();
  if (!version) {
    return [
      { subject: 'yt-dlp', level: 'failure', message: `${context.config.media.program} cannot be run. ${GET_YT_DLP}` },
    ];
  }
  const days = Math.floor((context.clock.now() - Date.parse(version.slice(0, 10).replaceAll('.', '-'))) / DAY);
  const report = await ytDlp.selfReport();
  const ffmpeg = /exe versions:.*\b(ffmpeg [^\s,]+)/.exec(report)?.[1];
  const runtimes = /JS runtimes: (.*)/.exec(report)?.[1]?.split(', ') ?? [];
  const runtime = runtimes.find((name) => !/^none|unsupported|unknown/.test(name));
  return [
    finding(
      'yt-dlp',
      days <= OLD_AFTER_DAYS,
      `Version ${version}`,
      `Version ${version} is ${days} days old, and sites change. Update it: "yt-dlp -U", or as it was installed`,
    ),
    finding(
      'ffmpeg',
      Boolean(ffmpeg),
      `${ffmpeg}`,
      'yt-dlp finds none, so videos come in low quality or not at all. Install ffmpeg',
    ),
    finding(
      'JavaScript runtime',
      Boolean(runtime),
      `yt-dlp uses ${runtime}`,
      'yt-dlp finds none that it supports, and YouTube needs one. Install Deno, or run Citekeeper on Node 22 or later',
    ),
    finding(
      'curl_cffi',
      /Optional libraries:.*curl_cffi/.test(report),
      'yt-dlp can pass for a browser',
      'yt-dlp lacks it, and Vimeo and Dailymotion often need it. Use an official build, or install "yt-dlp[default,curl-cffi]"',
    ),
    ...(await probePlaces(context)),
  ];
}
