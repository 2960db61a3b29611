import { z } from 'zod';
import type { RenderQuery } from './rendering.ts';
import { inBatches, shaped } from './replies.ts';

const messagesReply = z.object({
  query: z
    .object({ allmessages: z.array(z.object({ name: z.string(), content: z.string().optional() })).default([]) })
    .prefault({}),
});

/** Those of some of MediaWiki's own messages that the wiki has, in the language of its articles. */
export async function interfaceMessages(query: RenderQuery, names: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const batch of inBatches(names)) {
    const reply = await query({
      action: 'query',
      meta: 'allmessages',
      uselang: 'content',
      ammessages: batch.join('|'),
    });
    for (const { name, content } of shaped(messagesReply, reply).query.allmessages)
      if (content) found.set(name, content.trim());
  }
  return found;
}
