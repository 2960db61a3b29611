import { type SnapshotData, type SnapshotMove, snapshotId, snapshotKind } from '../archives/snapshots/snapshot.ts';
import type { Context } from '../context.ts';
import { isFinished, type Job } from '../jobs/job.ts';
import { GROUP_PREFIX } from './runs.ts';

export function awaitsSubmission({ step, data }: Job<SnapshotData>): boolean {
  return step === 'submit' && data.submittedAt === undefined;
}

/** Ends a page's capture job, if only sites want it, so that no other runner submits it. A new request reopens it. */
export function withdrawSnapshot(
  { jobs }: Context,
  url: string,
  when: (job: Job<SnapshotData>) => boolean,
): Promise<boolean> {
  return jobs.forceTransition(snapshotKind, snapshotId(url), (job): SnapshotMove | undefined => {
    if (isFinished(job) || job.data.verify || !job.group.startsWith(GROUP_PREFIX) || !when(job)) return undefined;
    return { end: 'done', note: 'The site run took the page back', data: { ...job.data, withdrawn: true } };
  });
}
