import { NOT_BACK } from './evidence.ts';
import type { Repair } from './repair.ts';

/** Sends readers to the address again, but only if it shows what we rescued. A squatter's page loads too. */
export const revive: Repair = {
  task: 'rescue-dead',
  verdicts: ['alive'],
  statuses: ['rescued'],
  async propose(citation) {
    if (!(await citation.showsRescuedWork())) return { reason: NOT_BACK };
    return { operation: { type: 'revive' }, reason: 'It shows the cited work again' };
  },
};
