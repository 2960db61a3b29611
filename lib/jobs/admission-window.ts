import type { JobContext } from './context.ts';
import type { Job } from './job.ts';

/** Keeps at most `limit` of one producer's jobs in the queues, however many processes admit them. */
export class AdmissionWindow {
  constructor(
    private readonly context: Pick<JobContext, 'semaphores' | 'jobs'>,
    private readonly name: string,
    readonly limit: number,
  ) {}

  /** The ids of the jobs that have a place. */
  async members(): Promise<string[]> {
    return [...(await this.context.semaphores.holders(this.name)).keys()];
  }

  /** Frees the places of the jobs that have left, and gives how many places are free. */
  async reclaim(hasLeft: (job: Job | undefined) => boolean | Promise<boolean>): Promise<number> {
    const members = await this.members();
    const left = await Promise.all(members.map(async (id) => hasLeft(await this.context.jobs.get(id))));
    const finished = members.filter((_, at) => left[at]);
    await this.release(...finished);
    return this.limit - members.length + finished.length;
  }

  /** For a producer that has just read its jobs: only these keep or get a place. Gives how many places are free. */
  async reconcile(queued: string[], until?: number): Promise<number> {
    const members = await this.members();
    const finished = members.filter((id) => !queued.includes(id));
    const returned = queued.filter((id) => !members.includes(id));
    if (finished.length + returned.length > 0)
      await this.context.semaphores.acquire(this.name, returned, { limit: this.limit, until, finished });
    return this.limit - queued.length;
  }

  /** Gives places to as many of these jobs as fit, and returns those. Start a job only once it has one. */
  admit(ids: string[], until?: number): Promise<string[]> {
    return this.context.semaphores.acquire(this.name, ids, { limit: this.limit, until });
  }

  release(...ids: string[]): Promise<void> {
    return this.context.semaphores.release(this.name, ...ids);
  }
}
