import { z } from 'zod';
import { shorten } from '../../core/text.ts';
import { isoSecond } from '../../core/time.ts';
import { Rows } from '../../storage/schema.ts';
import { urlsIn } from '../../wikitext/links.ts';
import { limitsOf } from '../limits.ts';
import type { Wiki } from '../wiki.ts';
import { isLoggedOut, type Session } from './account.ts';
import { WikiUnavailableError } from './outages.ts';
import { PROTECTED, type WikiPage } from './pages.ts';
import { ApiError, type Params, quoted, shaped } from './replies.ts';
import { neighbours, type Revision } from './revisions.ts';

export interface PageEdit {
  /** The page as it was read, or the title of one to create. */
  page: WikiPage | { title: string };
  text: string;
  summary: string;
  /** Runs when nothing but sending is left: the place to record the intent. */
  beforeSend?: () => Promise<void>;
  /** For taking our own edits back: goes on while editing is stopped, and sleeps for its token. The shut-off page still holds. */
  despitePause?: boolean;
}

export type EditResult =
  | { result: 'saved'; revisionId: number }
  | { result: 'unchanged' | 'conflict' | 'gone' }
  | { result: 'refused'; reason: string }
  | { result: 'blacklisted'; matches: string[] };

export const MAX_SUMMARY = 500;
/** The value that Wikimedia asks of bots, in seconds. */
const MAX_LAG = 5;

const CONFLICT = /^(editconflict|articleexists)$/;
const GONE = /^(missingtitle|pagedeleted|nosuchpageid|nosuchrevid)$/;
const THIS_EDIT = /^(abusefilter|cantcreate|contenttoobig|hookaborted|invalidtitle|spam|phalanx|filtered)/;
const ANY_EDIT = /^(permissiondenied|noedit|writeapidenied|confirmemail|badaccess)/;

const editReply = z.object({
  edit: z.object({
    result: z.string(),
    newrevid: z.int().optional(),
    captcha: z.unknown().optional(),
    spamblacklist: z.string().optional(),
    info: z.string().optional(),
  }),
});

/**
 * Sends one edit, within the rate limit. When it throws after `beforeSend`, the edit may have been saved all the same:
 * ask `revisionsSince` before trying again.
 */
export async function saveEdit(wiki: Wiki, edit: PageEdit): Promise<EditResult> {
  const { api, config, context } = wiki;
  if (config.mode !== 'edit') return { result: 'refused', reason: `The wiki is in ${config.mode} mode` };
  const usual = limitsOf(config).edit;
  const limit = edit.despitePause ? { ...usual, name: `${usual.name}:undo` } : usual;
  await api.startAfresh();
  await api.outages.liftOnce(limit.name);
  await context.throttle.acquire(limit, { maxWait: edit.despitePause ? Number.POSITIVE_INFINITY : undefined });
  return api.outages.reporting(api.outages.guard(limit.name, () => send(wiki, edit)));
}

/** The page's later revisions, oldest first. */
export function revisionsSince(wiki: Wiki, pageId: number, revisionId: number): Promise<Revision[]> {
  return neighbours(wiki.query, { pageId, id: revisionId }, 'newer', Number.POSITIVE_INFINITY);
}

async function send(wiki: Wiki, edit: PageEdit): Promise<EditResult> {
  const { api } = wiki;
  await api.account.session();
  // Throws for a release that cannot report edit conflicts to us.
  await wiki.site();
  const shutOff = await shutoffReason(wiki);
  if (shutOff) throw new WikiUnavailableError(shutOff);
  await edit.beforeSend?.();
  const params = paramsOf(wiki, edit);
  return api.asUser(async (session) => {
    try {
      // The token goes last, so that a request which is cut short is refused.
      const result = await resultOf(wiki, await api.transport.post({ ...params, token: session.editToken }, session));
      if (result.result === 'saved' && 'id' in edit.page)
        await noteSavedLinks(wiki, session, edit.page.text, edit.text);
      return result;
    } catch (error) {
      if (!(error instanceof ApiError) || isLoggedOut(error)) throw error;
      return error.code === 'captcha' ? atCaptcha(wiki) : refusalOf(wiki, error, 'id' in edit.page);
    }
  });
}

function paramsOf(wiki: Wiki, { page, text, summary }: PageEdit): Params {
  // With `basetimestamp` as well, the account would overwrite its own newer edit with no conflict.
  const target =
    'id' in page
      ? { pageid: page.id, baserevid: page.revisionId, starttimestamp: isoSecond(page.readAt), nocreate: true }
      : { title: page.title, createonly: true };
  return {
    action: 'edit',
    assert: 'user',
    assertuser: wiki.botName,
    maxlag: MAX_LAG,
    ...target,
    bot: true,
    watchlist: 'nochange',
    summary: shorten(summary, MAX_SUMMARY),
    // No `md5`: the wiki checks it after normalising the text by its own language's rules, which we cannot repeat.
    text,
  };
}

async function resultOf(wiki: Wiki, reply: unknown): Promise<EditResult> {
  const { result, newrevid, captcha, spamblacklist, info = result } = shaped(editReply, reply).edit;
  if (result === 'Success') return newrevid ? { result: 'saved', revisionId: newrevid } : { result: 'unchanged' };
  if (spamblacklist) return { result: 'blacklisted', matches: spamblacklist.split('|') };
  return captcha ? atCaptcha(wiki) : { result: 'refused', reason: `The wiki answered ${quoted(info)}` };
}

async function atCaptcha(wiki: Wiki): Promise<EditResult> {
  if (await isCaptchaForOneEdit(wiki))
    return { result: 'refused', reason: 'The wiki asks for a captcha for this edit' };
  throw new WikiUnavailableError(
    `The wiki "${wiki.id}" asks ${wiki.botName} to solve a captcha. Have an administrator put the account in the bot group, or give it the right skipcaptcha.`,
    { account: true, yields: true },
  );
}

function refusalOf(wiki: Wiki, error: ApiError, pageExists: boolean): EditResult {
  const { code, info, blockinfo, spamblacklist } = error.detail;
  const refused = { result: 'refused', reason: error.message } as const;
  if (CONFLICT.test(code)) return { result: 'conflict' };
  if (GONE.test(code)) return { result: 'gone' };
  if (spamblacklist) return { result: 'blacklisted', matches: spamblacklist.matches };
  if (PROTECTED.test(code) || THIS_EDIT.test(code) || blockinfo?.blockpartial) return refused;
  if (code.includes('blocked')) {
    throw new WikiUnavailableError(
      `${wiki.botName} is blocked on the wiki "${wiki.id}": ${quoted(blockinfo?.blockreason || info)}. Take it up with the wiki's administrators; the edits wait until then.`,
      { account: true },
    );
  }
  if (!ANY_EDIT.test(code)) throw error;
  if (!pageExists) return refused;
  throw new WikiUnavailableError(
    `${wiki.botName} may not edit the wiki "${wiki.id}": ${quoted(info)}. Give its bot password the grant "Edit existing pages" at Special:BotPasswords.`,
    { account: true },
  );
}

const rightsReply = z.object({ query: z.object({ userinfo: z.object({ rights: z.array(z.string()) }) }) });

/** Notes that an account which has no exemption got a new link through. */
async function noteSavedLinks(wiki: Wiki, { rights }: Session, before: string, after: string): Promise<void> {
  const { table } = wiki.context;
  if (rights.includes('skipcaptcha') || (await table.get(Rows.addsLinks(wiki.id)))) return;
  if (urlsIn(after).size > urlsIn(before).size) await table.put({ ...Rows.addsLinks(wiki.id), data: true });
}

/** Tells an abuse filter's captcha from one that the account gets for every new link. The replies are alike. */
async function isCaptchaForOneEdit(wiki: Wiki): Promise<boolean> {
  const { table } = wiki.context;
  // The session's rights are those of its login, which may be weeks old.
  const { rights } = shaped(rightsReply, await wiki.query({ meta: 'userinfo', uiprop: 'rights' })).query.userinfo;
  if (rights.includes('skipcaptcha')) return true;
  if (!(await table.get(Rows.addsLinks(wiki.id)))) return false;
  // A saved edit explains one captcha only, since the wiki may have turned them on for all.
  await table.delete(Rows.addsLinks(wiki.id));
  return true;
}

export function shutoffTitle(wiki: Wiki): string {
  return wiki.config.shutoffPage ?? `User:${wiki.botName}/Shutoff`;
}

/** Why the bot must not edit, if its shut-off page says anything but "run". */
export async function shutoffReason(wiki: Wiki): Promise<string | undefined> {
  const title = shutoffTitle(wiki);
  const [page] = await wiki.pagesByTitle([title]);
  if (/^(run|true)?$/i.test(page?.text.trim() ?? '')) return undefined;
  return `Editing of the wiki "${wiki.id}" is shut off by its page ${title}. Blank that page, or make it say "run", to go on.`;
}
