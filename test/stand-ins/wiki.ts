import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import { type Clock, systemClock } from '../../lib/core/time.ts';
import { templatePages } from '../support/mediawiki-templates.ts';
import { serve } from '../support/serve.ts';
import { ADMIN, BOT, BOT_NAME, EDITOR, type Templates, type TestWiki } from '../support/test-wiki.ts';
import { answer, loginTokenOf, type Quirks } from './wiki-api.ts';
import type { Params } from './wiki-pages.ts';
import { currentOf, merge, Refusal, WikiStore } from './wiki-store.ts';

export const OAUTH_TOKEN = 'an-owner-only-token';

interface Options {
  clock?: Clock;
  templates?: Templates;
  language?: string;
  /** The folder of api.php, such as `/w`. */
  scriptPath?: string;
}

function peopleOf(store: WikiStore): Omit<TestWiki, 'api' | 'bot' | 'close'> {
  const pageOf = (title: string) => store.page(title)!;
  return {
    async edit(title, text, { user = EDITOR, summary = '' } = {}) {
      if (!store.groups.has(user)) store.groups.set(user, ['autoconfirmed']);
      return store.save(title, text, user, summary).id;
    },
    text: async (title) => store.page(title)?.revisions.at(-1)?.text,
    history: async (title) =>
      (store.page(title)?.revisions ?? []).map(({ id, user, comment }) => ({ id, user, comment })),
    move: async (from, to) => store.move(pageOf(from), to),
    remove: async (title) => store.remove(pageOf(title)),
    undelete: async (title) => store.undelete(title),
    importPage: async (title, text) => store.importPage(title, text),
    async protect(title) {
      pageOf(title).isProtected = true;
      store.note(pageOf(title), `Protected "[[${title}]]"`);
    },
    async undo(title, id) {
      const { text, parentId, user } = store.revision(id)!;
      const undone = merge(text, store.revision(parentId)!.text, currentOf(pageOf(title)).text);
      return store.save(title, undone, EDITOR, `Undo revision ${id} by [[Special:Contributions/${user}|${user}]]`, [
        'mw-undo',
      ]).id;
    },
    async hideRevision(id) {
      store.revision(id)!.isHidden = true;
    },
    blacklist: async (pattern) => void store.blacklist.push(new RegExp(pattern, 'i')),
    async block() {
      store.blocked = true;
    },
    async unblock() {
      store.blocked = false;
    },
  };
}

function fandom(posts: object[], { method, stablePageIds = '', page, limit }: Params) {
  if (method !== 'getPosts') return { articleNames: { [stablePageIds]: { title: `Article ${stablePageIds}` } } };
  const end = (Number(page) + 1) * Number(limit);
  const _links = end < posts.length ? { next: [{ href: 'https://services.invalid/' }] } : {};
  return { _links, _embedded: { 'doc:posts': posts.slice(end - Number(limit), end) } };
}

/** A MediaWiki API in memory. Set `switches` to make it misbehave. */
export async function startWiki({
  clock = systemClock,
  templates = 'en',
  language = 'en',
  scriptPath = '',
}: Options = {}) {
  const store = new WikiStore(clock);
  const { switches } = store;
  const quirks: Quirks = { rejects: [], skipsCaptchas: false };
  const loggedIn = new Set<string>();
  const listeners: ((params: Params) => unknown)[] = [];
  let sessions = 0;

  function login({ lgname, lgpassword, lgtoken }: Params, session: string) {
    if (lgtoken !== loginTokenOf(session)) return { login: { result: 'WrongToken' } };
    if (lgname !== BOT.username || lgpassword !== BOT.password) {
      return { login: { result: 'Failed', reason: 'Incorrect username or password entered. Please try again.' } };
    }
    loggedIn.add(session);
    return { login: { result: 'Success', lguserid: 3, lgusername: BOT_NAME } };
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url!, server.url);
    const params = Object.fromEntries(
      request.method === 'POST' ? new URLSearchParams(await bodyOf(request)) : url.searchParams,
    );
    for (const listener of listeners) await listener(params);
    if (switches.outage === 'reset') return response.destroy();
    if (switches.outage === 429) response.setHeader('retry-after', '120');
    if (switches.outage) return response.writeHead(switches.outage).end('<h1>Something is wrong</h1>');
    if (url.pathname === `${scriptPath}/wikia.php` && store.posts) {
      return response
        .setHeader('content-type', 'application/hal+json')
        .end(JSON.stringify(fandom(store.posts, params)));
    }
    if (url.pathname !== `${scriptPath}/api.php`) return response.writeHead(404).end('<h1>Not found</h1>');

    const session = /session=(\d+)/.exec(request.headers.cookie ?? '')?.[1] ?? String(++sessions);
    if (params.type === 'login') response.setHeader('set-cookie', `session=${session}; Path=/; HttpOnly`);
    const { authorization } = request.headers;
    const isBot = loggedIn.has(session) || authorization === `Bearer ${OAUTH_TOKEN}`;
    const caller = { session: authorization ? 'oauth' : session, isBot, server: server.url, language, quirks };
    let reply: any;
    try {
      if (authorization && !isBot) throw new Refusal('mwoauth-invalid-authorization');
      reply = params.action === 'login' ? login(params, session) : answer(store, params, caller);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === 'maxlag') response.setHeader('retry-after', '5');
      reply = { error: { code: error.code, info: error.message, ...error.extra } };
    }
    if (reply.edit?.newrevid && switches.lostReplies > 0) {
      switches.lostReplies--;
      return response.destroy();
    }
    return response.setHeader('content-type', 'application/json; charset=utf-8').end(JSON.stringify(reply));
  }

  const server = await serve((request, response) => {
    handle(request, response).catch((error) => response.writeHead(500).end(String(error)));
  });
  store.groups.set(ADMIN, ['autoconfirmed', 'sysop']).set(BOT_NAME, ['autoconfirmed', 'bot']);
  for (const [title, text] of templatePages(templates)) store.save(title, text, ADMIN, '');
  const wiki: TestWiki = {
    ...peopleOf(store),
    api: `${server.url}${scriptPath}/api.php`,
    bot: BOT,
    close: server.close,
  };
  return {
    ...wiki,
    store,
    switches,
    quirks,
    /** Ends every session, as a wiki does when they expire. */
    loseLogins: () => loggedIn.clear(),
    /** The listener runs, and is awaited, before each request is answered. */
    onRequest: (listener: (params: Params) => unknown) => void listeners.push(listener),
    /** The parameters of every request from now on. */
    record() {
      const requests: Params[] = [];
      listeners.push((params) => requests.push(params));
      return requests;
    },
  };
}

export type StandInWiki = Awaited<ReturnType<typeof startWiki>>;
