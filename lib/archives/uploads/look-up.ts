import { z } from 'zod';
import type { WebContext } from '../../web/context.ts';
import { Endpoint, unexpected } from '../providers/endpoint.ts';
import { ITEM_LOOKUPS } from './item.ts';

const recordSchema = z.object({
  error: z.string().optional(),
  is_dark: z.boolean().optional(),
  servers_unavailable: z.boolean().optional(),
  pending_tasks: z.boolean().optional(),
  metadata: z.object({}).optional(),
  files: z.array(z.object({ name: z.string(), source: z.string().optional(), md5: z.string().optional() })).optional(),
});

export interface RemoteItem {
  /** A dark item was taken down: its name stays taken, and it must not be uploaded under another. */
  state: 'absent' | 'dark' | 'present';
  /** What was uploaded, without what the Archive derived from it. */
  files: { name: string; md5?: string }[];
  /** Changes to the item are still queued. */
  busy: boolean;
}

/** What archive.org holds under an identifier. Throws `RetryLater` when it cannot tell. */
export function lookUpItem(context: WebContext, identifier: string): Promise<RemoteItem> {
  const endpoint = new Endpoint(context, { title: 'archive.org', limit: ITEM_LOOKUPS });
  const address = `${context.config.uploads.url}/metadata/${encodeURIComponent(identifier)}`;
  return endpoint.ask(identifier, address, {}, async (response) => {
    if (response.status !== 200) throw unexpected(response);
    const { data: record } = recordSchema.safeParse(JSON.parse(await response.text()));
    if (!record || record.error) throw new Error(record?.error ?? 'its reply is no record of an item');
    if (record.is_dark) return { state: 'dark', files: [], busy: false };
    if (record.servers_unavailable) throw new Error("the item's storage is unreachable");
    return {
      state: record.metadata || record.files ? 'present' : 'absent',
      files: (record.files ?? []).filter(({ source }) => source === 'original'),
      busy: record.pending_tasks ?? false,
    };
  });
}
