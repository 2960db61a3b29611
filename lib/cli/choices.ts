import { type Config, parseConfig } from '../config/schema.ts';
import { parseDuration } from '../config/values.ts';
import { TASKS, type TaskName, type WikiConfig } from '../config/wikis.ts';
import { UsageError } from '../core/errors.ts';
import { visibleAddress } from '../core/invisible.ts';
import { readUrlList } from '../core/url-list.ts';

/** Options that several commands share. */

export function requireWikis({ wikis }: Config): WikiConfig[] {
  if (wikis.length > 0) return wikis;
  throw new UsageError(
    'No wiki is configured. Run "citekeeper init WIKI_URL", or try one with "citekeeper watch WIKI_URL".',
  );
}

export function chosenWiki(config: Config, id: string | undefined): WikiConfig {
  const wikis = requireWikis(config);
  const matching = wikis.filter((wiki) => id === undefined || wiki.id.toLowerCase() === id.toLowerCase());
  if (matching[0] && matching.length === 1) return matching[0];
  const problem = id === undefined ? 'Several wikis are configured' : `No wiki has the id "${id}"`;
  throw new UsageError(`${problem}. Give --wiki with one of ${wikis.map((wiki) => wiki.id).join(', ')}.`);
}

/** For a command that is given a wiki's address, and needs no config. */
export function withOnlyWiki(id: string, address: string): (config: Config) => Config {
  const url = /^[a-z][a-z\d+.-]*:\/\//i.test(address) ? address : `https://${address}`;
  const { wikis } = parseConfig({ wikis: { id, url } }, 'The wiki');
  return (config) => ({ ...config, wikis });
}

export function tasksNamed(names: string[]): TaskName[] {
  return names
    .flatMap((list) => list.split(','))
    .map((name) => {
      const task = TASKS.find((known) => known === name.trim().toLowerCase());
      if (!task) throw new UsageError(`--task must be one of ${TASKS.join(', ')}, not "${name}".`);
      return task;
    });
}

export function parseDomain(name: string): string {
  const { host, pathname } = URL.parse(name.includes('://') ? name : `https://${name.replace(/^\*\./, '')}`) ?? {};
  // A prefix must not quietly become its whole domain.
  if (!host || pathname?.includes('*'))
    throw new UsageError(`--domain must be a name such as example.org, not "${name}".`);
  return host;
}

/** A span back from now, or an ISO date or time, which is UTC unless it says otherwise. */
export function parseSince(text: string, now: number): number {
  const iso = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i.exec(text.trim());
  const time = iso
    ? Date.parse(`${iso[1]}T${iso[2] ?? '00:00'}${iso[3]?.replace(/^(utc|z)$/i, 'Z') ?? 'Z'}`)
    : now - (parseDuration(text) ?? Number.NaN);
  if (time <= now) return time;
  throw new UsageError(`--since must be a span such as 3d, or a past time such as 2027-01-31T09:00Z, not "${text}".`);
}

/** The addresses that a command was given: its arguments, then those of `--from`. */
export async function urlsFrom(args: string[], from?: string): Promise<string[]> {
  const urls = args.map(visibleAddress).concat(from === undefined ? [] : await readUrlList(from));
  if (urls.length > 0) return urls;
  throw new UsageError(
    from === undefined
      ? 'Give at least one URL, or a list with --from FILE.'
      : `There is no URL in ${from === '-' ? 'standard input' : from}.`,
  );
}

/** Each host's first link, then each one's second, so that the workers do not all wait for one host. */
export function inTurns(urls: string[]): string[] {
  const counts = new Map<string, number>();
  const turns: string[][] = [];
  for (const url of new Set(urls)) {
    const host = url.split('/', 3)[2] ?? '';
    const turn = counts.get(host) ?? 0;
    counts.set(host, turn + 1);
    turns[turn] ??= [];
    turns[turn].push(url);
  }
  return turns.flat();
}
