import { join } from 'node:path';
import { identify } from '../../lib/web/work/cited-work.ts';
import { observe } from '../../lib/web/work/observation.ts';
import { filesIn, isHeldOut, share } from './corpus.ts';
import { captures as tuned } from './independent/captures-first.ts';
import { captures as heldOut } from './independent/captures-second.ts';

/** How often a capture is taken for the cited work when it is that, and when it is not. */

type Capture = (typeof tuned)[number];

async function isTaken({ url, finalUrl, capturedAt, citation, body, headers }: Capture) {
  const [link, time] = [url.replace(/#.*/, ''), Date.parse(capturedAt)];
  const type = { 'content-type': 'text/html', ...headers };
  const page = { url: finalUrl ?? link, status: 200, headers: type, bytes: Buffer.from(body), truncated: false };
  const [date, accessDate] = [citation.date, citation.accessDate].map((day) => (day ? Date.parse(day) : undefined));
  return identify((await observe(link, page, time)).observation, { url, title: citation.title, date, accessDate }, time)
    .isWork;
}

/** Each real page is cited with its title if that is labelled, with none, and with one that has nothing to do with it. */
function cited({ url, title, body }: { url: string; title?: string; body: Buffer }): Capture[] {
  const capture = { kind: 'real', isWork: true, url: URL.parse(url)?.href ?? 'http://a.example/p/4711', body };
  const titles = [...(title ? [title] : []), undefined, 'Zebra crossing dispute settled'];
  return titles.map((each) => ({ ...capture, capturedAt: '2026-12-01', citation: { title: each } }));
}

const pages = filesIn(join(process.argv[2]!, 'pages'), 'expected.jsonl');
const sets = {
  'Real pages, held out': pages.filter(isHeldOut).flatMap(cited),
  'Independent captures, held out': heldOut,
  'Real pages, tuned on': pages.filter((row) => !isHeldOut(row)).flatMap(cited),
  'Independent captures, tuned on': tuned,
};
const table: Record<string, object> = {};
for (const [name, captures] of Object.entries(sets)) {
  const taken = await Promise.all(captures.map(isTaken));
  const count = (isWork: boolean) => {
    const all = taken.filter((_, at) => captures[at]!.isWork === isWork);
    return all.length ? share(all.filter(Boolean).length, all.length) : '';
  };
  table[name] = { 'the work, taken': count(true), 'not the work, taken': count(false) };
  for (const [at, { kind, url, isWork }] of captures.entries())
    if (taken[at] !== isWork) console.log(`${name}: ${kind} ${url} was ${isWork ? 'refused' : 'taken'}`);
}
console.table(table);
