import { hasFailed, jobsWithFailedLinks, retryLinks } from '../../citations/failed-links.ts';
import { isPageJob, pageOfJob } from '../../citations/page-job.ts';
import type { Context } from '../../context.ts';
import { UsageError } from '../../core/errors.ts';
import { plural, shorten } from '../../core/text.ts';
import { failedJobIds } from '../../jobs/backlog.ts';
import type { Run } from '../action.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';

async function checkFailed({ jobs }: Context, id: string): Promise<void> {
  const job = await jobs.get(id);
  if (!job) throw new UsageError(`There is no job ${id}. "citekeeper status" lists the failed ones.`);
  const links = isPageJob(job) ? job.data.links : [];
  if (job.state !== 'failed' && !links.some(hasFailed))
    throw new UsageError(`The job ${id} has not failed: it is ${job.state}.`);
}

async function* everyFailedJob({ table, clock }: Context): AsyncGenerator<string> {
  yield* jobsWithFailedLinks(table);
  yield* failedJobIds(table, clock.now());
}

async function retryDeadLetters({ jobs }: Context, stack: string, json?: boolean): Promise<number> {
  const { withStack } = await import('../../app/aws/stack-backend.ts');
  const { redrive } = await import('../../app/aws/dead-letters.ts');
  // Any other job has been handed out again by the schedule since.
  const awaitsMessage = async (id: string): Promise<boolean> => (await jobs.get(id))?.state === 'queued';
  return withStack(stack, async (deployment, { sqs }) => {
    let count = 0;
    for await (const letter of redrive(sqs, deployment, awaitsMessage)) {
      count++;
      if (json) printJson({ deadLetter: letter });
      else if (letter.resent) print(`Sent again: ${letter.job}`);
      else print(`Removed a dead letter that no job waits for (${letter.stage}): ${shorten(letter.body, 500)}`);
    }
    return count;
  });
}

export const retry: Run<object> = (ids, options) =>
  withContext(options, { store: 'any' }, async (context) => {
    for (const id of ids) await checkFailed(context, id);
    let retried = 0;
    for await (const id of ids.length > 0 ? ids : everyFailedJob(context)) {
      const hadLinks = pageOfJob(id) !== undefined && (await retryLinks(context, id));
      if (!hadLinks && !(await context.jobs.retry(id))) continue;
      retried++;
      if (options.json) printJson({ retried: id });
      else print(`Will try again: ${id}`);
    }
    const letters =
      options.stack && ids.length === 0 ? await retryDeadLetters(context, options.stack, options.json) : 0;
    say(`${plural(retried, 'job')} queued again${letters > 0 ? `, ${plural(letters, 'dead letter')} cleared` : ''}.`);
    return 0 as const;
  });
