import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/temp.ts';

/** The rows of a list, each with the bytes of its file. */
export function filesIn(folder: string, list: string) {
  return readFileSync(join(folder, list), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((row) => ({ ...row, body: readFileSync(join(folder, row.file)) }));
}

export function crawlIn(corpus: string) {
  const folder = tempFolder();
  execFileSync('tar', ['xf', join(corpus, 'crawl/pages.tar.xz'), '-C', folder]);
  return filesIn(folder, 'index.jsonl');
}

/** A third of the files are never looked at while the rules are written. */
export const isHeldOut = ({ file }: { file: string }) => hash('sha1', file, 'buffer')[0]! % 3 === 0;

export const share = (hits: number, all: number) => `${hits} of ${all} (${((100 * hits) / all).toFixed(1)}%)`;
