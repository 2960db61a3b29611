import type { Repair } from './repair.ts';

/** Takes our dead-link tag off a link that shows the work again. */
export const untag: Repair = {
  verdicts: ['alive'],
  statuses: ['unarchived', 'tagged'],
  propose(citation) {
    const hasOurTag = citation.status === 'tagged' || citation.cited.deadTag === 'ours';
    return hasOurTag && citation.isBack() ? { operation: { type: 'untag' } } : undefined;
  },
};
