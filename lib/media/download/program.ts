import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { DownloadError } from './errors.ts';

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface ProgramOptions {
  cwd?: string;
  /** Kills the program and its children. The run then fails with the signal's reason. */
  signal: AbortSignal;
}

export type RunProgram = (program: string, args: string[], options: ProgramOptions) => Promise<Finished>;

/** What Python, ffmpeg and a proxy need. Nothing else is passed on, so none of our secrets is. */
const PASSED_ON =
  /^(PATH|PATHEXT|HOME|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|TE?MP|TMPDIR|LANG|LC_\w+|XDG_(CACHE|CONFIG)_HOME|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY)$/i;

/** A video's description with all its captions takes a megabyte or two. */
const MAX_STDOUT = 32 * 1024 * 1024;
const KEPT_STDERR = 64 * 1024;

export const runProgram: RunProgram = async (program, args, { cwd, signal }) => {
  signal.throwIfAborted();
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  // In a group of its own, ffmpeg dies with it, and a first Ctrl+C lets it finish.
  const detached = process.platform !== 'win32';
  const path = basename(program) === program ? program : resolve(program);
  const child = spawn(path, args, { cwd, env, detached, stdio: ['ignore', 'pipe', 'pipe'] });
  const kill = (): void => {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  };
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (output.stdout.length < MAX_STDOUT) output.stdout += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    output.stderr = (output.stderr + text).slice(-KEPT_STDERR);
  });
  signal.addEventListener('abort', kill);
  process.on('exit', kill);
  try {
    const [status] = await once(child, 'close');
    signal.throwIfAborted();
    return { status, ...output };
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'EACCES') throw error;
    throw new DownloadError('broken', `${program} is not installed, or cannot be run`);
  } finally {
    signal.removeEventListener('abort', kill);
    process.off('exit', kill);
  }
};
