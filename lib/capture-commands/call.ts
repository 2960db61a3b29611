import { type CaptureItem, readItem } from '../capture/item.ts';
import { isItemId } from '../capture/kinds.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../core/errors.ts';
import { shorten } from '../core/text.ts';
import { type CallerRole, type CommandName, ROLES } from './catalog.ts';

/** Who gives a command, and through what. */
export interface Caller {
  name: string;
  role: CallerRole;
  /** Where they hear of an item's end. */
  audience?: string;
  /** How they would type a command. */
  spell(command: CommandName): string;
  /** Only for someone at this machine's own terminal. */
  readFile?(path: string): Promise<Buffer>;
}

/** One line of an answer, for people and for programs. */
export interface CommandReply {
  text: string;
  json?: Record<string, unknown>;
  /** What was asked about is not there, or could not be done. */
  failed?: true;
}

export interface CommandCall {
  context: Context;
  caller: Caller;
}

const MAX_PROSE = 500;

const WHO: Record<Exclude<CallerRole, 'stranger'>, string> = {
  member: 'those in the channel',
  voice: 'voiced users (+v) and operators (+o)',
  operator: 'operators (+o)',
};

export function demand({ role }: Caller, needs: CallerRole, what: string): void {
  if (needs === 'stranger' || ROLES.indexOf(role) >= ROLES.indexOf(needs)) return;
  const where = role === 'stranger' && needs !== 'member' ? ', and only in the channel' : '';
  throw new UsageError(`${what} is only for ${WHO[needs]}${where}.`);
}

export function prose(words: (string | undefined)[]): string {
  const text = words.join(' ').trim();
  if (text.length > MAX_PROSE) throw new UsageError(`The text is longer than ${MAX_PROSE} characters.`);
  return text;
}

export function unknownItem(id: string): string {
  return isItemId(id) ? `There is no item ${id}.` : `"${shorten(id, 60)}" is not an item's id, which is a UUID.`;
}

export async function findItem({ context }: CommandCall, id = ''): Promise<CaptureItem> {
  const item = await readItem(context.table, id);
  if (!item) throw new UsageError(unknownItem(id));
  return item;
}
