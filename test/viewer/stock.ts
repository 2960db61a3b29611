import { ITEM, itemJobId } from '../../lib/capture/kinds.ts';
import { recordHeartbeat } from '../../lib/capture/pipelines.ts';
import { addItem, storeScript } from '../../lib/capture/requests.ts';
import { storedFile } from '../../lib/capture/results.ts';
import { checkKey } from '../../lib/citations/check-record.ts';
import { diffOf } from '../../lib/citations/drafts.ts';
import { keepPreview } from '../../lib/citations/on-demand/previews.ts';
import { pageJobId } from '../../lib/citations/page-job.ts';
import { changeLinks } from '../../lib/citations/page-links.ts';
import { recordEdit } from '../../lib/citations/safety/edit-records.ts';
import type { Context } from '../../lib/context.ts';
import { putEntry } from '../../lib/media/lists.ts';
import { newRun, saveRun } from '../../lib/sites/runs.ts';

export const WIKIS = [
  { id: 'test', url: 'https://wiki.example.org/w/api.php', mode: 'edit', username: 'LinkBot@test' },
  { id: 'draft', url: 'https://draft.example.org/wiki/Main_Page' },
];
export const HOSTILE = `"'><script>alert(1)</script><img src=x onerror=alert(2)>&amp;`;
export const ITEM_ID = '0b1e4c52-7a1d-4c59-9d0e-3f6a8b2c1d44';
export const JPEG = Buffer.from([0xff, 0xd8, 0xff, 0xd9]);

export const urlOf = (number: number, hosts = 5000) => `https://www.news${number % hosts}.example.org/story/${number}`;

/** A link as the pipeline leaves it after its first check. Five links share a page. */
export async function stockLink(context: Context, number: number, url = urlOf(number), title?: string) {
  const pageId = Math.floor(number / 5);
  const page = { wiki: 'test', pageId, page: title ?? `Harbour ${pageId}` };
  const verdict = number % 7 === 0 ? 'dead' : 'alive';
  const [reason, now] = [title ?? `It is ${verdict}`, context.clock.now()];
  const state = { is: 'waiting', until: now + 1e9 * (number % 2) } as const;
  await changeLinks(context, page, [url], () => ({ url, state, origin: 'edit' }));
  await context.table.put({ ...checkKey(url), data: { url, verdict, reason, cause: 'status', checkedAt: now } });
  const source = { job: pageJobId(page), kind: 'page', step: 'check', wiki: page.wiki, page: page.page };
  await context.events.record(source, url, [{ name: verdict, reason, url, details: { evidence: [reason] } }]);
}

/** One saved edit, one preview, one media item, one site run and one problem host, with `text` wherever strangers write. */
export async function stockLists(context: Context, number: number, text: string) {
  const { table, blobs, clock } = context;
  const [url, at] = [urlOf(number), clock.now()];
  const page = { pageId: number, page: text };
  const archive = `https://web.archive.org/web/20270101000000/${url}`;
  const changes = [
    {
      url,
      actions: ['archived' as const],
      place: [0, 1] as [number, number],
      traces: [{ param: 'archive-url', value: archive + text }],
    },
  ];
  await recordEdit(table, { wiki: 'test', ...page, revisionId: number + 1, at, summary: text, changes });
  const line = (more: string) =>
    `${'Some prose of the article. '.repeat(60)}${text}<ref>{{cite web |url=${url}${more}}}</ref>`;
  const diff = diffOf(text, line(''), line(` |archive-url=${archive}`));
  await keepPreview(
    context,
    { wiki: 'draft', ...page },
    { wiki: 'draft', page: text, summary: text, diff, provisional: [{ url, reason: text }] },
  );
  const video = { site: 'vimeo', kind: 'video', id: String(number), url: `https://vimeo.com/${number}` } as const;
  await putEntry(table, { ...video, item: `vimeo-${number}`, list: 'preserved', reason: text, title: text, at });
  const report = `reports/blog/${number}.md`;
  const run = newRun(`blog/${number}`, {
    source: number % 2 ? '/home/operator/blog' : 'https://blog.example.org/sitemap.xml',
    scheduled: false,
    startedAt: at,
  });
  await saveRun(table, { ...run, finishedAt: at, total: 3, succeeded: 3, ending: text, report });
  await blobs.put(report, `# Archiving ${run.source}\n${text}`);
  await context.hosts.learn(url, 'blocks-us', text);
}

/** A finished browser capture with all its files, and one that waits. */
export async function stockItem(context: Context, text: string, picture: Buffer = JPEG) {
  const { table, blobs, jobs, clock } = context;
  const url = 'https://app.example.org/atlas';
  const script = await storeScript(context, Buffer.from(`//! mnbot v1\n// ${text}`));
  const request = { url, queuedBy: 'alice', explanation: text, userAgent: 'default', nice: 0, script } as const;
  await addItem(context, request, ITEM_ID);
  await addItem(context, { ...request, url: `${url}/2` });
  const response = { _type: 'Response', status: [200, 'OK'], mimetype: 'text/javascript', length: 1200 };
  const findings = {
    status: 200,
    finalUrl: `${url}/`,
    title: text,
    outlinks: ['https://example.org/a', 'javascript:alert(3)', `https://example.org/${text}`],
    requisites: [
      {
        _type: 'Requisite',
        id: '1',
        chain: [{ request: { category: 'Script', url: `${url}.js`, method: 'GET' }, response }],
      },
    ],
    scriptResult: { status: 'success', remoteObject: { value: text }, exceptionDetails: null },
  };
  const files = { warc: text, wacz: 'PK', screenshot: picture, thumbnail: picture, result: JSON.stringify(findings) };
  const kinds = Object.keys(files) as (keyof typeof files)[];
  for (const kind of kinds) await blobs.put(storedFile(ITEM_ID, 0, kind).key, files[kind]);
  const attempts = [{ pipeline: 'attic', at: clock.now(), version: '1', status: 200, files: kinds }];
  await jobs.forceTransition(ITEM, itemJobId(ITEM_ID), ({ data }) => ({
    end: 'done',
    data: { ...data, attempts, ending: { at: clock.now() }, settled: true },
    events: [{ name: 'captured', reason: 'Captured by attic' }],
  }));
  await recordHeartbeat(table, { name: 'attic', region: 'Europe' }, { owner: 'a', at: clock.now() });
}

/** An address for each page, given that link 0 and the item are stocked. */
export const TOUR = [
  '/',
  '/log',
  '/log?outcome=reverted',
  '/log/day',
  '/stats?days=365',
  '/search?q=harbour',
  `/search?q=${encodeURIComponent('news0.example.org/story/')}`,
  '/page?wiki=test&title=Harbour+0',
  '/host?name=news0.example.org',
  `/link?url=${encodeURIComponent(urlOf(0))}`,
  `/job?id=${encodeURIComponent(pageJobId({ wiki: 'test', pageId: 0 }))}`,
  '/pending',
  '/trial?last=500',
  '/hosts',
  '/media',
  '/sites',
  '/queue',
  '/claims',
  `/item/${ITEM_ID}`,
  '/failed',
  '/docs',
];
