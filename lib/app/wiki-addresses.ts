import { z } from 'zod';
import type { WikiConfig } from '../config/wikis.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../core/errors.ts';
import type { Task } from '../jobs/tasks.ts';
import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { NewRow, Table } from '../storage/table.ts';
import { isSameWiki } from '../wiki/address.ts';
import { feedStatus } from '../wiki/changes/poll.ts';

/** A wiki's work is stored under its id, in page and revision numbers that mean other pages on any other wiki. */

const addressSchema = z.object({
  /** As the config gave it. */
  url: z.url(),
  /** Where that led. */
  api: z.url().optional(),
});

export type WikiAddress = z.output<typeof addressSchema>;
type Named = Pick<WikiConfig, 'id' | 'url'>;

/** A login in an address is a secret. */
function withoutLogin(address: string): string {
  return Object.assign(new URL(address), { username: '', password: '' }).href;
}

function fits(stored: WikiAddress, { url, api }: WikiAddress): boolean {
  return withoutLogin(url) === stored.url || isSameWiki(api ?? url, stored.api ?? stored.url);
}

function changed({ id, url }: Named, former: string): UsageError {
  return new UsageError(
    `The work stored under the id "${id}" is that of ${former}, but the config gives ${withoutLogin(url)}. If that is another wiki, give it another id. If it is the same wiki, run "citekeeper moved ${id}".`,
  );
}

/** The address that an id's work belongs to, if that is not this one. */
export async function otherAddress(table: Table, id: string, address: WikiAddress): Promise<string | undefined> {
  const stored = (await table.get(Rows.wikiAddress(id)))?.data;
  return stored && !fits(stored, address) ? stored.url : undefined;
}

export async function refuseChangedAddresses({ config, table }: Pick<Context, 'config' | 'table'>): Promise<void> {
  for (const wiki of config.wikis) {
    const former = await otherAddress(table, wiki.id, wiki);
    if (former) throw changed(wiki, former);
  }
}

/** For a row of an export. */
export async function refuseOtherWiki(table: Table, { pk, sk: id, data }: NewRow<unknown>): Promise<void> {
  const theirs = pk === Rows.wikiAddress('').pk ? addressSchema.parse(data) : undefined;
  const ours = theirs && (await otherAddress(table, id, theirs));
  if (!ours) return;
  throw new UsageError(
    `The id "${id}" stands for ${theirs.url} in the export, and for ${ours} in this store. Import it into an empty store.`,
  );
}

/** Call once the wiki has answered, so that a mistyped address can still be corrected. */
export async function recordAddress(table: Table, wiki: Named, api?: string): Promise<void> {
  const data = { url: withoutLogin(wiki.url), api };
  await updateRow(table, Rows.wikiAddress(wiki.id), (stored) => {
    if (stored && !fits(stored, wiki)) throw changed(wiki, stored.url);
    return !stored || (api && !stored.api) ? { data } : undefined;
  });
}

/** Gives the former address, if it was another. */
export async function moveWiki(table: Table, wiki: Named): Promise<string | undefined> {
  const former = await otherAddress(table, wiki.id, wiki);
  if (former) await table.put({ ...Rows.wikiAddress(wiki.id), data: { url: withoutLogin(wiki.url) } });
  return former;
}

/** For a stack, and for a wiki that was down when `watch` started. */
export function addressTask({ table }: Context, wiki: Named): Task {
  let isRecorded = false;
  return {
    name: `address of ${wiki.id}`,
    async run() {
      const feed = isRecorded ? undefined : await feedStatus({ table }, wiki.id);
      if (!feed || feed.error) return;
      await recordAddress(table, wiki);
      isRecorded = true;
    },
  };
}
