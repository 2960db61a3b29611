import { type CommandCall, type CommandReply, demand } from './call.ts';
import { type CaptureOptions, COMMANDS, type CommandName } from './catalog.ts';
import { abort, dripfeed, explain, reclaim } from './changes.ts';
import { capture } from './queueing.ts';
import { limbo, pipelines, status, whereis } from './reports.ts';

type Performer = (call: CommandCall, args: string[], options: CaptureOptions) => Promise<CommandReply[]>;

const PERFORMERS: Record<CommandName, Performer> = {
  capture,
  status,
  explain,
  whereis,
  limbo,
  pipelines,
  abort,
  reclaim,
  dripfeed,
};

/** Does a command whose words its catalog entry has parsed. A refusal is thrown as a `UsageError`. */
export async function perform(
  call: CommandCall,
  name: CommandName,
  args: string[],
  options: object,
): Promise<CommandReply[]> {
  demand(call.caller, COMMANDS[name].needs, call.caller.spell(name));
  return PERFORMERS[name](call, args, options as CaptureOptions);
}
