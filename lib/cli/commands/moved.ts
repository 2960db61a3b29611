import { moveWiki } from '../../app/wiki-addresses.ts';
import type { Run } from '../action.ts';
import { chosenWiki } from '../choices.ts';
import { print, printJson } from '../output.ts';
import { withContext } from '../session.ts';

export const moved: Run<object> = ([named], options) =>
  withContext(options, { store: 'existing', anyAddress: true }, async ({ config, table }) => {
    const wiki = chosenWiki(config, named);
    const from = await moveWiki(table, wiki);
    if (options.json) printJson({ id: wiki.id, from });
    else if (from) print(`The work of ${wiki.id}, stored for ${from}, goes on at the address in the config.`);
    else print(`The address of ${wiki.id} has not changed.`);
    return 0 as const;
  });
