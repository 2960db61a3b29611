import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSurt, postToGetUrl } from 'warcio/utils';
import { ZipFile } from 'yazl';
import { isoSecond } from '../../core/time.ts';
import { VERSION } from '../../core/version.ts';
import type { WarcIndexEntry } from './writer.ts';

export interface WaczPage {
  id: string;
  url: string;
  time: number;
  title?: string;
}

// As much of a request's body as Webrecorder's own indexer keeps.
const MAX_QUERY = 4096;

/** Packs a finished WARC as WACZ 1.1.1. */
export async function writeWacz(
  path: string,
  warc: { path: string; index: WarcIndexEntry[] },
  { time, ...page }: WaczPage,
): Promise<void> {
  const name = basename(warc.path);
  const ts = isoSecond(time);
  const pages = [
    { format: 'json-pages-1.0', id: 'pages', title: 'All Pages' },
    { ...page, ts },
  ];
  const texts = {
    'indexes/index.cdxj': lines(indexLines(warc.index, name)),
    'pages/pages.jsonl': lines(pages.map((line) => JSON.stringify(line))),
  };
  const resources = await Promise.all([
    describe(`archive/${name}`, createReadStream(warc.path, { highWaterMark: 1024 * 1024 })),
    ...Object.entries(texts).map(([file, content]) => describe(file, [content])),
  ]);
  const manifest = json({
    profile: 'data-package',
    wacz_version: '1.1.1',
    software: `Citekeeper ${VERSION}`,
    title: page.title,
    created: ts,
    mainPageUrl: page.url,
    mainPageDate: ts,
    resources,
  });
  const { hash } = await describe('datapackage.json', [manifest]);
  const files = {
    ...texts,
    'datapackage.json': manifest,
    'datapackage-digest.json': json({ path: 'datapackage.json', hash }),
  };

  const zip = new ZipFile();
  // Players read single records by their offsets, which works only in a file that is stored as it is.
  const options = { compress: false, mtime: new Date(time) };
  zip.addFile(warc.path, `archive/${name}`, options);
  for (const [file, content] of Object.entries(files)) zip.addBuffer(content, file, options);
  zip.end();
  const output = createWriteStream(path);
  zip.on('error', (error) => output.destroy(error));
  await pipeline(zip.outputStream, output);
}

const lines = (all: string[]): Buffer => Buffer.from(`${all.join('\n')}\n`);
const json = (value: object): Buffer => Buffer.from(JSON.stringify(value, null, 2));

async function describe(
  path: string,
  chunks: AsyncIterable<Buffer> | Buffer[],
): Promise<{ name: string; path: string; hash: string; bytes: number }> {
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { name: basename(path), path, hash: `sha256:${hash.digest('hex')}`, bytes };
}

function indexLines(index: WarcIndexEntry[], filename: string): string[] {
  const whole = new Set(index.filter(({ status }) => status === 200).map(({ url }) => url));
  // A player that picked a part, or a "not modified", would have nothing to show.
  const playable = index.filter(({ status, url }) => !((status === 206 || status === 304) && whole.has(url)));
  return playable
    .map(({ request, time, ...entry }) => {
      const { url, ...posted } = lookupKey(entry.url, request);
      const fields = Object.entries({ ...entry, filename, ...posted }).map(([key, value]) => [key, String(value)]);
      return `${getSurt(url)} ${isoSecond(time).replace(/\D/g, '')} ${JSON.stringify(Object.fromEntries(fields))}`;
    })
    .sort();
}

/** Players look a POST up as a GET that has the body in its query. */
function lookupKey(
  url: string,
  request: WarcIndexEntry['request'],
): { url: string; method?: string; requestBody?: string } {
  if (!request || request.method === 'GET') return { url };
  const headers = new Map(request.headers.map(([name, value]) => [name.toLowerCase(), value]));
  const asGet = {
    url,
    method: request.method,
    headers,
    postData: request.body?.subarray(0, 16 * MAX_QUERY),
    requestBody: '',
  };
  postToGetUrl(asGet, MAX_QUERY);
  return { url: asGet.url.replace(/\s/g, encodeURIComponent), method: request.method, requestBody: asGet.requestBody };
}
