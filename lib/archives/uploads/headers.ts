import { shorten } from '../../core/text.ts';
import type { Item } from './item.ts';

/** The limit on headers is not published. Common servers take 8 kB a line. */
const MAX_VALUE_BYTES = 6000;

/** Every value is wrapped, so that no text can end its header or pass for a wrapped one. */
function wrapped(value: string): string {
  for (let length = MAX_VALUE_BYTES; ; length = Math.floor(length * 0.8)) {
    const text = Buffer.from(shorten(value, length)).toString();
    const encoded = encodeURIComponent(text).replaceAll('(', '%28').replaceAll(')', '%29');
    if (encoded.length <= MAX_VALUE_BYTES) return `uri(${encoded})`;
  }
}

export function metadataHeaders(metadata: Item['metadata']): Record<string, string> {
  return Object.fromEntries(
    Object.entries(metadata).flatMap(([field, values]) =>
      [values ?? []]
        .flat()
        .filter(Boolean)
        .map((value, at) => [
          `x-archive-meta${String(at).padStart(2, '0')}-${field.replaceAll('_', '--')}`,
          wrapped(value),
        ]),
    ),
  );
}
