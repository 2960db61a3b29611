import { hash, randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { exportTo } from '../../lib/app/backup/export.ts';
import { CHECKSUMS, MANIFEST, ROWS, UPDATE } from '../../lib/app/backup/folder.ts';
import { importFrom } from '../../lib/app/backup/import.ts';
import { recordAddress } from '../../lib/app/wiki-addresses.ts';
import { writeWacz } from '../../lib/capture/warc/wacz.ts';
import { WarcWriter } from '../../lib/capture/warc/writer.ts';
import { storeCopy } from '../../lib/media/copies.ts';
import { factsSchema } from '../../lib/media/download/info.ts';
import { recognise } from '../../lib/media/links/recognise.ts';
import { fakeBrowser, SITE, world } from '../capture/support.ts';
import { testContext } from '../support/context.ts';
import { tempFolder } from '../support/temp.ts';

type Context = ReturnType<typeof testContext>;

const change = (edit: (bytes: Buffer) => Uint8Array | string) => (path: string) =>
  writeFileSync(path, edit(readFileSync(path)));

const DAMAGE = {
  cut: change((bytes) => bytes.subarray(0, bytes.length / 2)),
  emptied: change(() => ''),
  blanked: change((bytes) => bytes.fill(0, bytes.length >> 2, bytes.length >> 1)),
  removed: (path: string) => rmSync(path),
};
const ENDINGS = ['.warc.gz', '.wacz', '-result.json', '.mp4', 'manifest.json', '1.jsonl'];
const CASES = ENDINGS.flatMap((ending) => Object.entries(DAMAGE).map(([how, harm]) => ({ ending, how, harm })));

function filesIn(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length), hash('md5', readFileSync(path))]));
}

const filesFolder = ({ config }: Context) => join(config.dataDir, 'files');
const stored = (context: Context) => filesIn(filesFolder(context));
const pathIn = (folder: string, ending: string) =>
  folder + Object.keys(filesIn(folder)).find((path) => path.endsWith(ending));

/** A store with a capture, a video and a log, and its export. The first release wrote no checksums. */
async function exported(hasChecksums: boolean) {
  const { context: source, queue, work } = world();
  const scratch = tempFolder();
  const warc = new WarcWriter(join(scratch, 'a.warc.gz'), source.clock, { software: randomBytes(999).toString('hex') });
  await warc.finish();
  const files = { warc: warc.path, wacz: join(scratch, 'a.wacz') };
  await writeWacz(files.wacz, warc, { url: SITE, title: 'A', time: 0 });
  await queue('/a');
  await work(fakeBrowser(() => ({ files })));
  writeFileSync(join(scratch, '1.mp4'), randomBytes(500));
  const facts = factsSchema.parse({ id: '1' });
  await storeCopy(source, recognise('vimeo.com/1')!, facts, scratch, { main: '1.mp4', extras: [] });
  await source.blobs.put('logs/1.jsonl', '{"name":"added"}\n');
  const folder = join(tempFolder(), 'backup');
  await exportTo(source, folder);
  if (!hasChecksums) {
    rmSync(join(folder, CHECKSUMS));
    change((bytes) => JSON.stringify({ ...JSON.parse(String(bytes)), sha256: undefined }))(join(folder, MANIFEST));
  }
  return { source, folder, sound: stored(source) };
}

async function restored(folder: string) {
  const target = testContext();
  await importFrom(target, folder);
  return stored(target);
}

describe.each([true, false])('an export with checksums: %s', (hasChecksums) => {
  it('is imported whole', async () => {
    const { folder, sound } = await exported(hasChecksums);
    expect([await restored(folder), Object.keys(sound).length]).toEqual([sound, 7]);
  });

  it.each(CASES)('is refused with its $ending $how, and mended by the next export', async ({ ending, harm }) => {
    const { source, folder, sound } = await exported(hasChecksums);
    harm(pathIn(join(folder, 'files'), ending));
    const { put } = source.table;
    source.table.put = () => expect.unreachable();
    await expect(importFrom(source, folder, { overwrite: true })).rejects.toThrow('is damaged');
    expect(stored(source)).toEqual(sound);
    source.table.put = put;
    expect((await exportTo(source, folder)).problems).toEqual([]);
    expect(await restored(folder)).toEqual(sound);
  });

  it.each(CASES)("keeps its $ending when the store's is $how", async ({ ending, how, harm }) => {
    const { source, folder, sound } = await exported(hasChecksums);
    harm(pathIn(filesFolder(source), ending));
    const { problems } = await exportTo(source, folder);
    if (how === 'cut') expect(problems).toEqual([expect.stringContaining(`${ending} is cut short`)]);
    expect(await restored(folder)).toEqual(sound);
    await importFrom(source, folder, { overwrite: true });
    expect(stored(source)).toEqual(sound);
  });

  it('gives up its sound files to a salvage', async () => {
    const { folder, sound } = await exported(hasChecksums);
    DAMAGE.cut(pathIn(folder, '.warc.gz'));
    const target = testContext();
    expect((await importFrom(target, folder, { salvage: true }))?.problems[0]).toContain('.warc.gz is cut short');
    expect(stored(target)).toEqual(Object.fromEntries(Object.entries(sound).filter(([key]) => !key.endsWith('.gz'))));
  });
});

it.each([
  [ROWS, change((bytes) => gzipSync(String(gunzipSync(bytes)).replace('ada', 'bob')))],
  [CHECKSUMS, DAMAGE.cut],
  [CHECKSUMS, DAMAGE.removed],
  ['files/logs/1.jsonl', change(() => '{"name":"saved"}\n')],
])('refuses an export whose %s was altered', async (name, harm) => {
  const { folder } = await exported(true);
  harm(join(folder, name));
  await expect(restored(folder)).rejects.toThrow(`damaged: ${name}`);
});

it.each(ENDINGS)('names a %s that was cut before its first export, at every export', async (ending) => {
  const { source } = await exported(true);
  const path = pathIn(filesFolder(source), ending);
  DAMAGE.cut(path);
  const folder = tempFolder();
  const problems = [expect.stringContaining(`${path} is cut short`)];
  expect([await exportTo(source, folder), await exportTo(source, folder)]).toMatchObject([{ problems }, { problems }]);
});

it('does not replace a sound file with one that was damaged before it was exported', async () => {
  const { source, folder, sound } = await exported(true);
  const target = testContext();
  await importFrom(target, folder);
  for (const ending of ENDINGS) DAMAGE.cut(pathIn(filesFolder(source), ending));
  const later = tempFolder();
  await exportTo(source, later);
  await importFrom(target, later, { overwrite: true });
  expect(stored(target)).toEqual(sound);
});

it('leaves the earlier export as it was when a later one fails after its first files', async () => {
  const { source, folder } = await exported(true);
  const before = filesIn(folder);
  await source.blobs.put('logs/1.jsonl', '{"name":"saved"}\n');
  const list = source.blobs.list.bind(source.blobs);
  source.blobs.list = async function* (prefix) {
    yield* list(prefix);
    if (prefix === '') throw new Error('offline');
  };
  await expect(exportTo(source, folder)).rejects.toThrow('offline');
  expect(filesIn(folder)).toEqual(before);
});

it('reads an export that was killed while it moved its changes into place', async () => {
  const { source, folder } = await exported(true);
  const later = join(tempFolder(), 'later');
  cpSync(folder, later, { recursive: true });
  await source.blobs.put('logs/1.jsonl', '{"name":"saved"}\n');
  await exportTo(source, later);
  mkdirSync(join(folder, UPDATE, 'files/logs'), { recursive: true });
  for (const name of [MANIFEST, ROWS, 'files/logs/1.jsonl']) renameSync(join(later, name), join(folder, UPDATE, name));
  renameSync(join(later, CHECKSUMS), join(folder, CHECKSUMS));
  expect(await restored(folder)).toEqual(stored(source));
  await exportTo(source, folder);
  expect(readdirSync(folder)).not.toContain(UPDATE);
  expect(await restored(folder)).toEqual(stored(source));
});

it('refuses an export in which an id stands for another wiki', async () => {
  const [source, target, folder] = [testContext(), testContext(), tempFolder()];
  await recordAddress(source.table, { id: 'w', url: 'https://farm.example/a/api.php' });
  await recordAddress(target.table, { id: 'w', url: 'https://farm.example/b/api.php' });
  await exportTo(source, folder);
  await expect(importFrom(target, folder, { overwrite: true })).rejects.toThrow('Import it into an empty store');
});
