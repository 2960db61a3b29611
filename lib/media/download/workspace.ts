import { mkdir, mkdtemp, readdir, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import bytes from 'bytes';
import type { Context } from '../../context.ts';
import { codeOf } from '../../core/errors.ts';
import { ownerIsGone } from '../../jobs/owner.ts';
import { DownloadError } from './errors.ts';

export function workRoot({ config }: Pick<Context, 'config'>): string {
  return join(config.dataDir, 'downloads');
}

/** A folder that lasts as long as the work. Its name tells which process made it. */
export async function inWorkspace<Result>(
  context: Context,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  let folder: string | undefined;
  try {
    await mkdir(workRoot(context), { recursive: true });
    folder = await mkdtemp(join(workRoot(context), `${Buffer.from(context.owner).toString('hex')}-`));
    return await work(folder);
  } catch (error) {
    throw codeOf(error) === 'ENOSPC' ? new DownloadError('disk-full', 'No space is left') : error;
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}

/** Removes what the killed processes of this machine left behind. */
export async function removeAbandoned(context: Context): Promise<void> {
  for (const name of await readdir(workRoot(context)).catch(() => [])) {
    const owner = Buffer.from(name.split('-')[0] ?? '', 'hex').toString();
    if (ownerIsGone(owner)) await rm(join(workRoot(context), name), { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function freeSpace(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

export async function requireRoom(folder: string, needed: number): Promise<void> {
  const free = await freeSpace(folder);
  if (free < needed) throw new DownloadError('disk-full', `${bytes(free)} is free, and ${bytes(needed)} is needed`);
}

export async function sizesIn(folder: string): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  for (const name of await readdir(folder)) {
    // yt-dlp renames its files as it goes.
    const info = await stat(join(folder, name)).catch(() => undefined);
    if (info?.isFile()) sizes.set(name, info.size);
  }
  return sizes;
}
