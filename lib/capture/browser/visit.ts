import type { Browser, CDPSession, Page } from 'playwright-core';
import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { shorten } from '../../core/text.ts';
import { SECOND } from '../../core/time.ts';
import { navigate, type ShownDocument, watchNavigation } from './navigation.ts';
import { FIND_LINKS, IS_DRAWN, SCROLL_TO_TOP, WATCH_TIMERS } from './page-scripts.ts';
import { Camera, VIEWPORT } from './pictures.ts';
import type { ProxyAccess } from './proxy.ts';
import type { Recorder } from './recorder.ts';
import { Requisites } from './requisites.ts';
import { loadedFrames, Settler } from './settler.ts';
import { CaptureError, type CaptureResult, type ScriptResult } from './types.ts';
import { within } from './waiting.ts';

const SCRIPT_LIMIT = 90 * SECOND;
const MAX_OUTLINKS = 50_000;
const MAX_URL_LENGTH = 8192;
const MAX_ROUTES = 10;

export interface VisitPlan {
  url: string;
  userAgent: string;
  script?: string;
  proxy: ProxyAccess;
  recorder: Recorder;
  /** When the capture's time is up, on the scale of `performance.now`. */
  deadline: number;
}

export interface PageFindings extends Omit<CaptureResult, 'files' | 'warnings'> {
  dom?: string;
  pictures: { screenshot?: Buffer; thumbnail?: Buffer; scriptScreenshot?: Buffer };
}

/** Opens the page in a fresh profile, which lives in memory only. */
export async function visit(browser: Browser, plan: VisitPlan): Promise<PageFindings> {
  const profile = await browser.newContext({
    proxy: { server: plan.proxy.server, bypass: '<-loopback>' },
    userAgent: plan.userAgent,
    viewport: VIEWPORT,
    locale: 'en-US',
    acceptDownloads: false,
  });
  await profile.addInitScript(WATCH_TIMERS);
  const page = await profile.newPage();
  profile.on('page', (popup) => popup.close().catch(() => {}));
  const crashed = new AbortController();
  const crash = (): void => crashed.abort(new CaptureError('The browser crashed'));
  page.on('crash', crash).on('close', crash);
  const shown = watchNavigation(page, plan.recorder);
  const findings = study(page, plan, shown).catch((error) => {
    // A navigation that failed breaks whichever step was under way, and is the real cause.
    if (page.isClosed()) throw error;
    throw shown.failure() ?? error;
  });
  return within(crashed.signal, findings);
}

/** The steps are mnbot's, in its order. */
async function study(
  page: Page,
  { url, script, proxy, recorder, deadline }: VisitPlan,
  shown: ShownDocument,
): Promise<PageFindings> {
  const share = (part: number): number => Math.max(0, Math.floor((deadline - performance.now()) * part));
  const requisites = new Requisites(page, recorder);
  // A page that never settles is captured as it stands, with time left for the pictures and the script.
  const settler = new Settler(page, recorder, requisites, performance.now() + share(script ? 0.45 : 0.65));
  const devtools = await page.context().newCDPSession(page);
  const camera = new Camera(devtools, recorder.warnings);
  await navigate(page, devtools, url, proxy);
  await settler.explore();
  if (!settler.hasTime) recorder.warnings.add('The page was still loading when its time ran out');

  const { status, finalUrl } = shown.document();
  await page.evaluate(SCROLL_TO_TOP).catch(() => {});
  const isShown = status < 400 && (await page.evaluate(IS_DRAWN).catch(() => true));
  const pictures: PageFindings['pictures'] = isShown
    ? { thumbnail: await camera.thumbnail(), screenshot: await camera.screenshot() }
    : {};
  const [dom, title] = await Promise.all([outerHtml(devtools), page.title()]);

  const rest = new Settler(page, recorder, requisites, performance.now() + share(0.7));
  const scriptResult =
    script === undefined ? undefined : await runScript(devtools, script, Math.min(SCRIPT_LIMIT, share(0.6)));
  if (scriptResult) {
    await rest.afterAction();
    pictures.scriptScreenshot = await camera.screenshot();
  }
  const { outlinks, routes } = await findLinks(page);
  for (const route of routes.slice(0, MAX_ROUTES)) {
    if (!rest.hasTime) break;
    await page.evaluate(`location.hash = ${JSON.stringify(route)}`).catch(() => {});
    await rest.afterAction();
  }
  await rest.drain();
  return {
    status,
    finalUrl,
    title: shorten(title, 500) || undefined,
    outlinks,
    requisites: requisites.list(),
    scriptResult,
    dom,
    pictures,
  };
}

async function outerHtml(devtools: CDPSession): Promise<string> {
  const { root } = await devtools.send('DOM.getDocument', { depth: 0 });
  return (await devtools.send('DOM.getOuterHTML', { nodeId: root.nodeId })).outerHTML;
}

const linksSchema = z.object({ links: z.array(z.string()), routes: z.array(z.string()) });

async function findLinks(page: Page): Promise<{ outlinks: string[]; routes: string[] }> {
  const found = await Promise.all(
    loadedFrames(page).map(async (frame) => {
      const answer = await within(AbortSignal.timeout(10 * SECOND), frame.evaluate(FIND_LINKS)).catch(() => undefined);
      const { links = [], routes = [] } = linksSchema.safeParse(answer).data ?? {};
      return { links: links.flatMap((link) => URL.parse(link, frame.url())?.href ?? []), routes };
    }),
  );
  const links = found
    .flatMap(({ links }) => links)
    .filter((link) => /^https?:/.test(link) && link.length <= MAX_URL_LENGTH);
  return { outlinks: [...new Set(links)].slice(0, MAX_OUTLINKS), routes: found[0]?.routes ?? [] };
}

const MAX_RESULT_CHARACTERS = 16 * 1024 * 1024;

/** Runs the text as the console would: the last line gives the value, and `await` works at the top level. */
export async function runScript(devtools: CDPSession, script: string, limit: number): Promise<ScriptResult> {
  const deadline = AbortSignal.timeout(limit);
  try {
    const { result, exceptionDetails = null } = await within(
      deadline,
      devtools.send('Runtime.evaluate', { expression: script, replMode: true, returnByValue: true, timeout: limit }),
    );
    if (JSON.stringify(result).length > MAX_RESULT_CHARACTERS) throw new Error('The result is larger than 16 MB');
    return { status: exceptionDetails ? 'exception' : 'success', exceptionDetails, remoteObject: result };
  } catch (error) {
    const message = deadline.aborted ? `The script did not end within ${Math.round(limit / 1000)} s` : messageOf(error);
    return { status: 'unknown', fullResult: { error: { message } } };
  }
}
