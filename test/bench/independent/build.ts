import { blocks, type Capture, pdf, type Reply, rows, type Scenario, type Site } from './kit.ts';
import { bare, type Dress, dress, notice, type Stock } from './themes.ts';

const to = (status: number, location: string): Reply => [status, '', { location }];
const escapeHtml = (s: string) => s.replace(/&/g, '&amp;').replace(/</g, '&lt;');

function serverError(server: string, path: string): Reply {
  switch (server) {
    case 'apache':
      return [
        404,
        `<!DOCTYPE HTML PUBLIC "-//IETF//DTD HTML 2.0//EN">\n<html><head><title>404 Not Found</title></head><body><h1>Not Found</h1><p>The requested URL ${escapeHtml(path)} was not found on this server.</p></body></html>`,
        { server: 'Apache' },
      ];
    case 'nginx':
      return [
        404,
        '<html><head><title>404 Not Found</title></head><body><center><h1>404 Not Found</h1></center><hr><center>nginx</center></body></html>',
        { server: 'nginx' },
      ];
    case 'iis':
      return [
        404,
        '<html><head><title>404 - File or directory not found.</title></head><body><div id="header"><h1>Server Error</h1></div><h2>404 - File or directory not found.</h2><h3>The resource you are looking for might have been removed, had its name changed, or is temporarily unavailable.</h3></body></html>',
        { server: 'Microsoft-IIS/10.0' },
      ];
    case 'express':
      return [404, bare('en', 'Error', `<pre>Cannot GET ${escapeHtml(path)}</pre>`)];
    case 'bucket':
      return [
        404,
        `<?xml version="1.0"?><Error><Code>NoSuchKey</Code><Key>${escapeHtml(path.slice(1))}</Key></Error>`,
        { 'content-type': 'application/xml' },
      ];
    case 'text':
      return [404, 'File not found.\n', { 'content-type': 'text/plain' }];
    case 'empty':
      return [404, ''];
    default:
      throw new Error(`No server ${server}`);
  }
}

/** A site that serves its own pages, then its ordinary ones, then `otherwise`. */
function working(d: Dress, own: Record<string, Reply>, otherwise?: (path: string) => Reply): Site {
  return (path) => {
    const mine = own[path] ?? own[path.split('?')[0]];
    if (mine) return mine;
    const page = d.ordinary(path);
    if (page) return [200, page];
    if (otherwise) return otherwise(path);
    return d.n % 4 ? [404, d.lost()] : serverError(d.n % 8 ? 'nginx' : 'apache', path);
  };
}

/** Some living sites answer made-up addresses badly, too. */
const careless = (d: Dress) =>
  d.n % 7 === 0 ? () => to(302, '/') : d.n % 7 === 3 ? (): Reply => [200, d.lost()] : undefined;
const samePattern = (a: string, b: string) =>
  a.split('?')[0].replace(/[^/]*\/?$/, '') === b.split('?')[0].replace(/[^/]*\/?$/, '');

type Make = (d: Dress, path: string, heading: string, text: string, option: string) => Site;

const soft: Make = (d, _p, h, t, o) =>
  working(d, {}, () => [
    200,
    o === 'bare' ? notice(d.lang, h, t, d.n) : d.page(h, t, { siteTitle: o === 'site-title' }),
  ]);
const takeover: Make = (d, _p, h, t, o) => (path) => {
  if (o === 'home' && path !== '/' && !path.startsWith('/go/')) return to(301, '/');
  return [200, notice(d.lang, h, t, d.n)];
};
const DEAD: Record<string, Make> = {
  'plain-404': (d, _p, server) => working(d, {}, (path) => serverError(server, path)),
  'themed-404': (d, _p, h, t) => working(d, {}, () => [404, h ? d.page(h, t) : d.lost()]),
  'gone-410': (d, p, h, t) => working(d, { [p]: [410, h ? d.page(h, t) : ''] }),
  'soft-404': soft,
  'removed-item': (d, p, h, t, o) =>
    o === 'any' ? soft(d, p, h, t, 'site-title') : working(d, { [p]: [200, d.page(h, t)] }),
  'redirect-home': (d, p, o) =>
    o === 'only' ? working(d, { [p]: to(301, '/') }) : working(d, {}, () => to(d.n % 2 ? 301 : 302, o || '/')),
  'redirect-section': (d, p, o) =>
    working(
      d,
      { [p]: to(301, d.sectionPath) },
      o === 'only' ? undefined : (path) => (samePattern(p, path) ? to(301, d.sectionPath) : [404, d.lost()]),
    ),
  'redirect-error': (d, _p, h, t, o) => working(d, { [o]: [200, d.page(h, t)] }, () => to(302, o)),
  'catch-all': (d) => working(d, {}, () => [200, d.home()]),
  parked: takeover,
  placeholder: takeover,
  takeover,
};

const living: Make = (d, p, h, t) => working(d, { [p]: [200, d.page(h, t)] }, careless(d));
const LIVING: Record<string, Make> = {
  article: (d) => working(d, {}, careless(d)),
  'home-page': (d) => working(d, {}),
  short: (d, p, h, t, o) =>
    o === 'bare' ? working(d, { [p]: [200, notice(d.lang, h, t, d.n)] }) : living(d, p, h, t, o),
  facts: living,
  register: living,
  form: living,
  media: living,
  'awkward-topic': living,
  moved: (d, p, hop, _t, o) => {
    const target = d.stories[Number(o || 0)].path;
    if (hop === 'refresh')
      return working(d, {
        [p]: [
          200,
          bare(
            d.lang,
            d.name,
            `<a href="${target}">${target}</a>`,
            `<meta http-equiv="refresh" content="0;url=${target}">`,
          ),
        ],
      });
    return working(d, hop ? { [p]: to(301, hop), [hop]: to(302, target) } : { [p]: to(301, target) }, careless(d));
  },
  'ignored-part': (d, _p, h, t, key) =>
    working(d, {}, (path) => (path.includes(key) ? [200, d.page(h, t)] : [404, d.lost()])),
  file: (d, p, h, t, type) => {
    const lines = t.split('¶').map((l) => l.trim());
    const body =
      type === 'application/pdf' || type === 'application/octet-stream' ? pdf(h, lines) : [h, ...lines].join('\n');
    return working(d, { [p]: [200, body, { 'content-type': type }] }, careless(d));
  },
};

/** Options: a status; "all" (the home page too) or "one" (only the cited page); "themed"; "retry"; a path to redirect to. */
const wall: Make = (d, p, h, t, option) => {
  const flags = option.split(' ');
  const gate = flags.find((f) => f.startsWith('/'));
  const reply: Reply = [
    Number(flags.find((f) => /^\d+$/.test(f)) ?? 200),
    flags.includes('themed') ? d.page(h, t) : notice(d.lang, h, t, d.n),
    flags.includes('retry') ? { 'retry-after': '1800' } : {},
  ];
  const stop = (path: string) => (gate ? to(302, d.n % 2 ? gate : `${gate}?back=${encodeURIComponent(path)}`) : reply);
  const open = working(d, { [p]: stop(p) });
  return (path, request) => {
    if (gate && path.split('?')[0] === gate) return reply;
    if (flags.includes('one') || (path === '/' && !flags.includes('all'))) return open(path, request);
    return stop(path);
  };
};
const WALLED: Record<string, Make> = {
  ...Object.fromEntries(
    ['robot-check', 'login', 'paywall', 'consent', 'quota', 'queue', 'country', 'maintenance', 'time-out'].map(
      (kind) => [kind, wall],
    ),
  ),
  'script-shell': (d, _p, head, body, status) => (path) => {
    if (/\.js(\?|$)/.test(path))
      return [
        200,
        'import("/chunks/router.js").then(m=>m.start(location.pathname));',
        { 'content-type': 'text/javascript' },
      ];
    return [path === '/' ? 200 : Number(status || 200), bare(d.lang, d.name, body, head)];
  },
};

/** Rows are "kind language theme path | heading | text | option". An article's path is the number of a story. */
export function buildScenarios(from: Stock, table: string): Scenario[] {
  return rows(table).map(([head, heading = '', text = '', option = ''], index) => {
    const [kind, lang, theme, given] = head.split(' ');
    const d = dress(from, lang, theme, index);
    const path = kind === 'article' ? d.stories[Number(given)].path : given;
    const truth = kind in DEAD ? 'dead' : kind in LIVING ? 'living' : 'walled';
    return { kind, truth, path, site: (DEAD[kind] ?? LIVING[kind] ?? WALLED[kind])(d, path, heading, text, option) };
  });
}

/**
 * Rows are "kind language theme url [finalUrl] | captured date accessed | cited title | heading | text | banner".
 * A heading of "#n" is story n, "#home" the front page and "#section" the news index; a cited title of "=" is the
 * heading and "=site" the site's name. A heading may end in "@day", the date that the page shows.
 */
export function buildCaptures(from: Stock, isWork: boolean, table: string): Capture[] {
  return rows(table).map(([head, days, cited, shown = '', text = '', banner = ''], index) => {
    const [kind, lang, theme, url, finalUrl] = head.split(' ');
    const [capturedAt, date, accessDate] = days.split(' ').map((day) => (day === '-' ? undefined : day));
    const [given, pageDate] = shown.split(' @');
    const d = dress(from, lang, ['bare', 'raw', 'pdf'].includes(theme) ? 'divs' : theme, index);
    const story = /^#\d/.test(given) ? d.stories[Number(given.slice(1))] : undefined;
    const heading = story?.title ?? given;
    const body =
      theme === 'pdf'
        ? pdf(
            heading,
            text.split('¶').map((l) => l.trim()),
          )
        : theme === 'raw'
          ? text.startsWith('<frameset')
            ? `<html><head><title>${heading}</title></head>${text}</html>`
            : bare(lang, heading, blocks(text))
          : theme === 'bare'
            ? notice(lang, heading, text, d.n)
            : given === '#home'
              ? d.home()
              : given === '#section'
                ? d.section()
                : d.page(heading, story?.text ?? text, { banner, date: pageDate ?? (isWork ? date : undefined) });
    const title = cited === '=' ? heading : cited.replace('=site', d.name);
    return {
      kind,
      isWork,
      url,
      ...(finalUrl && { finalUrl }),
      capturedAt: capturedAt!,
      citation: { ...(title && { title }), ...(date && { date }), ...(accessDate && { accessDate }) },
      body,
      headers: { 'content-type': theme === 'pdf' ? 'application/pdf' : 'text/html; charset=utf-8' },
    };
  });
}
