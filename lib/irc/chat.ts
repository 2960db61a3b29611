import { Command, CommanderError } from 'commander';
import { closest, distance } from 'fastest-levenshtein';
import type { Caller, CommandCall } from '../capture-commands/call.ts';
import { COMMAND_NAMES, COMMANDS, type CommandName } from '../capture-commands/catalog.ts';
import { perform } from '../capture-commands/perform.ts';
import type { Context } from '../context.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { shorten } from '../core/text.ts';

/** Turns a line of chat into a command, and its result into replies. Nothing here knows of connections. */

const MAX_REPLIES = 10;
const HELP = '!help';
const SPELLINGS = new Map(COMMAND_NAMES.flatMap((name) => COMMANDS[name].chat.map((word) => [word, name] as const)));

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are IRC's codes for colour, bold and the like
const FORMATTING = /\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]/g;

/** As in a shell, but a quote counts only where a value begins: many URLs hold an apostrophe. */
const WORD = /(--?[\w-]+=)?(?:"((?:\\.|[^"\\])*)"|'([^']*)'|“([^”]*)”)(?=\s|$)|\S+/g;

function splitWords(text: string): string[] {
  return [...text.matchAll(WORD)].map(([whole, flag = '', double, single, curly]) => {
    const quoted = double?.replace(/\\(["\\])/g, '$1') ?? single ?? curly;
    if (quoted !== undefined) return flag + quoted;
    if (/^(--?[\w-]+=)?["'“]/.test(whole)) throw new UsageError(`The quote in ${shorten(whole, 40)} is not closed.`);
    return whole;
  });
}

const spell = (name: CommandName): string => COMMANDS[name].chat[0];

function parserOf(name: CommandName): Command {
  const silent = { writeOut: () => {}, writeErr: () => {} };
  return COMMANDS[name].declare(new Command(spell(name)).exitOverride().configureOutput(silent));
}

function helpFor(name: CommandName): string {
  const { chat, summary, needs } = COMMANDS[name];
  const parser = parserOf(name);
  const options = parser.options.filter(({ hidden }) => !hidden);
  const flags = options.map(({ flags, argChoices }) =>
    argChoices ? flags.replace(/<.*>/, argChoices.join('|')) : flags,
  );
  const usage = `${chat.join(' or ')} ${parser
    .usage()
    .replace(flags.length > 0 ? '' : '[options]', '')
    .trim()}`.trim();
  const rights = { stranger: '', member: '', voice: ' Needs +v.', operator: ' Needs +o.' }[needs];
  return `Use ${usage} to ${summary}.${rights}${flags.length > 0 ? ` Options: ${flags.join('; ')}` : ''}`;
}

function help({ config }: Context, topic: string): string {
  const name = ['', '!', '!!'].map((prefix) => SPELLINGS.get(prefix + topic.toLowerCase())).find(Boolean);
  if (name) return helpFor(name);
  const list = COMMAND_NAMES.map((each) => COMMANDS[each].chat.join('/')).join(', ');
  const manual = config.viewer.url ? ` More is at ${config.viewer.url}/docs` : '';
  return `I capture web pages with a browser. Commands: ${list}. "${HELP} COMMAND" explains one.${manual}`;
}

function unknownCommand(word: string): string {
  const nearest = closest(word, [...SPELLINGS.keys(), HELP]);
  const isNear = distance(word, nearest) <= Math.max(1, Math.floor(word.length / 3));
  return `There is no command ${shorten(word, 30)}. ${isNear ? `Did you mean ${nearest}?` : `"${HELP}" lists them.`}`;
}

async function repliesTo(call: CommandCall, name: CommandName, rest: string): Promise<string[]> {
  const words = COMMANDS[name].prose ? ['--', ...rest.split(/\s+/).filter(Boolean)] : splitWords(rest);
  const parser = parserOf(name);
  try {
    parser.parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return [helpFor(name)];
    const problem = error.message.replace(/^error: /, '').replace(/\.?$/, '.');
    const quotes = error.code === 'commander.excessArguments' && name === 'capture' ? ' Put a text in quotes.' : '';
    return [`That did not work: ${problem}${quotes} See "${HELP} ${spell(name)}".`];
  }
  const replies = (await perform(call, name, parser.args, parser.opts())).map(({ text }) => text);
  const surplus = replies.length - MAX_REPLIES;
  return surplus > 1 ? [...replies.slice(0, MAX_REPLIES), `${surplus} more are not shown.`] : replies;
}

/** The command in a line of chat, if it holds one. */
export function commandIn(line: string): { word: string; rest: string } | undefined {
  const [, word, rest = ''] = /^(!!?[a-z][\w-]*)(?:\s+(.*))?$/is.exec(line.replace(FORMATTING, '').trim()) ?? [];
  return word ? { word: word.toLowerCase(), rest } : undefined;
}

/** The replies to a line of chat. It never throws, and gives none to a line that is no command. */
export async function answer(
  context: Context,
  who: Omit<Caller, 'spell' | 'readFile'>,
  line: string,
): Promise<string[]> {
  const command = commandIn(line);
  if (!command) return [];
  const { word, rest } = command;
  if (word === HELP) return [help(context, rest)];
  const name = SPELLINGS.get(word);
  if (!name) return [unknownCommand(word)];
  try {
    return await repliesTo({ context, caller: { ...who, spell } }, name, rest);
  } catch (error) {
    if (error instanceof UsageError) return [error.message];
    // The cause can name paths and accounts, which are not for the channel.
    context.reporter.warn(`${word} from ${who.name} failed: ${messageOf(error)}`);
    return ['That failed on my side. The cause is in my log.'];
  }
}
