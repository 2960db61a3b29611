import { FIRST_LOOK, type FirstLook, firstLook } from '../../citations/on-demand/first-look.ts';
import { UsageError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { PRIVATE_WIKI } from '../../wiki/wiki.ts';
import type { ExitStatus, GlobalOptions } from '../action.ts';
import { withOnlyWiki } from '../choices.ts';
import { printJson, say, terminalReporter } from '../output.ts';
import { withContext } from '../session.ts';
import { showEdit } from '../show-work.ts';

/** `watch WIKI_URL`: the newcomer's first minute. */
export function showFirstLook(address: string, options: GlobalOptions): Promise<ExitStatus> {
  const adjust = withOnlyWiki('first-look', address);
  // Whatever stops the look is thrown and printed, so the warning about it would only repeat that.
  const reporter = { ...terminalReporter(), warn: () => {}, alarm: () => {} };
  return withContext(
    options,
    { store: 'scratch', interactive: true, contact: true, adjust, reporter },
    async (context): Promise<ExitStatus> => {
      const wiki = context.wikis.get('first-look');
      await wiki.login();
      if (!(await wiki.sharesLinks())) throw new UsageError(`${PRIVATE_WIKI} "citekeeper init" writes the config.`);
      const { name } = await wiki.site();
      say(
        `Reading the newest changes of ${name}, for up to ${FIRST_LOOK.references} references or a minute. Nothing is saved or stored.`,
      );
      const look = await firstLook(context, wiki, {
        link(page, { url, verdict, reason, provisional }) {
          if (options.json) printJson({ type: 'link', page, url, verdict, reason, provisional });
          else say(`${verdict.padEnd(8)} [${page}] ${url}: ${reason}`);
        },
        edit: (edit) => showEdit(edit, options.json),
      });
      for (const line of sumUp(look)) say(line);
      say(`To keep watching this wiki, run: citekeeper init ${wiki.config.url}`);
      return 0;
    },
  );
}

function sumUp({ edits, links, references, reviewed, failed, passedOver }: FirstLook): string[] {
  if (edits === 0) return ['Found nothing, because the wiki lists no recent changes to its articles.'];
  if (links === 0) return [`Found nothing, because none of the newest ${plural(edits, 'edit')} added a link.`];
  return [
    `Read ${plural(edits, 'edit')} that added ${plural(links, 'link')}, and found ${plural(references, 'reference')} to look after.`,
    ...[...passedOver].map(([reason, count]) => `Passed over ${count}: ${reason}.`),
    ...(failed > 0
      ? [`The archive gave no answer for ${plural(failed, 'link')}. Check the network, or try again later.`]
      : []),
    ...(reviewed < references ? [`The minute ran out with ${references - reviewed} not settled.`] : []),
  ];
}
