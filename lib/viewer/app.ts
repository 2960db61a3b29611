import { type Context as Exchange, Hono } from 'hono';
import { accepts } from 'hono/accepts';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { getPath } from 'hono/utils/url';
import type { Context } from '../context.ts';
import { messageOf } from '../core/errors.ts';
import { CONTENT_SECURITY_POLICY, layout } from './layout.ts';
import type { ViewerOptions, ViewerRequest } from './page.ts';
import { empty, heading } from './parts.ts';
import { publicContext } from './public-context.ts';
import { DOWNLOADS, PAGES } from './routes.ts';

const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-resource-policy': 'same-origin',
  // Untrusted addresses must earn nothing from being listed here.
  'x-robots-tag': 'noindex, nofollow',
  'cache-control': 'no-store',
  vary: 'Accept',
};

const TITLES: Record<number, string> = { 400: 'That cannot be read', 404: 'Not found', 405: 'Read-only' };
const JSON_SUFFIX = /(?<=^\/)index\.json$|\.json$/;

function wantsJson(exchange: Exchange): boolean {
  const type = accepts(exchange, {
    header: 'Accept',
    supports: ['text/html', 'application/json'],
    default: 'text/html',
  });
  return type === 'application/json' || JSON_SUFFIX.test(getPath(exchange.req.raw));
}

/** The viewer, for a server on one machine and for a Lambda alike. It only reads. */
export function createViewer(source: Context, options: ViewerOptions): Hono {
  const context = options.isPublic ? publicContext(source) : source;
  const { config, clock, reporter } = context;
  const app = new Hono({
    getPath: (request) =>
      getPath(request)
        .replace(JSON_SUFFIX, '')
        .replace(/(?<=.)\/$/, ''),
  });
  const visitOf = ({ req }: Exchange): ViewerRequest => ({
    ...options,
    context,
    now: clock.now(),
    params: { ...req.query(), ...req.param() },
  });
  const refuse = (exchange: Exchange, status: ContentfulStatusCode, message: string): Response | Promise<Response> => {
    if (wantsJson(exchange)) return exchange.json({ status, message }, status);
    const title = TITLES[status] ?? 'Something went wrong';
    const advice = html`Search above, or go to the <a href="/">overview</a>.`;
    const body = html`${heading(title)}<div class="card">${empty(message, advice)}</div>`;
    return exchange.html(layout({ config, now: clock.now(), title }, body), status);
  };

  app.use(async (exchange, next) => {
    if (['GET', 'HEAD'].includes(exchange.req.method)) await next();
    else {
      exchange.header('allow', 'GET, HEAD');
      exchange.res = await refuse(exchange, 405, 'The viewer changes nothing.');
    }
    for (const [name, value] of Object.entries(HEADERS)) exchange.res.headers.set(name, value);
  });
  for (const { path, send } of DOWNLOADS) app.get(path, (exchange) => send(visitOf(exchange)));
  for (const { path, section = path, open } of PAGES) {
    app.get(path, async (exchange) => {
      const visit = visitOf(exchange);
      const shown = await open(visit);
      if ('redirect' in shown) return exchange.redirect(wantsJson(exchange) ? asJson(shown.redirect) : shown.redirect);
      if (wantsJson(exchange)) return exchange.json({ status: 200, ...(await shown.json()) });
      const { pathname, search } = new URL(exchange.req.url);
      const frame = { config, section, now: visit.now, query: visit.params.q, json: asJson(pathname + search) };
      return exchange.html(layout({ ...frame, title: shown.title }, shown.body()));
    });
  }
  app.notFound((exchange) => refuse(exchange, 404, 'There is no such page.'));
  app.onError((error, exchange) => {
    if (error instanceof HTTPException) return refuse(exchange, error.status, error.message);
    reporter.warn(`The viewer could not show ${exchange.req.path}: ${messageOf(error)}`);
    return refuse(exchange, 500, "The page could not be made. The cause is in the operator's log.");
  });
  return app;
}

function asJson(address: string): string {
  return address.replace(/^[^?]*/, (path) => `${path.replace(/\/$/, '') || '/index'}.json`);
}
