import { undoSince } from '../../citations/safety/undo.ts';
import { plural } from '../../core/text.ts';
import { readableTime } from '../../core/time.ts';
import { readService } from '../../wiki/limits.ts';
import type { Run } from '../action.ts';
import { chosenWiki, parseSince } from '../choices.ts';
import { say, terminalReporter } from '../output.ts';
import { stopSignal, withContext } from '../session.ts';
import { showEdit } from '../show-work.ts';

export const undo: Run<{ since: string; wiki?: string; dryRun?: boolean }> = (_, options) => {
  const since = parseSince(options.since, Date.now());
  // Whatever stops an edit is thrown and printed, so the warning about it would only repeat that.
  const reporter = { ...terminalReporter(), warn: () => {} };
  return withContext(options, { store: 'kept', contact: true, reporter }, async (context) => {
    const wiki = context.wikis.get(chosenWiki(context.config, options.wiki).id);
    if ((await context.breakers.state(readService(wiki.id))).stopped) {
      say(
        `${wiki.id} is paused, so its pages cannot be read. Run "citekeeper resume" and at once "citekeeper pause --edits", under which undo works.`,
      );
      return 1;
    }
    const saves = wiki.config.mode === 'edit' && !options.dryRun;
    if (!saves && !options.dryRun) say(`${wiki.id} is in ${wiki.config.mode} mode, so the diffs are only shown.`);
    const stop = stopSignal();
    let [pages, problems] = [0, 0];
    for await (const { page, edit, problem } of undoSince(context, wiki, since, saves)) {
      if (edit) showEdit(edit, options.json);
      if (problem) say(`Left on ${page}: ${problem}`);
      pages += Number(Boolean(edit));
      problems += Number(Boolean(problem));
      if (stop.aborted) break;
    }
    const what = pages > 0 ? `the bot's changes to ${plural(pages, 'page')}` : 'nothing';
    say(`${saves ? 'Took' : 'Would take'} back ${what} since ${readableTime(since)}.`);
    return problems > 0 ? 1 : 0;
  });
};
