import { z } from 'zod';
import { STAGES } from '../../config/aws.ts';

/** What the stack tells its functions, in their environment, and the command line, in an SSM parameter. */

export const DEPLOYMENT_VARIABLE = 'CITEKEEPER_DEPLOYMENT';
/** Which part of the pipeline a function is: a stage's name, `schedule` or `doctor`. */
export const PART_VARIABLE = 'CITEKEEPER_PART';

/** `user:password` for `network.proxy`. */
export const PROXY_SECRET = 'CITEKEEPER_PROXY_LOGIN';

const byStage = z.partialRecord(z.enum(STAGES), z.string());

export const deploymentSchema = z.object({
  name: z.string(),
  table: z.string(),
  bucket: z.string(),
  /** The settings are a file, because they may be larger than an environment or a parameter. */
  settings: z.object({ bucket: z.string(), key: z.string() }),
  queues: byStage,
  /** For a function that may read none. */
  noSecrets: z.literal(true).optional(),
});

export const publishedSchema = deploymentSchema.extend({
  deadLetters: byStage,
  doctor: z.string(),
  /** Of the data that its functions read. */
  format: z.int().optional(),
});

export type Deployment = z.output<typeof deploymentSchema>;
export type PublishedDeployment = z.output<typeof publishedSchema>;

export const deploymentParameter = (stack: string): string => `/citekeeper/${stack}/deployment`;
export const secretsPath = (stack: string): string => `/citekeeper/${stack}/secrets/`;
