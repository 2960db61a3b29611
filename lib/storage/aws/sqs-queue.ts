import { SendMessageBatchCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { z } from 'zod';
import type { Message, Queue } from '../queue.ts';

const BATCH = 10;
/** A longer id could not be a row's key. */
const body = z.object({ job: z.string().min(1).max(1000) });

/** The id of the job that a message wakes. Throws on a message that is not ours. */
export function jobOfMessage(text: string): string {
  return body.parse(JSON.parse(text)).job;
}

/** Lambda's event source receives the messages. */
export class SqsQueue implements Queue {
  constructor(
    private readonly client: SQSClient,
    private readonly url: string,
  ) {}

  async send(messages: Message[]): Promise<void> {
    for (let start = 0; start < messages.length; start += BATCH) {
      const Entries = messages.slice(start, start + BATCH).map(({ job, delay }, at) => ({
        Id: String(at),
        MessageBody: JSON.stringify({ job }),
        DelaySeconds: Math.max(0, Math.ceil(delay / 1000)),
      }));
      const { Failed } = await this.client.send(new SendMessageBatchCommand({ QueueUrl: this.url, Entries }));
      if (Failed?.[0]) throw new Error(`SQS refused ${Failed.length} of ${Entries.length} messages: ${Failed[0].Code}`);
    }
  }
}
