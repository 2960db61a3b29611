import type { UploadProgress } from '../../archives/uploads/upload.ts';
import type { OldJob } from './shapes.ts';

/** Where each kind of job keeps its upload's progress. */
const PROGRESS: Record<string, string> = { media: 'upload', 'capture-upload': 'progress' };

/** An upload's progress counted its resends, which are now among its job's retries. */
export function withResendsAsRetries(job: OldJob): OldJob {
  const field = PROGRESS[job.kind];
  if (!field || !job.data[field]) return job;
  const { resends, ...progress } = job.data[field] as UploadProgress & { resends?: number };
  const retries = resends ? { ...job.retries, lost: resends } : job.retries;
  return { ...job, retries, data: { ...job.data, [field]: progress } };
}
