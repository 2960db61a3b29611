export const BOT_NAME = 'LinkBot';
/** A bot password must be 32 or more of these characters. */
export const BOT = { username: `${BOT_NAME}@test`, password: 'abcdefghijklmnopqrstuvw012345678' };
export const EDITOR = 'Editor';
export const ADMIN = 'Admin';

/** English citation templates, none, or pages by their full titles. */
export type Templates = 'en' | 'none' | Record<string, string>;

/** What the people of a wiki can do. The stand-in and the real MediaWiki both offer it, so one scenario runs on each. */
export interface TestWiki {
  api: string;
  bot: { username: string; password: string };
  /** Gives the page's revision id afterwards. The user is `Editor` unless another is named. */
  edit(title: string, text: string, options?: { user?: string; summary?: string }): Promise<number>;
  text(title: string): Promise<string | undefined>;
  /** Oldest first. */
  history(title: string): Promise<{ id: number; user: string; comment: string }[]>;
  /** Leaves a redirect behind. */
  move(from: string, to: string): Promise<void>;
  remove(title: string): Promise<void>;
  undelete(title: string): Promise<void>;
  /** Brings in a page from another wiki, where it was written long ago. */
  importPage(title: string, text: string): Promise<void>;
  /** Only administrators may then edit the page. */
  protect(title: string): Promise<void>;
  /** Gives the new revision's id. */
  undo(title: string, revisionId: number): Promise<number>;
  /** Hides the text of a revision that is not the current one. */
  hideRevision(revisionId: number): Promise<void>;
  /** Adds a line, which is a regular expression, to the spam blacklist. */
  blacklist(pattern: string): Promise<void>;
  /** Blocks the bot. */
  block(): Promise<void>;
  unblock(): Promise<void>;
  close(): Promise<void>;
}

/** The settings and environment that point Citekeeper at a test wiki, as the wiki `test` in edit mode. */
export function accessTo(wiki: Pick<TestWiki, 'api' | 'bot'>, settings: any = {}) {
  return {
    wikis: [{ id: 'test', url: wiki.api, mode: 'edit', username: wiki.bot.username, editGap: 0, ...settings }],
    env: { CITEKEEPER_WIKI_TEST_PASSWORD: wiki.bot.password },
  };
}

/** Asks a wiki as a visitor, with none of the client's machinery. */
export const queryOf = (api: string) => async (params: Record<string, string>) => {
  const body = new URLSearchParams({ ...params, format: 'json', formatversion: '2' });
  return (await fetch(api, { method: 'POST', body })).json();
};
