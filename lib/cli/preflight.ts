import { recordAddress } from '../app/wiki-addresses.ts';
import type { WikiConfig } from '../config/wikis.ts';
import type { Context } from '../context.ts';
import { messageOf, RetryLater } from '../core/errors.ts';
import { say } from './output.ts';

/** Logs in, and ties the id to the wiki that answered before any work is stored under it. */
export async function reach(context: Context, id: string): Promise<void> {
  const wiki = context.wikis.get(id);
  await wiki.login();
  await recordAddress(context.table, wiki.config, (await wiki.site()).api);
}

/** Says at the start what would otherwise only show days later. Gives false if a wiki cannot be worked on. */
export async function preflight(context: Context, wikis: WikiConfig[]): Promise<boolean> {
  const canSnapshot = await context.archives.canSnapshot();
  let isSound = true;
  for (const { id } of wikis) {
    try {
      await reach(context, id);
    } catch (error) {
      if (!(error instanceof RetryLater)) throw error;
      say(messageOf(error));
      isSound = false;
    }
  }
  if (isSound && !canSnapshot && wikis.length > 0) {
    say(
      'CITEKEEPER_WAYBACK_KEYS is not set, so only existing snapshots are used. Free keys: https://archive.org/account/s3.php',
    );
  }
  return isSound;
}
