import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import { messageOf } from '../core/errors.ts';

/** The body came whole, but is not in the encoding that it was said to be in, or in none that we know. */
export class UndecodableError extends Error {
  override readonly name = 'UndecodableError';
}

type Chunks = AsyncIterable<Buffer>;

// Servers often end a compressed body early, and browsers show what came.
const LENIENT = { finishFlush: constants.Z_SYNC_FLUSH };
/** Four bytes of zstd can stand for 128 kB, so little is decoded at a time, and the reader can stop it. */
const ZSTD_STEP = 256;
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

async function* unzstd(chunks: Chunks): Chunks {
  const out: Buffer[] = [];
  const decoder = new Decompress((bytes) => void out.push(Buffer.from(bytes)));
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      decoder.push(chunk.subarray(at, at + ZSTD_STEP));
      yield* out.splice(0);
    }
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
  let breakage: unknown;
  async function* received(): Chunks {
    try {
      yield* raw;
    } catch (error) {
      breakage = error;
    }
  }
  try {
    yield* encodings.reduceRight((chunks, name) => DECODERS.get(name)?.(chunks) ?? chunks, received());
  } catch (error) {
    throw breakage ?? new UndecodableError(`The body is not valid ${encodings.join(', ')}: ${messageOf(error)}`);
  }
  if (breakage) throw breakage;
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
