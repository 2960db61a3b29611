import { z } from 'zod';
import { oneLine, shorten } from '../../core/text.ts';

/** A parameter that is `undefined` or `false` is left out, since MediaWiki takes any value for true. */
export type Params = Record<string, string | number | boolean | readonly (string | number)[] | undefined>;

/** The most titles, pages or revisions that any account may name in one request. */
export const BATCH = 50;

export const timestamp = z.string().transform((text) => Date.parse(text));

/** PHP writes a list as a mapping once repeats have been taken out of it. */
const phpList = z.array(z.string()).or(z.record(z.string(), z.string()).transform((items) => Object.values(items)));

const apiError = z.object({
  code: z.string(),
  info: z.string().default(''),
  readonlyreason: z.string().optional(),
  blockinfo: z.object({ blockpartial: z.boolean().optional(), blockreason: z.string().optional() }).optional(),
  spamblacklist: z.object({ matches: phpList }).optional(),
});

export const envelope = z.looseObject({
  error: apiError.optional(),
  continue: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
});

export type ApiReply = z.output<typeof envelope>;

/** The wiki's own words, fit for one line of ours. */
export function quoted(text: string): string {
  return `"${shorten(oneLine(text).trim(), 200)}"`;
}

/** The wiki understood the request and turned it down. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;

  constructor(readonly detail: z.output<typeof apiError>) {
    super(`The wiki answered ${detail.code}: ${quoted(detail.info)}`);
    this.code = detail.code;
  }
}

export function shaped<Shape extends z.ZodType>(shape: Shape, reply: unknown): z.output<Shape> {
  const parsed = shape.safeParse(reply);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`The wiki's reply has an unexpected form at ${z.core.toDotPath(issue?.path ?? [])}`);
}

/** Throws the error in a reply, if it holds one. */
export function accepted(reply: unknown): unknown {
  const { error } = shaped(envelope, reply);
  if (error) throw new ApiError(error);
  return reply;
}

export function inBatches<Item>(items: readonly Item[], size: number = BATCH): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
