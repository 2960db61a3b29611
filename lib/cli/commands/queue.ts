import { readFile } from 'node:fs/promises';
import type { Caller, CommandReply } from '../../capture-commands/call.ts';
import type { CaptureOptions, CommandName } from '../../capture-commands/catalog.ts';
import { perform } from '../../capture-commands/perform.ts';
import { fillStash } from '../../capture-commands/queueing.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import type { ExitStatus, GlobalOptions, Run } from '../action.ts';
import type { Needs } from '../backend.ts';
import { urlsFrom } from '../choices.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';

/** Not the login name, because a request's author goes into WARCs that may be published. No nick has a space. */
export const TERMINAL: Caller = {
  name: 'the operator',
  role: 'operator',
  spell: (command) => (command === 'capture' ? 'citekeeper capture' : `citekeeper queue ${command}`),
  readFile: (path) =>
    readFile(path).catch((error: unknown) => {
      throw new UsageError(`${path} is neither a URL nor a file that can be read: ${messageOf(error)}`);
    }),
};

export function showReplies(replies: CommandReply[], options: GlobalOptions): ExitStatus {
  for (const { text, json } of replies) {
    if (!json) say(text);
    else if (options.json) printJson(json);
    else print(text.replaceAll('\n', ' '));
  }
  return replies.some(({ failed }) => failed) ? 1 : 0;
}

/** The other commands only act on items that are there. */
const STORES: Partial<Record<CommandName, Needs['store']>> = { capture: 'kept', dripfeed: 'existing' };

export function queueCommand(name: CommandName): Run<object> {
  return (args, options) =>
    withContext(options, { store: STORES[name] ?? 'any' }, async (context) =>
      showReplies(await perform({ context, caller: TERMINAL }, name, args, options), options),
    );
}

export const stash: Run<CaptureOptions> = async ([name = '', file], options) => {
  const urls = await urlsFrom([], file);
  return withContext(options, { store: 'kept' }, async (context) =>
    showReplies(await fillStash({ context, caller: TERMINAL }, urls, { ...options, stash: name }), options),
  );
};
