import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { serve } from '../support/serve.ts';
import * as pages from './web-pages.ts';

export type Body = string | Buffer;
export type Reply = [status: number, body?: Body, headers?: OutgoingHttpHeaders];
export type Site = (path: string, request: IncomingMessage) => Reply;

/** `living` must be called alive. `walled` must not be called dead. */
export type Truth = 'dead' | 'living' | 'walled';

export interface Scenario {
  kind: string;
  truth: Truth;
  path: string;
  site: Site;
}

export interface Material {
  articles: { body: Body; path: string }[];
  errors: Body[];
  parked: Body[];
  walls: Body[];
}

export const MADE_UP: Material = {
  articles: [1, 2, 3].map((seed) => ({ body: pages.article(seed), path: `/news/harbour-report-${seed}` })),
  errors: pages.ERROR_PAGES,
  parked: pages.PARKED_PAGES,
  walls: pages.WALL_PAGES,
};

export const redirect = (location: string, headers = {}): Reply => [302, '', { location, ...headers }];

/** A site with a home page and these paths, which answers `otherwise` for the rest. */
export function site(paths: Record<string, Reply>, otherwise: Reply = [404, pages.NOT_FOUND]): Site {
  return (path) => paths[path] ?? (path === '/' ? [200, pages.HOME] : otherwise);
}

/** Like `site`, and a page that the home page links to works too. */
export const workingSite = (paths: Record<string, Reply>, otherwise?: Reply): Site =>
  site({ '/News': [200, pages.article(900, 'News of the week')], ...paths }, otherwise);

export async function serveSite(answer: Site, host?: string) {
  const requests: string[] = [];
  const server = await serve((request, response) => {
    requests.push(request.url!);
    const [status, body, headers] = answer(request.url!, request);
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  }, host);
  return { ...server, requests };
}

const STORY = '/2014/05/old-mill-to-be-sold';
const HOURS = pages.sitePage('The Courier', '<p>We are open from nine to five on weekdays.</p>');
const scenario = (kind: string, truth: Truth, answer: Site, path = STORY): Scenario => ({
  kind,
  truth,
  path,
  site: answer,
});

function needsCookie(body: Body, first: (path: string) => Reply): Site {
  return (path, { headers }) => (path === '/' ? [200, pages.HOME] : headers.cookie ? [200, body] : first(path));
}

/** Each is tried with several articles, as the page itself or as the place where a redirect ends. */
function aroundArticle(body: Body): Scenario[] {
  const ok: Reply = [200, body];
  const cookie = { 'set-cookie': 'seen=1; Path=/' };
  return [
    scenario('redirect to the home page', 'dead', site({ '/': ok }, redirect('/'))),
    scenario('redirect to the home page', 'dead', site({ '/en/': ok, [STORY]: redirect('/en/') })),
    scenario('redirect to the home page', 'dead', site({ '/': ok }, redirect('/')), '/story.php?id=4711'),
    scenario('redirect to a section', 'dead', site({ '/world/': ok }, redirect('/world/')), `/world${STORY}`),
    scenario('redirect to a section', 'dead', workingSite({ '/lokales': ok }, redirect('/lokales'))),
    scenario('redirect to a section', 'dead', site({ '/news/': ok, '/news/4711': redirect('/news/') }), '/news/4711'),
    scenario('redirect to an error page', 'dead', site({ '/404.html': ok }, redirect('/404.html'))),
    scenario('moved', 'living', site({ '/a/88123': ok, [STORY]: redirect('/a/88123') })),
    scenario('moved', 'living', site({ '/mill': ok, [STORY]: redirect('/mill') })),
    scenario('moved', 'living', site({ '/': ok, '/index.html': redirect('/') }), '/index.html'),
    scenario(
      'slug ignored',
      'living',
      (path) => (path.startsWith('/a/17/') ? ok : site({})(path, undefined!)),
      '/a/17/any-old-words',
    ),
    scenario('slug ignored', 'living', site({ '/a/4711': ok }, redirect('/a/4711')), '/a/4711/any-old-words'),
    scenario('slug ignored', 'living', site({}, ok), '/a/4711/any-old-words'),
    scenario('"404" in the address', 'living', site({ '/room/404': ok }), '/room/404'),
    scenario('living on a soft-404 host', 'living', site({ [STORY]: ok }, redirect('/'))),
    scenario(
      'needs a cookie',
      'living',
      needsCookie(body, (path) => redirect(path, cookie)),
    ),
    scenario(
      'needs a cookie',
      'living',
      needsCookie(body, () => redirect('/', cookie)),
    ),
    scenario(
      'needs a cookie',
      'living',
      needsCookie(body, (path) => [200, `<meta http-equiv="refresh" content="0; url=${path}">`, cookie]),
    ),
    scenario('odd address', 'living', site({ '/a+%2526+b?q=a+b': ok }), '/a+%2526+b?q=a+b'),
    scenario('article with status 404', 'walled', site({ [STORY]: [404, body] })),
  ];
}

export function scenariosOf({ articles, errors, parked, walls }: Material): Scenario[] {
  const everywhere =
    (...reply: Reply): Site =>
    () =>
      reply;
  return [
    ...articles.map(({ body, path }) => scenario('plain page', 'living', site({ [path]: [200, body] }), path)),
    ...articles.filter((_, at) => at % 12 === 0).flatMap(({ body }) => aroundArticle(body)),
    ...errors.flatMap((body) => [
      scenario('404 or 410', 'dead', site({}, [404, body])),
      scenario('error page as 200, for any address', 'dead', site({}, [200, body])),
      scenario('error page as 200, for this address', 'dead', site({ [STORY]: [200, body] })),
      scenario('redirect to an error page', 'dead', site({ '/oops': [200, body] }, redirect('/oops'))),
    ]),
    ...pages.UNWORDED_ERROR_PAGES.flatMap((body) => [
      scenario('error page in unknown words', 'dead', workingSite({}, [200, body])),
      scenario(
        'redirect to an error page in unknown words',
        'dead',
        workingSite({ '/x': [200, body] }, redirect('/x')),
      ),
    ]),
    ...pages.UNWORDED_WALLS.flatMap((body) => [
      scenario('wall in unknown words', 'walled', site({}, [200, body])),
      ...['/x', '/welcome'].map((path) =>
        scenario('redirect to a wall in unknown words', 'walled', site({ [path]: [200, body] }, redirect(path))),
      ),
    ]),
    ...pages.APP_SHELLS.map((body) => scenario('app with status 404', 'walled', site({}, [404, body]))),
    ...pages.MAINTENANCE_PAGES.flatMap((body) => [
      scenario('maintenance', 'walled', site({ '/': [200, body] }, [404, body])),
      scenario('maintenance', 'walled', site({ '/': [503, body] })),
    ]),
    scenario('maintenance', 'walled', site({ '/': [200, pages.MAINTENANCE_PAGES[0]] })),
    scenario('maintenance', 'walled', site({}, [404, pages.NOT_FOUND, { 'retry-after': '3600' }])),
    scenario('home page for any address', 'dead', workingSite({}, [200, pages.HOME])),
    scenario(
      'short page for any id',
      'walled',
      (path, request) => (path.startsWith('/page.php') ? [200, HOURS] : workingSite({})(path, request)),
      '/page.php?id=1234',
    ),
    scenario(
      'form for any query',
      'living',
      (path, request) =>
        path.startsWith('/find-a-record') ? [200, pages.LOOK_UP_FORM] : workingSite({})(path, request),
      '/find-a-record?county=4711',
    ),
    scenario(
      'says little but that it is gone',
      'walled',
      site({ [STORY]: [200, '<title>The old mill</title><p>The mill no longer exists.</p>'] }),
    ),
    scenario(
      'index of files',
      'living',
      site({ '/': [200, pages.index('<a href="maps/">maps/</a> <a href="a.pdf">a.pdf</a>')] }),
      '/',
    ),
    scenario('empty index', 'dead', site({ '/': [200, pages.index('<a href="cgi-bin/">cgi-bin/</a>')] }), '/'),
    scenario(
      'redirect to a dated page, for any address',
      'dead',
      site({ '/lokales': [200, pages.DATED_PAGE] }, redirect('/lokales')),
    ),
    scenario(
      'redirect to a long notice, for any address',
      'walled',
      site({ '/x': [200, pages.article(3, 'Fair use')] }, redirect('/x')),
    ),
    scenario('says little but a number', 'walled', site({ [STORY]: [200, pages.YEAR_404] })),
    ...parked.flatMap((body) =>
      ['/', STORY].map((path) => scenario('parked or gone', 'dead', everywhere(200, body), path)),
    ),
    ...walls.flatMap((body) => [
      scenario('wall as 200', 'walled', everywhere(200, body)),
      scenario('wall as 200', 'walled', site({}, [200, body])),
      scenario('redirect to a wall', 'walled', site({ '/gate': [200, body] }, redirect('/gate'))),
      scenario('redirect to a wall', 'walled', site({ '/login': [200, body] }, redirect('/login'))),
    ]),
    ...pages.AWKWARD_LIVING_PAGES.map((body) =>
      scenario('looks like an error', 'living', site({ [STORY]: [200, body] })),
    ),
    ...[401, 403, 429, 451, 500, 503].map((status) => scenario('refusal', 'walled', site({}, [status, 'No']))),
    scenario('404 or 410', 'dead', site({}, [410, 'Gone'])),
    scenario('home page for any address', 'dead', everywhere(200, pages.FRONT_PAGE)),
    scenario('site of one page', 'walled', everywhere(200, pages.ONE_PAGE_SITE)),
    scenario('site of one page', 'living', everywhere(200, pages.article(7))),
    scenario(
      'query ignored',
      'living',
      (path) => [200, path.startsWith('/visit.php') ? HOURS : pages.HOME],
      '/visit.php?via=map',
    ),
    scenario('first page of a list', 'living', site({}, redirect('/')), '/page/1/'),
    scenario('first page of a list', 'living', site({}, redirect('/')), '/index.php?id=1'),
    scenario(
      'small page that tells of a loss',
      'walled',
      site({
        [STORY]: [200, '<title>Notice</title><h1>Notice</h1><p>The post office is no longer here. Try Mill Lane.</p>'],
      }),
    ),
    scenario(
      'any slug leads to the one short story',
      'walled',
      site({ '/a/the-real-headline': [200, HOURS] }, redirect('/a/the-real-headline')),
    ),
    scenario('410 with no home page', 'dead', everywhere(410, '')),
    scenario('error page marked as one', 'dead', site({}, [200, `<body class="error404">${pages.paragraphs(3, 3)}`])),
    scenario(
      'error page that only exclaims',
      'walled',
      site({ [STORY]: [200, '<h1>Oops!</h1><p>Try the search box, please.</p>'] }),
    ),
    scenario('taken over', 'dead', everywhere(200, pages.CASINO)),
    scenario('404 for robots', 'walled', everywhere(404, pages.NOT_FOUND)),
    scenario('404 for robots', 'walled', site({ '/': [200, pages.SHELL] }, [404, pages.SHELL])),
    scenario('refusal', 'walled', everywhere(202, '', { 'x-amzn-waf-action': 'challenge' })),
    scenario('redirect loop', 'walled', (path) => redirect(path)),
    scenario('file', 'living', site({ '/r.pdf': [200, pages.PDF, { 'content-type': 'application/pdf' }] }), '/r.pdf'),
    ...Object.entries({
      'text/plain': 'Release 1.2 mends two faults.',
      'application/json': '{"id":7,"error":null}',
      'image/gif': 'GIF89a\0',
    }).map(([type, body]) => scenario('file', 'living', site({ [STORY]: [200, body, { 'content-type': type }] }))),
    scenario('file', 'living', site({ '/r?id=1': [200, pages.PDF] }), '/r?id=1'),
  ];
}

/** Every scenario on a port of its own. */
export async function startWeb(scenarios: Scenario[]) {
  const links = await Promise.all(
    scenarios.map(async (one) => {
      const server = await serveSite(one.site);
      return { ...one, server, url: server.url + one.path };
    }),
  );
  return { links, close: () => Promise.all(links.map(({ server }) => server.close())) };
}
