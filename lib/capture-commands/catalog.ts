import { type Command, InvalidArgumentError, Option } from 'commander';
import { USER_AGENTS, type UserAgentChoice } from '../capture/browser/user-agents.ts';

/** The commands of both the chat bot and the command line: their arguments, options and who may use them. */

/** Each role may do all that those before it may. A `stranger` is not in the channel, or writes in private. */
export const ROLES = ['stranger', 'member', 'voice', 'operator'] as const;

export type CallerRole = (typeof ROLES)[number];

export interface CaptureOptions {
  explanation?: string;
  explain?: string;
  userAgent: UserAgentChoice;
  nice: number;
  customJs?: string;
  skipUrlValidation?: boolean;
  pipeline?: string;
  stash?: string;
  depth?: number;
}

/** With its tries added, an item stays below the priority at which work counts as background. */
const MAX_NICE = 900;

function integer(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^[-+]?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** What can be said of one item, and of a whole list. */
export function withItemOptions(command: Command): Command {
  return command
    .option('-e, --explanation <text>', 'why the page is captured')
    .addOption(new Option('--explain <text>').hideHelp())
    .addOption(
      new Option('-u, --user-agent <name>', 'what the browser says it is').choices(USER_AGENTS).default('default'),
    )
    .option('-n, --nice <number>', 'the priority: lower runs first', integer(-MAX_NICE, MAX_NICE), 0)
    .option('--custom-js <url>', 'a script to run in the page, whose first line is //! mnbot v1')
    .option('--skip-url-validation', 'queue a URL that looks wrong')
    .option('--pipeline <name>', 'let only this pipeline take it')
    .option('--depth <steps>', 'follow outlinks within the site', integer(0, 20));
}

export interface CommandSpec {
  /** Its spellings in chat. Replies use the first. */
  chat: [string, ...string[]];
  summary: string;
  needs: CallerRole;
  /** Its last argument is prose, in which quotes and dashes mean nothing. */
  prose?: true;
  declare(command: Command): Command;
}

export type CommandName =
  'capture' | 'status' | 'explain' | 'whereis' | 'limbo' | 'pipelines' | 'abort' | 'reclaim' | 'dripfeed';

export const COMMANDS: Record<CommandName, CommandSpec> = {
  capture: {
    chat: ['!brozzle', '!b'],
    summary: 'capture a page with a browser, into a WARC',
    needs: 'voice',
    declare: (command) =>
      withItemOptions(command.argument('<url>')).option('--stash <name>', 'keep it in a stash until it is dripfed'),
  },
  status: {
    chat: ['!status'],
    summary: 'show the queue, or the items with these ids or URLs',
    needs: 'stranger',
    declare: (command) => command.argument('[id-or-url...]'),
  },
  explain: {
    chat: ['!explain', '!e'],
    summary: "set an item's explanation, or clear it",
    needs: 'member',
    prose: true,
    declare: (command) => command.argument('<id>').argument('[text...]'),
  },
  whereis: {
    chat: ['!whereis', '!w'],
    summary: 'name the pipeline that last claimed an item',
    needs: 'stranger',
    declare: (command) => command.argument('<id>'),
  },
  limbo: {
    chat: ['!limbo'],
    summary: 'list the items that have been claimed for more than a day',
    needs: 'stranger',
    declare: (command) => command,
  },
  pipelines: {
    chat: ['!pipelines'],
    summary: 'list the pipelines, with their heartbeats and claims',
    needs: 'stranger',
    declare: (command) => command,
  },
  abort: {
    chat: ['!abort'],
    summary: 'end an item, and the pages that its --depth added',
    needs: 'voice',
    prose: true,
    declare: (command) => command.argument('<id>').argument('[reason...]'),
  },
  reclaim: {
    chat: ['!!reclaim'],
    summary: 'take a stuck item from its pipeline, as a failed try',
    needs: 'operator',
    prose: true,
    declare: (command) => command.argument('<id>').argument('<reason...>'),
  },
  dripfeed: {
    chat: ['!!dripfeed'],
    summary: "keep this many of a stash's items in the queue; 0 stops it",
    needs: 'operator',
    declare: (command) => command.argument('<stash>').argument('<concurrency>'),
  },
};

export const COMMAND_NAMES = Object.keys(COMMANDS) as CommandName[];
