import type { Clock } from '../core/time.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { SharedState } from './shared-state.ts';

export interface SemaphoreState {
  /** When each holder's permit lapses, or null if it lasts until it is released. */
  holders: Record<string, number | null>;
}

export interface Permits {
  limit: number;
  /** Without this, they last until they are released. */
  until?: number;
  /** Holders that are known to have finished. Their permits are released in the same write. */
  finished?: string[];
}

const holding = ({ holders }: SemaphoreState, now: number): [string, number | null][] =>
  Object.entries(holders).filter(([, until]) => until === null || until > now);

/** Counting semaphores by name, for the whole deployment. */
export class Semaphores {
  private readonly states: SharedState<SemaphoreState>;

  constructor(
    table: Table,
    private readonly clock: Clock,
  ) {
    this.states = new SharedState(table, clock, {
      keyOf: Rows.semaphore,
      unused: { holders: {} },
      afterWrongClock: (state) => ({ holders: Object.fromEntries(holding(state, Number.POSITIVE_INFINITY)) }),
      isPermanent: ({ holders }) => Object.values(holders).includes(null),
    });
  }

  /** Who holds a permit, and until when. */
  async holders(name: string): Promise<Map<string, number | null>> {
    return new Map(holding(await this.states.read(name), this.clock.now()));
  }

  /** Gives permits to as many of the holders as fit, in order, and returns those. Acquiring one again renews it. */
  async acquire(name: string, wanting: string[], { limit, until, finished = [] }: Permits): Promise<string[]> {
    let granted: string[] = [];
    await this.states.update(name, (state, now) => {
      const before = holding(state, now);
      const holders = new Map(before.filter(([holder]) => !finished.includes(holder)));
      granted = wanting.filter(
        (holder) => (holders.has(holder) || holders.size < limit) && holders.set(holder, until ?? null),
      );
      return granted.length > 0 || holders.size < before.length ? { holders: Object.fromEntries(holders) } : undefined;
    });
    return granted;
  }

  async release(name: string, ...finished: string[]): Promise<void> {
    await this.acquire(name, [], { limit: 0, finished });
  }
}
