import { escapeText } from 'entities/escape';
import { CookieJar } from 'tough-cookie';
import { PEOPLES_PASSWORD, serveMediaWiki } from './mediawiki-server.ts';
import { templatePages } from './mediawiki-templates.ts';
import { ADMIN, BOT, BOT_NAME, EDITOR, type Templates, type TestWiki } from './test-wiki.ts';

type Call = (params: Record<string, string | number | Blob>) => Promise<any>;

/** A client that shares no code with the one under test. */
function visitor(api: string): Call {
  const jar = new CookieJar();
  return async (params) => {
    const body = new FormData();
    for (const [name, value] of Object.entries({ format: 'json', formatversion: '2', ...params }))
      body.set(name, value);
    const response = await fetch(api, { method: 'POST', body, headers: { cookie: jar.getCookieStringSync(api) } });
    for (const line of response.headers.getSetCookie()) jar.setCookieSync(line, api);
    const reply: any = await response.json();
    if (reply.error) throw new Error(`MediaWiki refused ${params.action}: ${JSON.stringify(reply.error)}`);
    return reply;
  };
}

async function token(call: Call, type: string) {
  return (await call({ action: 'query', meta: 'tokens', type })).query.tokens[`${type}token`];
}

async function person(api: string, name: string): Promise<Call> {
  const call = visitor(api);
  if (name !== ADMIN && name !== BOT_NAME) {
    const account = { username: name, password: PEOPLES_PASSWORD, retype: PEOPLES_PASSWORD, createreturnurl: api };
    await call({ action: 'createaccount', ...account, createtoken: await token(call, 'createaccount') });
  }
  await call({ action: 'login', lgname: name, lgpassword: PEOPLES_PASSWORD, lgtoken: await token(call, 'login') });
  const csrf = await token(call, 'csrf');
  return (params) => call({ assertuser: name, ...params, token: csrf });
}

function dumpOf(title: string, text: string) {
  const made = '<timestamp>2015-01-01T00:00:00Z</timestamp><contributor><username>Ann</username></contributor>';
  const page = `<title>${title}</title><revision>${made}<text>${escapeText(text)}</text></revision>`;
  return new Blob([`<mediawiki version="0.11"><page>${page}</page></mediawiki>`]);
}

/** A real MediaWiki. `settings` is PHP for LocalSettings.php. */
export async function startMediaWiki({ language = 'en', templates = 'en' as Templates, settings = '' } = {}) {
  const server = await serveMediaWiki(language, settings);
  const read = visitor(server.api);
  const people = new Map<string, Promise<Call>>();
  const as = async (name: string, params: Parameters<Call>[0]) => {
    if (!people.has(name)) people.set(name, person(server.api, name));
    return (await people.get(name)!)(params);
  };
  const revisions = async (titles: string, more: Parameters<Call>[0]): Promise<any[]> =>
    (await read({ action: 'query', prop: 'revisions', titles, ...more })).query.pages[0].revisions ?? [];
  const save = async (user: string, title: string, params: Parameters<Call>[0]): Promise<number> =>
    (await as(user, { action: 'edit', title, ...params })).edit.newrevid ?? (await revisions(title, {}))[0].revid;

  const wiki: TestWiki = {
    api: server.api,
    bot: BOT,
    edit: (title, text, { user = EDITOR, summary = '' } = {}) => save(user, title, { text, summary }),
    text: async (title) => (await revisions(title, { rvprop: 'content', rvslots: 'main' }))[0]?.slots.main.content,
    history: async (title) =>
      (await revisions(title, { rvdir: 'newer', rvlimit: 'max' })).map(({ revid, user, comment }) => ({
        id: revid,
        user,
        comment,
      })),
    move: (from, to) => as(ADMIN, { action: 'move', from, to }),
    remove: (title) => as(ADMIN, { action: 'delete', title }),
    undelete: (title) => as(ADMIN, { action: 'undelete', title }),
    importPage: (title, text) => as(ADMIN, { action: 'import', interwikiprefix: 'other', xml: dumpOf(title, text) }),
    protect: (title) => as(ADMIN, { action: 'protect', title, protections: 'edit=sysop' }),
    undo: (title, undo) => save(EDITOR, title, { undo }),
    hideRevision: (ids) => as(ADMIN, { action: 'revisiondelete', type: 'revision', ids, hide: 'content' }),
    blacklist: async (pattern) => void (await save(ADMIN, 'MediaWiki:Spam-blacklist', { appendtext: `\n${pattern}` })),
    // An automatic block of the address would hit everyone on loopback, so none is asked for.
    block: () => as(ADMIN, { action: 'block', user: BOT_NAME, reason: 'Malfunctioning' }),
    unblock: () => as(ADMIN, { action: 'unblock', user: BOT_NAME }),
    close: server.close,
  };
  for (const [title, text] of templatePages(templates)) await wiki.edit(title, text, { user: ADMIN });
  return {
    ...server,
    ...wiki,
    /** The HTML of some wikitext. */
    render: async (text: string): Promise<string> =>
      (await read({ action: 'parse', text, title: 'Sample', contentmodel: 'wikitext', prop: 'text' })).parse.text,
  };
}

export type RealWiki = Awaited<ReturnType<typeof startMediaWiki>>;
