// npx tsx test/bench/metadata.ts CORPUS [--misses] [--no-peer]
// CORPUS/pages holds saved pages, and their labels in expected.jsonl.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { extractMetadata, type PageMetadata } from '../../lib/web/metadata/extract.ts';
import { decodePage, type WebPage } from '../../lib/web/page.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' }, 'no-peer': { type: 'boolean' } },
});
if (!positionals[0]) throw new Error('Give the corpus folder.');
const folder = join(positionals[0], 'pages');

// That set's labels are another tool's output.
const samples = readFileSync(join(folder, 'expected.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter((label) => label.set !== 'readability')
  .map((label) => {
    const bytes = readFileSync(join(folder, label.file));
    // A loopback address, so that nothing is learnt from the request.
    const page: WebPage = { url: 'http://127.0.0.1/', status: 200, headers: {}, bytes, truncated: false };
    return { label, page };
  });

const words = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const fields = {
  title: { label: 'title', key: (value: any) => words(value).join('') },
  authors: {
    label: 'author',
    key: (value: any) =>
      words([value].flat().join(' '))
        .filter((word) => word !== 'and' && word !== 'und')
        .sort()
        .join(' '),
  },
  date: { label: 'date', key: (value: any) => value },
};

function score(name: string, results: PageMetadata[], showMisses = false) {
  const cells = Object.entries(fields).map(([field, { label, key }]) => {
    const count = { labelled: 0, right: 0, wrong: 0 };
    samples.forEach((sample, at) => {
      const expected = sample.label[label];
      const found = results[at]![field as keyof PageMetadata];
      if (!expected) return;
      count.labelled++;
      const right = found && key(found) === key(expected);
      if (found) count[right ? 'right' : 'wrong']++;
      if (showMisses && !right && (found || !name.includes('certain'))) {
        console.log(`${name}, ${field}, ${sample.label.file}: ${found ?? '(none)'} ≠ ${expected}`);
      }
    });
    const share = (part: number) => `${((100 * part) / count.labelled).toFixed(1)}% (${part})`;
    return [`${field} right / wrong of ${count.labelled}`, `${share(count.right)} / ${share(count.wrong)}`];
  });
  return Object.fromEntries(cells);
}

async function timed<Result>(read: (page: WebPage) => Promise<Result>) {
  const before = process.cpuUsage();
  const start = performance.now();
  const results: Result[] = [];
  // A page's document is kept with its bytes, so each pass gets a view of its own.
  for (const { page } of samples) results.push(await read({ ...page, bytes: page.bytes.subarray() }));
  const { user, system } = process.cpuUsage(before);
  const each = (total: number) => (total / samples.length).toFixed(1);
  return { results, time: `${each(performance.now() - start)} (${each((user + system) / 1000)})` };
}

async function defuddle() {
  const { parseHTML } = await import('linkedom');
  const { Defuddle } = await import('defuddle/node');
  return async (page: WebPage): Promise<PageMetadata> => {
    const { document } = parseHTML(decodePage(page));
    const { title, author, published } = await Defuddle(document as any, page.url, { useAsync: false });
    const time = Date.parse(`${published} UTC`) || Date.parse(published);
    const date =
      /^\d{4}-\d\d-\d\d/.exec(published)?.[0] ?? (time ? new Date(time).toISOString().slice(0, 10) : undefined);
    return { title: title || undefined, authors: author ? [author] : undefined, date };
  };
}

const TIME = 'ms a page (CPU)';
const read = (page: WebPage) => extractMetadata(page, Date.now());
const first = await timed(read);
const { results, time } = await timed(read);
const table: Record<string, object> = {
  likely: {
    ...score(
      'likely',
      results.map((result) => result.likely),
      flags.misses,
    ),
    [TIME]: time,
  },
  certain: score(
    'certain',
    results.map((result) => result.certain),
    flags.misses,
  ),
  'first pass': { [TIME]: first.time },
};
if (!flags['no-peer']) {
  const peer = await timed(await defuddle());
  table.Defuddle = { ...score('Defuddle', peer.results), [TIME]: peer.time };
}
console.table(table);
