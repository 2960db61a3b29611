import { escapeText } from 'entities/escape';
import { isoSecond } from '../../lib/core/time.ts';
import { BOT_NAME } from '../support/test-wiki.ts';
import { LISTS } from './wiki-lists.ts';
import { editErrors, type Params, queryPages, templateData, valuesOf } from './wiki-pages.ts';
import { render } from './wiki-parser.ts';
import { currentOf, linksIn, merge, NAMESPACES, Refusal, type WikiStore } from './wiki-store.ts';

export interface Caller {
  /** Stands for the session in its tokens. */
  session: string;
  isBot: boolean;
  server: string;
  language: string;
  quirks: Quirks;
}

/** How this wiki differs from a fresh one. */
export interface Quirks {
  /** Every template shows an error for a parameter of one of these names. */
  rejects: string[];
  /** `action=parse` is switched off, fails, or fails for texts that match. */
  cannotRender?: 'disabled' | 'failing' | RegExp;
  /** An abuse filter shows a captcha for an edit whose text matches. */
  captchaFilter?: RegExp;
  skipsCaptchas: boolean;
}

const editTokenOf = ({ isBot, session }: Caller) => (isBot ? `edit-${session}+\\` : '+\\');
export const loginTokenOf = (session: string) => `login-${session}+\\`;

function siteInfo({ switches: { generator }, comments }: WikiStore, { server, language }: Caller) {
  const general = { sitename: 'Test Wiki', lang: language, case: 'first-letter', generator };
  const namespaces = Object.entries(NAMESPACES).map(([id, name]) => [
    id,
    { id: Number(id), name, content: id === '0', ...(name && { canonical: name }) },
  ]);
  return {
    general: { ...general, server, articlepath: '/index.php/$1', script: '/index.php', scriptpath: '' },
    namespaces: Object.fromEntries(namespaces),
    namespacealiases: [{ id: 6, alias: 'Image' }],
    extensions: ['Cite', 'ParserFunctions', 'SpamBlacklist', 'TemplateData', ...(comments ? ['Comments'] : [])].map(
      (name) => ({ name }),
    ),
  };
}

function meta(store: WikiStore, name: string, params: Params, caller: Caller) {
  if (name === 'siteinfo') return siteInfo(store, caller);
  if (name === 'allmessages') return { allmessages: [] };
  if (name === 'tokens') {
    const isLogin = params.type === 'login';
    return { tokens: isLogin ? { logintoken: loginTokenOf(caller.session) } : { csrftoken: editTokenOf(caller) } };
  }
  if (name !== 'userinfo') throw new Refusal('badvalue');
  if (!caller.isBot) return { userinfo: { id: 0, name: '127.0.0.1', anon: true, rights: ['read', 'edit'] } };
  const rights = ['read', 'edit', 'createpage', 'bot', ...(caller.quirks.skipsCaptchas ? ['skipcaptcha'] : [])];
  const block = store.blocked && { blockid: 1, blockreason: 'Malfunctioning', blockpartial: false };
  return { userinfo: { id: 3, name: BOT_NAME, rights, ...block } };
}

function query(store: WikiStore, params: Params, caller: Caller) {
  const reply: any = params.titles || params.pageids || params.revids ? queryPages(store, params) : { query: {} };
  for (const name of valuesOf(params.meta)) Object.assign(reply.query, meta(store, name, params, caller));
  for (const name of valuesOf(params.list)) {
    if (!LISTS[name]) throw new Refusal('badvalue');
    const { rows, next } = LISTS[name](store, params);
    reply.query[name] = rows;
    if (next) reply.continue = { ...next, continue: '-||' };
  }
  return reply;
}

function edit(store: WikiStore, params: Params, caller: Caller) {
  const { text = '', summary = '' } = params;
  const { switches } = store;
  if (params.token !== editTokenOf(caller)) throw new Refusal('badtoken');
  if (switches.readOnly) throw new Refusal('readonly', { readonlyreason: 'Maintenance' });
  const page = params.pageid ? store.byId.get(Number(params.pageid)) : store.page(params.title ?? '');
  if (params.pageid && (!page || page.isDeleted)) throw new Refusal('nosuchpageid');
  if (page && params.createonly) throw new Refusal('articleexists');
  if (!page && params.nocreate) throw new Refusal('missingtitle');
  const [denial] = editErrors(store, page);
  const blockinfo = { blockreason: 'Malfunctioning', blockpartial: false };
  if (denial) throw new Refusal(denial, denial === 'blocked' ? { blockinfo } : {});
  if (switches.rateLimited) throw new Refusal('ratelimited');

  const current = page && currentOf(page);
  const base = store.revision(Number(params.baserevid));
  const merged = base && current ? merge(base.text, text, current.text) : text;
  const known = new Set(linksIn(current?.text ?? ''));
  const added = linksIn(merged).filter((link) => !known.has(link));
  const matches = added.flatMap((link) => store.blacklist.flatMap((pattern) => pattern.exec(link)?.[0] ?? []));
  // PHP keeps the keys of a list that has lost its repeats, and then writes it as a mapping.
  const unique = [...matches.entries()].filter(([at, match]) => matches.indexOf(match) === at);
  const listed = unique.every(([at], place) => at === place) ? [...new Set(matches)] : Object.fromEntries(unique);
  if (matches.length > 0) throw new Refusal('spamblacklist', { spamblacklist: { matches: listed } });
  if ((switches.captcha && added.length > 0) || caller.quirks.captchaFilter?.test(merged))
    return { edit: { result: 'Failure', captcha: { type: 'simple', id: '1' } } };

  const saved = store.save(page?.title ?? params.title!, merged, caller.isBot ? BOT_NAME : '127.0.0.1', summary);
  const change = saved === current ? { nochange: true } : { oldrevid: saved.parentId, newrevid: saved.id };
  return { edit: { result: 'Success', pageid: saved.page.id, title: saved.page.title, ...change } };
}

/** Oldest first and 50 to a page. A page past the last gives the last. */
function commentlist({ comments = [] }: WikiStore, params: Params) {
  const boxes = comments.flatMap(({ page, text }, at) => {
    const body = escapeText(text).replace(/https?:\S+/g, (url) => `<a href="${url}">${url.slice(0, 20)}…</a>`);
    return page.id === Number(params.pageID)
      ? `<div id="comment-${at + 1}"><div class="c-comment"><p>${body}</p></div></div>`
      : [];
  });
  const pager = Math.min(Number(params.pagerPage), Math.ceil(boxes.length / 50));
  return { commentlist: { html: boxes.slice((pager - 1) * 50, pager * 50).join('') } };
}

function parse(store: WikiStore, { text = '' }: Params, { quirks }: Caller) {
  const { cannotRender } = quirks;
  if (cannotRender === 'disabled') throw new Refusal('moduledisabled');
  if (cannotRender instanceof RegExp ? cannotRender.test(text) : cannotRender)
    throw new Error('The parser has run out of memory');
  return { parse: { text: render(store, text, quirks.rejects), categories: [], templates: [] } };
}

const ACTIONS: Record<string, typeof query> = { query, edit, parse, commentlist, templatedata: templateData };

export function answer(store: WikiStore, params: Params, caller: Caller) {
  const { lag, isPrivate } = store.switches;
  const action = ACTIONS[params.action ?? ''];
  if (!action) throw new Refusal('badvalue');
  if (isPrivate && !caller.isBot && params.type !== 'login') throw new Refusal('readapidenied');
  if (params.maxlag && lag > Number(params.maxlag)) throw new Refusal('maxlag', { lag, type: 'db' });
  if (params.assert && !caller.isBot) throw new Refusal('assertuserfailed');
  if (params.assertuser && params.assertuser !== BOT_NAME) throw new Refusal('assertnameduserfailed');
  return {
    ...action(store, params, caller),
    ...(params.curtimestamp && { curtimestamp: isoSecond(store.clock.now()) }),
  };
}
