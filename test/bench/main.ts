import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

// npm run bench -- [NAME…] [--corpus FOLDER]. The longest, `viewer`, `month` and `whole-wiki`, run only when named.

/** Each benchmark, and whether it measures on a corpus of real articles or pages. */
const BENCHMARKS: Record<string, boolean> = {
  scan: true,
  audit: true,
  rescue: true,
  'local-wikis': true,
  'repair-archives': true,
  verdicts: true,
  'cited-work': true,
  moves: true,
  wayback: true,
  metadata: true,
  'media-links': true,
  site: true,
  check: false,
  pipeline: false,
  feed: false,
  commands: false,
  backlog: false,
  waiting: false,
  archives: false,
  'dead-folders': false,
  cost: false,
  'bundle-load': false,
  media: false,
  browser: false,
};

const { values, positionals } = parseArgs({ options: { corpus: { type: 'string' } }, allowPositionals: true });
const env = { ...process.env, PATH: [resolve('.tools/bin'), process.env.PATH].join(delimiter) };
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)) {
  console.log(`\n== ${name}`);
  if (BENCHMARKS[name] && !values.corpus) {
    console.log('Not run: it needs --corpus FOLDER. See docs/performance.md.');
    continue;
  }
  const args = ['--import', 'tsx', join('test/bench', `${name}.ts`), ...(BENCHMARKS[name] ? [values.corpus!] : [])];
  if (spawnSync(process.execPath, args, { stdio: 'inherit', env }).status !== 0) process.exitCode = 1;
}
