import { type LookupAddress, lookup } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { codeOf } from '../../core/errors.ts';

/** Node gives name look-ups half of its four threads. */
const THREADS = 2;
const LONGEST_WAIT = 500;
const SILENCE = new Set(['ETIMEOUT', 'ESERVFAIL']);

/** Asks the configured name servers, which takes no thread but knows nothing of the hosts file. */
async function askNameServers(host: string): Promise<LookupAddress[]> {
  const resolver = new Resolver({ timeout: 3000, tries: 2 });
  return (await resolver.resolve4(host)).map((address) => ({ address, family: 4 }));
}

/**
 * The system's look-up, such that a few slow names cannot make all the others time out. A name that has to wait is
 * put to the name servers instead. Only the system may say that it does not exist. For callers that want all addresses.
 */
export function unblockedLookup(
  system: LookupFunction = lookup,
  ask: typeof askNameServers = askNameServers,
): LookupFunction {
  const waiting = new Set<() => void>();
  /** These are known to be quick. */
  const answered = new Set<() => void>();
  let running = 0;

  const startNext = (): void => {
    const [next] = answered.size > 0 ? answered : waiting;
    if (!next || running >= THREADS) return;
    answered.delete(next);
    waiting.delete(next);
    running++;
    next();
  };

  return (host, options, callback) => {
    const start = (): void => {
      clearTimeout(timer);
      system(host, options, (...result) => {
        running--;
        startNext();
        callback(...result);
      });
    };
    const goRound = (): Promise<void> =>
      ask(host).then(
        (addresses) => {
          if (waiting.delete(start)) callback(null, addresses);
        },
        (error) => {
          if (!waiting.delete(start)) return;
          if (!SILENCE.has(codeOf(error) ?? '')) answered.add(start);
          else callback(Object.assign(new Error(`No answer came for the name ${host}`), { code: 'EAI_AGAIN' }), []);
        },
      );
    const timer = setTimeout(goRound, LONGEST_WAIT);
    waiting.add(start);
    startNext();
  };
}
