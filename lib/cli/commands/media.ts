import { UsageError } from '../../core/errors.ts';
import { entryJson, entryLine, LIST_TITLES, LISTS, mediaList } from '../../media/lists.ts';
import { mediaNotices } from '../../media/status.ts';
import type { ExitStatus, GlobalOptions, Run } from '../action.ts';
import { print, say } from '../output.ts';
import { withContext } from '../session.ts';

export interface MediaOptions extends GlobalOptions {
  from?: string;
  backfill?: boolean;
  wiki?: string;
  list?: string | true;
}

export const media: Run<MediaOptions> = async (urls, options) => {
  const wishes = [urls.length > 0 || options.from, options.backfill, options.list].filter(Boolean);
  if (wishes.length !== 1) throw new UsageError('Give one of these: addresses of videos, --backfill or --list.');
  if (options.wiki && !options.backfill) throw new UsageError('--wiki goes with --backfill.');
  if (options.list) return printLists(options);
  const { backfill, preserve } = await import('./media-work.ts');
  return options.backfill ? backfill(options) : preserve(urls, options);
};

async function printLists(options: MediaOptions): Promise<ExitStatus> {
  const lists = LISTS.filter((list) => options.list === true || options.list === list);
  if (lists.length === 0) throw new UsageError(`--list must be one of ${LISTS.join(', ')}, not "${options.list}".`);
  return withContext(options, { store: 'any' }, async (context): Promise<ExitStatus> => {
    for (const list of lists) {
      let page = await mediaList(context.table, list);
      if (!options.json) print(`${LIST_TITLES[list]}:${page.entries.length === 0 ? ' none' : ''}`);
      for (;;) {
        for (const entry of page.entries) print(options.json ? entryJson(entry) : `  ${entryLine(entry)}`);
        if (!page.next) break;
        page = await mediaList(context.table, list, { from: page.next });
      }
    }
    for (const notice of await mediaNotices(context, Date.now())) say(notice);
    return 0;
  });
}
