import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { wayback } from '../../lib/archives/providers/wayback.ts';
import { fromTimestamp } from '../../lib/core/archive-urls.ts';
import { messageOf } from '../../lib/core/errors.ts';
import { interactive, testContext } from '../support/context.ts';
import { serve } from '../support/serve.ts';

/** The archive client on replies that were recorded from the real Wayback Machine, played back from loopback. */

const EXPECTED: Record<string, RegExp> = {
  get_memento: /^the work/,
  get_memento_follows_historical_redirects: /^not the work/,
  get_memento_raises_blocked_error: /^none: .*excludes/,
  get_memento_raises_no_memento_error: /^none: .*has no capture/,
  get_memento_returns_memento_with_accurate_url: /^the work/,
  get_memento_should_fail_for_non_playbackable_mementos: /^only a pointer/,
  get_memento_with_path_based_redirects: /^not the work: .*404/,
  get_memento_with_redirects: /^the work/,
  get_memento_works_on_archived_rate_limit_responses: /^not the work: .*429/,
  search: /^[1-9]\d* rows/,
  search_multipage: /^[1-9]\d* rows/,
  search_raises_for_blocked_urls: /^0 rows/,
  search_with_filter_list: /^[1-9]\d* rows/,
};

async function read(root: string, first: URL): Promise<string> {
  const context = testContext({ wayback: { url: root } });
  const [, stamp, url] = /^\/web\/(\d{14})id_\/(.*)/.exec(first.pathname) ?? [];
  if (!stamp || !url) {
    const link = first.searchParams.get('url')!.replace(/^(?!http)/, 'http://');
    return `${(await wayback(interactive(context)).list(link, 'after', 0)).length} rows`;
  }
  return interactive(context).archives.inWayback(url, {}, async (search) => {
    const time = await search.nearest(fromTimestamp(stamp)!);
    if (!time) return time === null ? `none: ${search.none().reason}` : 'no answer';
    const { work } = (await search.read(time).catch(() => undefined)) ?? {};
    return work ? (work.isWork ? 'the work' : `not the work: ${work.reason}`) : 'only a pointer to another time';
  });
}

const folded = (address: string) => address.replace(/id_\/https?:\/\/(www\.)?/, 'id_/');

/** The index was recorded as text. We ask for JSON, so the same rows are sent as that. */
function asJson(gzipped: Buffer) {
  const rows = gunzipSync(gzipped)
    .toString()
    .split('\n')
    .map((line) => line.split(' '));
  const fields = 'urlkey timestamp original mimetype statuscode digest length'.split(' ');
  return gzipSync(JSON.stringify([fields, ...rows.filter((row) => row.length === fields.length)]));
}

const table: Record<string, object> = {};
for (const [name, expected] of Object.entries(EXPECTED)) {
  const cassette = readFileSync(join(process.argv[2]!, 'wayback', `${name}.yaml`), 'utf8');
  const { interactions } = parse(cassette, { version: '1.1' });
  const server = await serve(({ url = '' }, response) => {
    // The recorded queries of the index are not ours, so any gets the first reply.
    const recorded = interactions.find(
      ({ request }: any) => url.startsWith('/cdx/') || folded(request.uri).endsWith(folded(url)),
    );
    if (!recorded) return void response.writeHead(503).end();
    const { status, headers, body } = recorded.response;
    const kept = Object.entries<string[]>(headers).filter(
      ([key]) => !/^(transfer-encoding|content-length)$/i.test(key),
    );
    const bytes = Buffer.from(body.string);
    response
      .writeHead(status.code, Object.fromEntries(kept))
      .end(url.startsWith('/cdx/') && status.code === 200 ? asJson(bytes) : bytes);
  });
  const result = await read(server.url, new URL(interactions[0].request.uri)).catch(messageOf);
  await server.close();
  table[name] = { result: result.slice(0, 90), right: expected.test(result) };
  if (!expected.test(result)) process.exitCode = 1;
}
console.table(table);
