import { z } from 'zod';
import type { Key } from '../storage/table.ts';
import { urlsIn } from '../wikitext/links.ts';
import type { Session } from './account.ts';
import { shaped } from './replies.ts';
import type { Wiki } from './wiki.ts';

/** Tells an abuse filter's captcha, which is for one edit, from one that the account gets for every new link. The replies are alike. */

const rightsReply = z.object({ query: z.object({ userinfo: z.object({ rights: z.array(z.string()) }) }) });

const keyOf = (wiki: Wiki): Key => ({ pk: `adds-links#${wiki.id}`, sk: '-' });

/** Notes that an account which has no exemption got a new link through. */
export async function noteSavedLinks(wiki: Wiki, { rights }: Session, before: string, after: string): Promise<void> {
  const { table } = wiki.context;
  if (rights.includes('skipcaptcha') || (await table.get(keyOf(wiki)))) return;
  if (urlsIn(after).size > urlsIn(before).size) await table.put({ ...keyOf(wiki), data: true });
}

export async function isCaptchaForOneEdit(wiki: Wiki): Promise<boolean> {
  const { table } = wiki.context;
  // The session's rights are those of its login, which may be weeks old.
  const { rights } = shaped(rightsReply, await wiki.query({ meta: 'userinfo', uiprop: 'rights' })).query.userinfo;
  if (rights.includes('skipcaptcha')) return true;
  if (!(await table.get(keyOf(wiki)))) return false;
  // A saved edit explains one captcha only, since the wiki may have turned them on for all.
  await table.delete(keyOf(wiki));
  return true;
}
