import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';
import { isSingle, type MediaLink } from './links/media-link.ts';

/** Control videos are ones that should work. They tell a site that turns us away from a video that is gone. */

/** YouTube's first video, up since 2005. */
const LASTING: MediaLink[] = [
  { site: 'youtube', kind: 'video', id: 'jNQXAC9IVRw', url: 'https://www.youtube.com/watch?v=jNQXAC9IVRw' },
];
const REMEMBERED = 3;

/** Remembers a video that its site has just described. */
export async function noteControl(table: Table, { site, kind, id, url }: MediaLink): Promise<void> {
  if (!isSingle({ kind })) return;
  await updateRow(table, Rows.mediaControls(site), (known = []) =>
    known.some((link) => link.id === id)
      ? undefined
      : { data: [{ site, kind, id, url }, ...known].slice(0, REMEMBERED) },
  );
}

/** The likeliest to work first. */
export async function* controlsFor(table: Table, { site, id }: MediaLink): AsyncGenerator<MediaLink> {
  const isOther = (link: MediaLink): boolean => link.site === site && link.id !== id;
  yield* LASTING.filter(isOther);
  yield* (await table.get(Rows.mediaControls(site)))?.data.filter(isOther) ?? [];
}
