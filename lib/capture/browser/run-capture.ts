import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Dispatcher } from 'undici';
import { VERSION } from '../../core/version.ts';
import { HttpResponse } from '../../web/http/response.ts';
import { type Exchange, headerValues } from '../warc/exchange.ts';
import { verifyWarc } from '../warc/verify.ts';
import { writeWacz } from '../warc/wacz.ts';
import { base85, WarcWriter } from '../warc/writer.ts';
import type { Browsers } from './browsers.ts';
import { RecordingProxy } from './proxy.ts';
import { Recorder } from './recorder.ts';
import { fileRequisite } from './requisites.ts';
import { fetchSeed, type Seed, wireUrl } from './seed.ts';
import type { CaptureContext, CaptureRequest, CaptureResult, CapturerOptions } from './types.ts';
import { userAgentHeader } from './user-agents.ts';
import { type PageFindings, visit } from './visit.ts';
import { within } from './waiting.ts';

/** For the user agent of a machine that has no browser, and so can fetch only files. */
const ASSUMED_CHROME = '147.0.0.0';

/** One capture, from the first request to the finished files. The request's signal covers the time limit too. */
export async function runCapture(
  { http, clock, config }: CaptureContext,
  { maxTime, maxSize }: CapturerOptions,
  browsers: Browsers,
  { id, url, userAgent: choice, script, job, folder, signal }: CaptureRequest,
): Promise<CaptureResult> {
  const deadline = performance.now() + maxTime;
  const time = clock.now();
  const identity = await browsers.identity();
  const userAgent = userAgentHeader(choice, identity?.version ?? ASSUMED_CHROME, config.contact);
  const stem = join(folder, `citekeeper-${id.replace(/[^\w-]/g, '_')}`);
  const warc = new WarcWriter(`${stem}.warc.gz`, clock, {
    software: `Citekeeper/${VERSION}`,
    operator: config.contact,
    'http-header-user-agent': userAgent,
  });
  const browser = identity ? { executable: identity.executable, version: identity.version } : null;
  addJson(warc, 'metadata:mnbot-job-metadata', { job, version: VERSION, browser });
  const recorder = new Recorder({ guard: http.guard, clock, warc, folder, maxSize });

  async function browse({ hops }: Seed): Promise<PageFindings> {
    const proxy = new RecordingProxy({
      recorder,
      userAgent,
      prefetched: hops,
      certificate: await browsers.certificate(),
    });
    try {
      const plan = { url, userAgent, script, recorder, deadline, proxy: await proxy.listen() };
      return await browsers.lend(signal, (lent) => visit(lent, plan));
    } finally {
      proxy.close();
    }
  }

  let findings: PageFindings;
  try {
    const seed = await within(signal, fetchSeed(recorder, url, userAgent, config.network.timeout));
    findings = seed.isPage ? await browse(seed) : await within(signal, download(seed, recorder));
    await recorder.stop();
    addFindings(warc, id, wireUrl(url), findings);
  } finally {
    await recorder.stop();
    await warc.finish().finally(() => recorder.discardBodies());
  }

  const { dom: _, pictures, ...result } = findings;
  const files: CaptureResult['files'] = { warc: warc.path, wacz: `${stem}.wacz` };
  await Promise.all([
    verifyWarc(warc.path, warc.records),
    writeWacz(files.wacz, warc, { id, url: wireUrl(url), time, title: result.title }),
    ...(['screenshot', 'thumbnail', 'scriptScreenshot'] as const).map(async (name) => {
      const picture = pictures[name];
      if (!picture) return;
      files[name] = join(folder, `${name}.jpg`);
      await writeFile(files[name], picture);
    }),
  ]);
  const retryAt = retryTime(recorder.latest(wireUrl(result.finalUrl)));
  return { ...result, retryAt, files, ...(recorder.warnings.size > 0 && { warnings: [...recorder.warnings] }) };
}

async function download({ hops, final }: Seed, recorder: Recorder): Promise<PageFindings> {
  await final.done;
  const { status, request, truncated } = final.exchange;
  if (truncated) throw recorder.failures.get(request.url);
  const requisites = [fileRequisite(hops.map(({ exchange }) => exchange))];
  return { status, finalUrl: request.url, outlinks: [], requisites, pictures: {} };
}

function retryTime(exchange: Exchange | undefined): number | undefined {
  if (!exchange) return undefined;
  const reply = { headers: { 'retry-after': headerValues(exchange.headers, 'retry-after') } };
  return new HttpResponse(new URL(exchange.request.url), [], reply as unknown as Dispatcher.ResponseData).retryAt(
    exchange.time,
  );
}

function addJson(warc: WarcWriter, url: string, value: object): void {
  warc.addResource(url, 'application/json', Buffer.from(JSON.stringify(value)));
}

/** The records keep mnbot's names and shapes, so that what reads its WARCs reads ours. */
function addFindings(warc: WarcWriter, id: string, url: string, findings: PageFindings): void {
  const { pictures, dom, finalUrl, outlinks, requisites, scriptResult = null } = findings;
  if (pictures.screenshot) warc.addResource(`screenshot:${url}`, 'image/jpeg', pictures.screenshot);
  if (pictures.thumbnail) warc.addResource(`thumbnail:${url}`, 'image/jpeg', pictures.thumbnail);
  if (dom !== undefined) warc.addResource(`rendered-dom:${url}`, 'text/html', Buffer.from(dom));
  addJson(warc, 'metadata:mnbot-job-result', {
    result: { id, final_url: finalUrl, outlinks, custom_js_result: scriptResult, requisites },
    custom_js_screenshot: pictures.scriptScreenshot && base85(pictures.scriptScreenshot),
  });
}
