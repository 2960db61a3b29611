import { readableTime } from '../core/time.ts';
import { type Job, lastNote, type Subject, triesOf } from './job.ts';

/** Where a piece of work stands, for the terminal, the viewer and IRC to format. A job's data stay out of it. */
export interface StatusView extends Subject, Pick<Job, 'id' | 'kind' | 'step' | 'history'> {
  /** One word: the job's state, or that of the link or item which it works. */
  state: string;
  /** When it goes on, if that is known and still to come. */
  dueAt?: number;
  /** Why it stands there, or how it ended. */
  note?: string;
  /** Errors and crashes at its present step. */
  tries: number;
}

export function statusOfJob(job: Job, now: number): StatusView {
  const { id, kind, state, step, history, data } = job;
  const dueAt = state === 'waiting' && job.dueAt > now ? job.dueAt : undefined;
  const { url, wiki, page } = data;
  return {
    id,
    kind,
    state,
    step,
    dueAt,
    note: job.result?.message ?? lastNote(job),
    tries: triesOf(job),
    history,
    url,
    wiki,
    page,
  };
}

/** "waiting, due on 2027-01-02 07:30 UTC. Rate limited: wayback-index". */
export function describeStatus({ state, dueAt, note }: StatusView): string {
  return `${state}${dueAt ? `, due on ${readableTime(dueAt)}` : ''}${note ? `. ${note}` : ''}`;
}
