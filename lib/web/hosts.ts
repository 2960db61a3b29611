import { Cache } from '../core/cache.ts';
import { shorten } from '../core/text.ts';
import { DAY, MINUTE } from '../core/time.ts';
import { hostOf } from '../core/url.ts';
import { allEntries, updateRow } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import { isAhead } from '../storage/wrong-clock.ts';
import type { WebContext } from './context.ts';

export const HOST_FLAGS = ['blocks-us', 'archive-refuses', 'soft-404'] as const;
export type HostFlag = (typeof HOST_FLAGS)[number];

export interface HostFlagEntry {
  host: string;
  /** The flag's name. Rows and JSON output call it this. */
  habit: HostFlag;
  /** False when a person has said that the host does not have the flag. */
  holds: boolean;
  source: 'learned' | 'operator' | 'config';
  reason: string;
  /** When a learned flag is forgotten. */
  until?: number;
  /** For `soft-404`: a digest of what the host shows for a missing page. */
  sign?: string;
}

export type HostFlags = Partial<Record<HostFlag, HostFlagEntry>>;

// Firewalls change their minds sooner than sites change their software.
const LIFETIMES: Record<HostFlag, number> = { 'blocks-us': 3 * DAY, 'archive-refuses': 30 * DAY, 'soft-404': 30 * DAY };
const CONFIG_KEYS = { 'blocks-us': 'blocksUs', 'archive-refuses': 'archiveRefuses', 'soft-404': 'soft404' } as const;

/** The problem sites: what was learned about each, and what the operator says instead. */
export class Hosts {
  private readonly rows: Cache<Promise<HostFlags>>;
  /** The most specific host comes first. */
  private readonly configured: HostFlagEntry[];

  constructor(private readonly context: Pick<WebContext, 'table' | 'clock' | 'config'>) {
    this.rows = new Cache(context.clock, MINUTE);
    this.configured = context.config.hosts
      .toSorted((a, b) => b.host.length - a.host.length)
      .flatMap((entry) =>
        HOST_FLAGS.flatMap((flag): HostFlagEntry[] => {
          const holds = entry[CONFIG_KEYS[flag]];
          return holds === undefined
            ? []
            : [{ host: entry.host, habit: flag, holds, source: 'config', reason: 'Set in the configuration' }];
        }),
      );
  }

  async has(url: string | URL, flag: HostFlag): Promise<boolean> {
    return (await this.find(url, flag))?.holds ?? false;
  }

  find(url: string | URL, flag: HostFlag): Promise<HostFlagEntry | undefined> {
    return this.findAt(hostOf(typeof url === 'string' ? new URL(url) : url), flag);
  }

  /** Costs no write when the flag is known already, and never replaces a person's word. */
  async learn(url: string | URL, flag: HostFlag, reason: string, sign?: string): Promise<void> {
    if (await this.find(url, flag)) return;
    const host = hostOf(new URL(url));
    const until = this.context.clock.now() + LIFETIMES[flag];
    const learned: HostFlagEntry = {
      host,
      habit: flag,
      holds: true,
      source: 'learned',
      reason: shorten(reason, 160),
      until,
      sign,
    };
    await this.change(host, (flags) => ({ [flag]: learned, ...flags }));
  }

  /** The operator's word, which stays until it is forgotten. */
  async override(host: string, flag: HostFlag, holds: boolean): Promise<void> {
    const set: HostFlagEntry = { host, habit: flag, holds, source: 'operator', reason: 'Set with "citekeeper hosts"' };
    await this.change(host, (flags) => ({ ...flags, [flag]: set }));
  }

  async forget(host: string): Promise<void> {
    await this.context.table.delete(Rows.host(host));
    this.rows.delete(host);
  }

  /** The flags in force for one host. */
  async of(host: string): Promise<HostFlagEntry[]> {
    const found = await Promise.all(HOST_FLAGS.map((flag) => this.findAt(host, flag)));
    return found.filter((entry) => entry !== undefined);
  }

  /** The flags in force: those of the config, then the others by host. */
  async list(limit: number): Promise<HostFlagEntry[]> {
    const listed = [...this.configured];
    for await (const { index } of allEntries(this.context.table, Index.hosts())) {
      if (listed.length >= limit) break;
      listed.push(...(await this.of(index.sk)).filter(({ source }) => source !== 'config'));
    }
    return listed.slice(0, limit);
  }

  private async findAt(host: string, flag: HostFlag): Promise<HostFlagEntry | undefined> {
    const set = this.configured.find((entry) => entry.habit === flag && `.${host}`.endsWith(`.${entry.host}`));
    if (set) return set;
    const read = async (): Promise<HostFlags> => (await this.context.table.get(Rows.host(host)))?.data ?? {};
    const stored = (await this.rows.share(host, read))[flag];
    return stored && this.inForce(stored) ? stored : undefined;
  }

  private inForce({ until, habit: flag }: HostFlagEntry): boolean {
    const now = this.context.clock.now();
    return until === undefined || (until > now && !isAhead(until - LIFETIMES[flag], now));
  }

  private async change(host: string, change: (flags: HostFlags) => HostFlags): Promise<void> {
    await updateRow(this.context.table, Rows.host(host), (stored = {}) => {
      const data = change(Object.fromEntries(Object.entries(stored).filter(([, entry]) => this.inForce(entry))));
      const last = Math.max(...Object.values(data).map(({ until }) => until ?? Number.POSITIVE_INFINITY));
      return { data, index: { pk: Index.hosts(), sk: host }, expiresAt: Number.isFinite(last) ? last : undefined };
    });
    this.rows.delete(host);
  }
}
