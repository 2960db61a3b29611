import type { CDPSession, Page, Request, Response } from 'playwright-core';
import type { ProxyAccess } from './proxy.ts';
import type { Recorder } from './recorder.ts';
import { wireUrl } from './seed.ts';
import { CaptureError } from './types.ts';

/**
 * Opens the URL, and on the way logs in to the proxy. The profile remembers that, so only documents are
 * intercepted. The driver's own proxy login would intercept them all, and would give sites the password too.
 */
export async function navigate(page: Page, devtools: CDPSession, url: string, proxy: ProxyAccess): Promise<void> {
  const { username, password } = proxy;
  devtools.on('Fetch.requestPaused', ({ requestId }) => {
    devtools.send('Fetch.continueRequest', { requestId }).catch(() => {});
  });
  devtools.on('Fetch.authRequired', ({ requestId, authChallenge }) => {
    const authChallengeResponse =
      authChallenge.source === 'Proxy'
        ? ({ response: 'ProvideCredentials', username, password } as const)
        : ({ response: 'CancelAuth' } as const);
    devtools.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => {});
  });
  // It stays on: turning it off while the page is already leaving can stall that navigation for good.
  await devtools.send('Fetch.enable', { handleAuthRequests: true, patterns: [{ resourceType: 'Document' }] });
  await page.goto(url, { waitUntil: 'commit', timeout: 0 });
}

export interface ShownDocument {
  /** Why the page shows no document from the web, if a navigation is to blame. */
  failure(): unknown;
  /** The document that the page shows now. Throws if that did not load. */
  document(): { status: number; finalUrl: string };
}

export function watchNavigation(page: Page, recorder: Recorder): ShownDocument {
  const isMain = (request: Request): boolean =>
    request.isNavigationRequest() && !request.serviceWorker() && request.frame() === page.mainFrame();
  const navigations: Request[] = [];
  let latest: Response | undefined;
  let committed: Response | undefined;
  page.on('request', (request) => isMain(request) && navigations.push(request));
  page.on('response', (response) => {
    if (isMain(response.request())) latest = response;
  });
  // A navigation that turns out to be a download leaves the page as it was.
  page.on('framenavigated', (frame) => {
    if (frame === page.mainFrame() && latest && latest.url() === frame.url().split('#')[0]) committed = latest;
  });
  const causeOf = (request: Request): unknown =>
    URL.canParse(request.url()) ? recorder.failures.get(wireUrl(request.url())) : undefined;

  // The failure of a request and the browser's error page are reported in either order, so each alone must do.
  function failure(): unknown {
    const last = navigations.at(-1);
    if (!last) return undefined;
    const current = (committed ?? latest)?.request();
    const reported = last.failure()?.errorText;
    const isLost = last !== current && reported !== undefined && (!current || reported !== 'net::ERR_ABORTED');
    if (isLost || page.url().startsWith('chrome-error:')) {
      return causeOf(last) ?? new CaptureError(`The page did not load: ${reported ?? 'the browser refused it'}`);
    }
    return current?.failure() ? causeOf(current) : undefined;
  }

  return {
    failure,
    document() {
      const [cause, response, finalUrl] = [failure(), committed ?? latest, page.url()];
      if (cause) throw cause;
      if (!response || !/^https?:/.test(finalUrl)) throw new CaptureError('The page left the web');
      return { status: response.status(), finalUrl };
    },
  };
}
