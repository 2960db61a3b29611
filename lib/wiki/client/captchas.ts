import { z } from 'zod';
import { Rows } from '../../storage/schema.ts';
import { urlsIn } from '../../wikitext/parse/links.ts';
import type { Wiki } from '../wiki.ts';
import type { Session } from './account.ts';
import { shaped } from './replies.ts';

/** Tells an abuse filter's captcha, which is for one edit, from one that the account gets for every new link. The replies are alike. */

const rightsReply = z.object({ query: z.object({ userinfo: z.object({ rights: z.array(z.string()) }) }) });

/** Notes that an account which has no exemption got a new link through. */
export async function noteSavedLinks(wiki: Wiki, { rights }: Session, before: string, after: string): Promise<void> {
  const { table } = wiki.context;
  if (rights.includes('skipcaptcha') || (await table.get(Rows.addsLinks(wiki.id)))) return;
  if (urlsIn(after).size > urlsIn(before).size) await table.put({ ...Rows.addsLinks(wiki.id), data: true });
}

export async function isCaptchaForOneEdit(wiki: Wiki): Promise<boolean> {
  const { table } = wiki.context;
  // The session's rights are those of its login, which may be weeks old.
  const { rights } = shaped(rightsReply, await wiki.query({ meta: 'userinfo', uiprop: 'rights' })).query.userinfo;
  if (rights.includes('skipcaptcha')) return true;
  if (!(await table.get(Rows.addsLinks(wiki.id)))) return false;
  // A saved edit explains one captcha only, since the wiki may have turned them on for all.
  await table.delete(Rows.addsLinks(wiki.id));
  return true;
}
