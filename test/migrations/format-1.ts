import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { tempFolder } from '../support/temp.ts';

/** What `write-format-1.ts` wrote. */
export const stored = JSON.parse(gunzipSync(readFileSync(new URL('format-1.json.gz', import.meta.url))).toString());

export const fileOf = (name: string) => Buffer.from(stored.files[name], 'base64');

/** A folder with the released code's `data` and `export`. */
export function unpack() {
  const folder = tempFolder();
  for (const name of Object.keys(stored.files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), fileOf(name));
  }
  return folder;
}

export const storedRows = (): any[] =>
  gunzipSync(fileOf('export/rows.jsonl.gz'))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
