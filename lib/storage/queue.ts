/** A message only wakes a worker: the job's row is the truth. */
export interface Message {
  job: string;
  /** Whole seconds on SQS, and 15 minutes at most. */
  delay: number;
}

export const MAX_DELAY = 900_000;

/** Delivers at least once, in any order. */
export interface Queue {
  send(messages: Message[]): Promise<void>;
}
