import type { Clock, Random } from '../../lib/core/time.ts';
import { SECOND } from '../../lib/core/time.ts';
import type { Message } from '../../lib/storage/queue.ts';
import type { IndexEntry, Range, Table } from '../../lib/storage/table.ts';

export interface FaultRates {
  kill: number;
  throttle: number;
  staleIndex: number;
  loseMessage: number;
  repeatMessage: number;
}

const forever = new Promise<never>(() => {});

/** One process's view of the table. Once it is killed, just before or after a write, nothing of it ever goes on. */
export function faultyTable(table: Table, random: Random, rates: FaultRates, count: (fault: string) => void) {
  const life = { killed: false, onKill: () => {} };
  const seen = new Map<string, IndexEntry[]>();
  const strikes = (fault: keyof FaultRates) => random() < rates[fault] && (count(fault) ?? true);
  const dies = () => {
    if (!life.killed && strikes('kill')) {
      life.killed = true;
      life.onKill();
    }
    return life.killed;
  };
  const read = <T>(work: () => Promise<T>) => (life.killed ? forever : work());
  const write = async <T>(work: () => Promise<T>) => {
    if (dies()) return forever;
    if (strikes('throttle')) throw new Error('ProvisionedThroughputExceededException');
    const result = await work();
    return dies() ? forever : result;
  };
  const queryIndex = async (pk: string, range: Range) => {
    // An old answer to the same question: it names rows that have moved on, and misses new ones.
    const question = `${pk} ${range.from} ${range.limit}`;
    const old = seen.get(question);
    if (old && strikes('staleIndex')) return old;
    const entries = await table.queryIndex(pk, range);
    if (seen.size > 5000) seen.clear();
    seen.set(question, entries);
    return entries;
  };
  const view: Table = {
    get: (key) => read(() => table.get(key)),
    query: (pk, range) => read(() => table.query(pk, range)),
    queryIndex: (pk, range) => read(() => queryIndex(pk, range)),
    put: (row, expected) => write(() => table.put(row, expected)),
    delete: (key, version) => write(() => table.delete(key, version)),
    scan: (after) => table.scan(after),
  };
  return { table: view, life };
}

/** Loses, repeats and reorders messages. */
export function faultyQueue(
  clock: Clock,
  random: Random,
  rates: FaultRates,
  count: (fault: string) => void,
  deliver: (job: string) => void,
) {
  return {
    async send(messages: Message[]) {
      for (const { job, delay } of messages) {
        const copies = random() < rates.loseMessage ? 0 : random() < rates.repeatMessage ? 2 : 1;
        if (copies !== 1) count(copies === 0 ? 'loseMessage' : 'repeatMessage');
        for (let copy = 0; copy < copies; copy++) {
          const late = random() < 0.1 ? random() * 90 * SECOND : 0;
          void clock.sleep(Math.max(0, delay) + late).then(() => deliver(job));
        }
      }
    },
  };
}
