import type { Repair } from './repair.ts';

/** Gives a dead link a snapshot from before its death, or puts forward the one that it has. */
export const rescueDead: Repair = {
  task: 'rescue-dead',
  verdicts: ['dead'],
  statuses: ['unarchived', 'revived'],
  async propose(citation) {
    const { revived } = citation.cited;
    const { snapshot, reason } = revived
      ? { snapshot: revived, reason: 'It has died again' }
      : await citation.snapshotOfDead();
    if (!snapshot) return { reason };
    const status = citation.check.usurped ? 'usurped' : 'dead';
    return { operation: { type: 'add-archive', archive: { url: snapshot.url, time: snapshot.time, status } }, reason };
  },
};
