import { Cache } from '../core/cache.ts';
import { shorten } from '../core/text.ts';
import { DAY, MINUTE } from '../core/time.ts';
import { hostOf } from '../core/url.ts';
import { allEntries, updateRow } from '../storage/rows.ts';
import { Index, Rows } from '../storage/schema.ts';
import { isAhead } from '../storage/wrong-clock.ts';
import type { WebContext } from './context.ts';

export const HABITS = ['blocks-us', 'archive-refuses', 'soft-404'] as const;
export type Habit = (typeof HABITS)[number];

export interface HostHabit {
  host: string;
  habit: Habit;
  /** False when a person has said that the host does not have the habit. */
  holds: boolean;
  source: 'learned' | 'operator' | 'config';
  reason: string;
  /** When a learned habit is forgotten. */
  until?: number;
  /** For `soft-404`: a digest of what the host shows for a missing page. */
  sign?: string;
}

export type Habits = Partial<Record<Habit, HostHabit>>;

// Firewalls change their minds sooner than sites change their software.
const LIFETIMES: Record<Habit, number> = { 'blocks-us': 3 * DAY, 'archive-refuses': 30 * DAY, 'soft-404': 30 * DAY };
const CONFIG_KEYS = { 'blocks-us': 'blocksUs', 'archive-refuses': 'archiveRefuses', 'soft-404': 'soft404' } as const;

/** The problem sites: what was learned about each, and what the operator says instead. */
export class Hosts {
  private readonly rows: Cache<Promise<Habits>>;
  /** The most specific host comes first. */
  private readonly configured: HostHabit[];

  constructor(private readonly context: Pick<WebContext, 'table' | 'clock' | 'config'>) {
    this.rows = new Cache(context.clock, MINUTE);
    this.configured = context.config.hosts
      .toSorted((a, b) => b.host.length - a.host.length)
      .flatMap((entry) =>
        HABITS.flatMap((habit): HostHabit[] => {
          const holds = entry[CONFIG_KEYS[habit]];
          return holds === undefined
            ? []
            : [{ host: entry.host, habit, holds, source: 'config', reason: 'Set in the configuration' }];
        }),
      );
  }

  async has(url: string | URL, habit: Habit): Promise<boolean> {
    return (await this.find(url, habit))?.holds ?? false;
  }

  find(url: string | URL, habit: Habit): Promise<HostHabit | undefined> {
    return this.findAt(hostOf(typeof url === 'string' ? new URL(url) : url), habit);
  }

  /** Costs no write when the habit is known already, and never replaces a person's word. */
  async learn(url: string | URL, habit: Habit, reason: string, sign?: string): Promise<void> {
    if (await this.find(url, habit)) return;
    const host = hostOf(new URL(url));
    const until = this.context.clock.now() + LIFETIMES[habit];
    const learned: HostHabit = {
      host,
      habit,
      holds: true,
      source: 'learned',
      reason: shorten(reason, 160),
      until,
      sign,
    };
    await this.change(host, (habits) => ({ [habit]: learned, ...habits }));
  }

  /** The operator's word, which stays until it is forgotten. */
  async override(host: string, habit: Habit, holds: boolean): Promise<void> {
    const set: HostHabit = { host, habit, holds, source: 'operator', reason: 'Set with "citekeeper hosts"' };
    await this.change(host, (habits) => ({ ...habits, [habit]: set }));
  }

  async forget(host: string): Promise<void> {
    await this.context.table.delete(Rows.host(host));
    this.rows.delete(host);
  }

  /** The habits in force for one host. */
  async of(host: string): Promise<HostHabit[]> {
    const found = await Promise.all(HABITS.map((habit) => this.findAt(host, habit)));
    return found.filter((habit) => habit !== undefined);
  }

  /** The habits in force: those of the config, then the others by host. */
  async list(limit: number): Promise<HostHabit[]> {
    const listed = [...this.configured];
    for await (const { index } of allEntries(this.context.table, Index.hosts())) {
      if (listed.length >= limit) break;
      listed.push(...(await this.of(index.sk)).filter(({ source }) => source !== 'config'));
    }
    return listed.slice(0, limit);
  }

  private async findAt(host: string, habit: Habit): Promise<HostHabit | undefined> {
    const set = this.configured.find((entry) => entry.habit === habit && `.${host}`.endsWith(`.${entry.host}`));
    if (set) return set;
    const read = async (): Promise<Habits> => (await this.context.table.get(Rows.host(host)))?.data ?? {};
    const stored = (await this.rows.share(host, read))[habit];
    return stored && this.inForce(stored) ? stored : undefined;
  }

  private inForce({ until, habit }: HostHabit): boolean {
    const now = this.context.clock.now();
    return until === undefined || (until > now && !isAhead(until - LIFETIMES[habit], now));
  }

  private async change(host: string, change: (habits: Habits) => Habits): Promise<void> {
    await updateRow(this.context.table, Rows.host(host), (stored = {}) => {
      const data = change(Object.fromEntries(Object.entries(stored).filter(([, habit]) => this.inForce(habit))));
      const last = Math.max(...Object.values(data).map(({ until }) => until ?? Number.POSITIVE_INFINITY));
      return { data, index: { pk: Index.hosts(), sk: host }, expiresAt: Number.isFinite(last) ? last : undefined };
    });
    this.rows.delete(host);
  }
}
