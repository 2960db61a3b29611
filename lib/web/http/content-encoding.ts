import { pipeline, Readable, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import { capped } from '../../core/capped.ts';
import { messageOf } from '../../core/errors.ts';

/** The body came whole, but is not in the encoding that it was said to be in, or in none that we know. */
export class UndecodableError extends Error {
  override readonly name = 'UndecodableError';
}

type Chunks = AsyncIterable<Buffer>;

// Servers often end a compressed body early, and browsers show what came.
const LENIENT = { finishFlush: constants.Z_SYNC_FLUSH };
/** Four bytes of zstd can stand for 128 kB, so little is decoded at a time, and the reader can stop it. */
const ZSTD_STEP = 256;
const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
const MAX_ZSTD = 8 * 1024 * 1024;
const MAX_ZSTD_BLOCKS = 2000;
const MAX_ENCODINGS = 3;

/** Chooses its decoder by the first byte, since `deflate` is sent both with and without its header. */
async function* unzip(chunks: Chunks): Chunks {
  const rest = chunks[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  async function* all(): Chunks {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  const [byte = 0] = first.value;
  const hasHeader = byte === 0x1f || (byte & 0x0f) === 8;
  yield* through(all(), hasHeader ? createUnzip(LENIENT) : createInflateRaw(LENIENT));
}

const through = (chunks: Chunks, decoder: Transform): Chunks => pipeline(chunks, decoder, () => {});

/** Whether every frame asks for a window within the 8 MB that HTTP allows. The decoder would allocate any. */
function hasFairWindows(body: Buffer): boolean {
  for (let at = body.indexOf(ZSTD_MAGIC); at >= 0; at = body.indexOf(ZSTD_MAGIC, at + 1)) {
    const [descriptor = 0, window = 0] = body.subarray(at + 4);
    const isOneSegment = (descriptor & 0x20) !== 0;
    // A frame of one segment has the size of its content for a window. Only sizes of four bytes and more can be too large.
    const size = body.subarray(at + 5 + ([0, 1, 2, 4][descriptor & 3] ?? 0)).subarray(0, [0, 0, 4, 8][descriptor >> 6]);
    const bytes = isOneSegment ? size.reduceRight((sum, byte) => sum * 256 + byte, 0) : 2 ** (10 + (window >> 3));
    if (bytes > MAX_ZSTD) return false;
  }
  return true;
}

/** We never ask for zstd, so it comes only in snapshots, of which we read the start. */
async function* unzstd(chunks: Chunks): Chunks {
  const body = await buffer(capped(chunks, MAX_ZSTD));
  if (!hasFairWindows(body)) throw new Error('its window is too large');
  const blocks: Buffer[] = [];
  const decoder = new Decompress((bytes) => void blocks.push(Buffer.from(bytes)));
  for (let [at, count] = [0, 0]; at < body.length; at += ZSTD_STEP) {
    decoder.push(body.subarray(at, at + ZSTD_STEP));
    count += blocks.length;
    // Each block costs a copy of the window.
    if (count > MAX_ZSTD_BLOCKS) throw new Error('it has too many blocks');
    yield* blocks.splice(0);
  }
}

const DECODERS = new Map<string, (chunks: Chunks) => Chunks>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', (chunks) => through(chunks, createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH }))],
  ['zstd', unzstd],
]);

async function* undone(raw: Readable, encodings: string[]): Chunks {
  let bodyError: unknown;
  async function* received(): Chunks {
    try {
      yield* raw;
    } catch (error) {
      bodyError = error;
    }
  }
  try {
    yield* encodings.reduceRight((chunks, name) => DECODERS.get(name)?.(chunks) ?? chunks, received());
  } catch (error) {
    throw bodyError ?? new UndecodableError(`The body is not valid ${encodings.join(', ')}: ${messageOf(error)}`);
  }
  if (bodyError) throw bodyError;
}

/**
 * A body without its content encodings. The header may be repeated or blank, and servers put charsets in it, so names
 * that we do not know are passed over: bytes that are then still encoded show as unreadable.
 */
export function decoded(raw: Readable, header: string | string[] | undefined): Readable {
  if (!header) return raw;
  const names = [header].flat().flatMap((value) =>
    value
      .toLowerCase()
      .split(',')
      .map((name) => name.trim()),
  );
  // Archives repeat the origin's header beside their own.
  const encodings = [...new Set(names)].filter((name) => DECODERS.has(name)).slice(0, MAX_ENCODINGS);
  if (encodings.length === 0) return raw;
  return Readable.from(undone(raw, encodings), { objectMode: false }).once('close', () => raw.destroy());
}
