import { TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding, type SnifferOptions } from 'encoding-sniffer/sniffer';
import { UsageError } from './errors.ts';

/** Its message names the file. */
export class EncodingError extends UsageError {}

/** An XML declaration ends within this many bytes. */
export const DECLARATION_BYTES = 128;

/** UTF-8, unless a byte order mark says otherwise. */
const PLAIN: SnifferOptions = { userEncoding: 'utf-8' };
/** Also the encoding that an XML declaration names. */
const DECLARED: SnifferOptions = { defaultEncoding: 'utf-8', maxBytes: DECLARATION_BYTES };

type Decode = (bytes?: Uint8Array, options?: { stream: boolean }) => string;

/** It throws where a lenient decoder would write U+FFFD. Node 20's own reads Windows-1252 as Latin-1. */
function strictDecoder(start: Uint8Array, sniffing: SnifferOptions, name: string): Decode {
  const encoding = getEncoding(start, sniffing);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, options) => {
    try {
      return decoder.decode(bytes, options);
    } catch {
      throw new EncodingError(
        `${name} is not valid ${encoding} text: it may be in another encoding, such as Windows-1252. Save it as UTF-8.`,
      );
    }
  };
}

/** A person's text file. No encoding is guessed, because a wrong guess turns an address into another. */
export function decodeText(bytes: Uint8Array, name = 'The file'): string {
  return strictDecoder(bytes, PLAIN, name)(bytes);
}

/** The same for a stream, which may be XML. `start` repeats at least its first `DECLARATION_BYTES`. */
export async function* decodeStream(
  start: Uint8Array,
  chunks: AsyncIterable<Uint8Array>,
  name: string,
): AsyncGenerator<string> {
  const decode = strictDecoder(start, DECLARED, name);
  for await (const chunk of chunks) yield decode(chunk, { stream: true });
  yield decode();
}
