import { z } from 'zod';
import { section } from './section.ts';
import { listOf, oneOf } from './values.ts';

/** The pools that are a queue and a Lambda each, unless `aws.elsewhere` gives them to a worker. */
export const STAGES = ['validate', 'archive', 'edit'] as const;

export type StageName = (typeof STAGES)[number];

export const STACK_NAME = /^[A-Za-z][A-Za-z0-9-]{0,63}$/;

// An SQS event source takes no limit below 2.
const consumers = z.int().min(2).max(1000).default(2);

/** Among the retention times that CloudWatch takes. */
const LOG_DAYS = [1, 3, 5, 7, 14, 30, 60, 90, 180, 365] as const;

export const awsSchema = section({
  stack: z
    .string()
    .regex(STACK_NAME, 'must start with a letter, and hold only letters, digits and -')
    .default('Citekeeper'),
  alarmEmail: z.string().trim().pipe(z.email('must be an e-mail address')).optional(),
  elsewhere: listOf(oneOf(STAGES)).default([]),
  /** The account's limit on concurrent Lambda executions. New accounts get 10. */
  accountConcurrency: z.int().min(1).default(10),
  concurrency: section({ validate: consumers, archive: consumers, edit: consumers }).prefault({}),
  logDays: z.literal(LOG_DAYS, `must be one of the numbers ${LOG_DAYS.join(', ')}, without quotes`).default(30),
});
