import bytes from 'bytes';
import { html } from 'hono/html';
import type { Requisite } from '../../capture/browser/types.ts';
import {
  type CaptureFindings,
  type CaptureItem,
  filesOf,
  itemJson,
  lastStored,
  readFindings,
  readItem,
  readScript,
  resultId,
  resultsJson,
  screenshotFile,
  statusOfItem,
  uploadOf,
} from '../../capture/items.ts';
import { oneLine, plural, shorten } from '../../core/text.ts';
import type { StatusView } from '../../jobs/status.ts';
import { type Download, MAX_LAMBDA_BODY, sendFile, sendText } from '../files.ts';
import { type Html, notFound, type ViewerPage, type ViewerRequest } from '../page.ts';
import {
  badge,
  type Content,
  card,
  empty,
  facts,
  heading,
  historyLink,
  notices,
  outside,
  table,
  time,
} from '../parts.ts';

const SHOWN = 200;
const MAX_SCRIPT_TEXT = 50_000;
const DOWNLOADS = { warc: 'WARC', wacz: 'WACZ', result: 'Result as JSON' } as const;

async function itemOf({ context, params }: ViewerRequest): Promise<CaptureItem> {
  return (await readItem(context.table, params.id ?? '')) ?? notFound('There is no such item.');
}

function itemFacts(
  item: CaptureItem,
  { state, note }: StatusView,
  findings: CaptureFindings | undefined,
  uploaded: string | undefined,
): Html {
  return facts([
    // What an incomplete capture lacks is shown above, as a notice.
    ['Status', [badge(state), ' ', state !== 'done' && note]],
    ['Address', historyLink(item.url)],
    ['Ended at', findings && findings.finalUrl !== item.url && outside(findings.finalUrl)],
    ['HTTP status', findings?.status],
    ['Explanation', item.explanation],
    ['Queued', [time(item.queuedAt), ` by ${item.queuedBy}`]],
    ['Finished', item.finishedAt !== undefined && time(item.finishedAt)],
    ['User agent', item.userAgent],
    ['Nice', item.nice || undefined],
    ['Pinned to', item.pipeline],
    ['Stash', item.stash],
    ['Found on', item.parent && html`<a href="/item/${item.parent}">${item.parent}</a>`],
    ['On archive.org', uploaded && outside(uploaded)],
    ['Id', item.id],
  ]);
}

function requisiteRows({ chain }: Requisite): Content[][] {
  return chain.map(({ request, response }) => [
    html`<span class="url">${shorten(request.url, 200)}</span>`,
    request.category,
    response && 'status' in response ? response.status[0] : (response?.text ?? 'no answer'),
    response && 'length' in response ? (bytes(response.length) ?? '') : '',
  ]);
}

function findingCards(id: string, { outlinks, requisites, scriptResult }: CaptureFindings): Content {
  const list = (name: string, length: number, body: Html): Html =>
    card(
      plural(length, name),
      length > 0 &&
        html`<details><summary>Show ${length > SHOWN ? `the first ${SHOWN}` : 'the list'}</summary>${body}</details>`,
      html`<a href="/item/${id}/${name}s">As plain text</a>`,
    );
  const links = outlinks.slice(0, SHOWN).map((url) => html`<li>${outside(url, shorten(url, 200))}</li>`);
  return [
    scriptResult &&
      card(
        'Script result',
        html`<pre class="script">${shorten(JSON.stringify(scriptResult, null, 2), MAX_SCRIPT_TEXT)}</pre>`,
        badge(scriptResult.status),
      ),
    list('outlink', outlinks.length, html`<ul class="evidence">${links}</ul>`),
    list(
      'requisite',
      requisites.length,
      table(['Address', 'Kind', 'Status', 'Size#'], requisites.slice(0, SHOWN).flatMap(requisiteRows)),
    ),
  ];
}

function historyCard({ history }: StatusView): Content {
  const rows = history.map(({ at, text }) => [time(at), html`<span class="url">${text}</span>`]);
  return rows.length > 0 && card('Tries', table(['When', 'What happened'], rows));
}

function picturesOf(item: CaptureItem): Html {
  const { thumbnail, scriptScreenshot } = filesOf(item);
  if (!thumbnail)
    return empty(
      'No screenshot',
      item.finishedAt
        ? 'Only a page that loads without an error is pictured.'
        : 'It appears once a pipeline has loaded the page.',
    );
  const folder = (type: string): string => `/screenshot/${resultId(item.id, lastStored(item), type)}`;
  return html`<a href="${folder('screenshot')}/full.jpg"><img class="shot" src="${folder('screenshot')}/thumb.jpg" alt="The page as it was captured"></a>
${scriptScreenshot && html`<p><a href="${folder('cjs_screenshot')}/full.jpg">After the script ran</a></p>`}`;
}

/** mnbot's results hold pictures in base64. Where they would not fit in a Lambda's answer, the lists go too. */
async function resultsOf({ context, sign }: ViewerRequest, item: CaptureItem): Promise<object> {
  const results = await resultsJson(context.blobs, item);
  if (!sign || Buffer.byteLength(JSON.stringify(results)) <= MAX_LAMBDA_BODY) return { results };
  const small = (all: (typeof results)[string]): unknown =>
    all.map((result) => (JSON.stringify(result).length > 200_000 ? result.with(3, null) : result));
  return {
    results: Object.fromEntries(Object.entries(results).map(([attempt, all]) => [attempt, small(all)])),
    abridged: true,
  };
}

export const itemPage: ViewerPage = {
  path: '/item/:id',
  section: '/queue',
  async open(visit) {
    const { table: store, blobs } = visit.context;
    const item = await itemOf(visit);
    const [status, files] = [statusOfItem(item, visit.now), filesOf(item)];
    const [findings, script, uploaded] = await Promise.all([
      readFindings(blobs, item),
      readScript(store, item),
      uploadOf(store, item.id),
    ]);
    const downloads = await Promise.all(
      (Object.keys(DOWNLOADS) as (keyof typeof DOWNLOADS)[]).map(async (kind) => {
        const size = files[kind] && (await blobs.size(files[kind].key));
        return (
          size !== undefined &&
          html`<a class="button" href="/item/${item.id}/download/${kind}">${DOWNLOADS[kind]} <small>${bytes(size)}</small></a>`
        );
      }),
    );
    const pictures =
      files.result && !findings
        ? empty('The files are gone', 'They have been purged from the store.')
        : picturesOf(item);
    const title = shorten(findings?.title || item.url, 200);
    return {
      title,
      json: async () => ({ item: itemJson(item, script), ...(await resultsOf(visit, item)) }),
      body: () => html`${heading(html`<bdi>${title}</bdi>`)}${notices([item.attempts.at(-1)?.warning ?? []].flat())}<div class="tools">${downloads}</div>
<div class="pair">${card('Capture', itemFacts(item, status, findings, uploaded))}${card('Screenshot', pictures)}</div>
${script && card('Custom JavaScript', html`<pre class="script">${shorten(script, MAX_SCRIPT_TEXT)}</pre>`)}
${findings && findingCards(item.id, findings)}${historyCard(status)}`,
    };
  },
};

function urlList(name: string, urlsOf: (findings: CaptureFindings) => string[]): Download {
  return {
    path: `/item/:id/${name}`,
    async send(visit) {
      const findings = await readFindings(visit.context.blobs, await itemOf(visit));
      // The last line tells a script that the list is whole.
      return sendText([...new Set(findings ? urlsOf(findings).map(oneLine) : []), 'EOF'].join('\n'));
    },
  };
}

export const itemDownloads: Download[] = [
  urlList('outlinks', ({ outlinks }) => outlinks),
  urlList('requisites', ({ requisites }) => requisites.flatMap(({ chain }) => chain.map(({ request }) => request.url))),
  {
    path: '/item/:id/download/:kind',
    async send(visit) {
      const file = Object.values(filesOf(await itemOf(visit))).find(({ kind }) => kind === visit.params.kind);
      return file ? sendFile(visit, { ...file, type: file.contentType }) : notFound('The item has no such file.');
    },
  },
  ...(['full', 'thumb'] as const).map(
    (size): Download => ({
      path: `/screenshot/:result/${size}.jpg`,
      send(visit) {
        const { key } = screenshotFile(visit.params.result ?? '', size) ?? notFound('There is no such screenshot.');
        return sendFile(visit, { key, type: 'image/jpeg' });
      },
    }),
  ),
];
