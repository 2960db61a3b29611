import { createHash, randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { oneLine } from '../../core/text.ts';
import type { Clock } from '../../core/time.ts';
import { type Exchange, headerValues, mediaType, requestHead, responseHead, type WireRequest } from './exchange.ts';

/** Where a response or resource lies in the file. */
export interface WarcIndexEntry {
  url: string;
  time: number;
  mime: string;
  status: number;
  digest: string;
  offset: number;
  length: number;
  request?: WireRequest;
}

interface WarcRecord {
  fields: Record<string, string | undefined>;
  time: number;
  /** The HTTP head, which is part of the block but not of the payload. */
  head?: Buffer;
  payload: () => AsyncIterable<Buffer> | Buffer[];
  /** The payload is compressed already, so that compressing it again would only take time. */
  dense?: boolean;
}

const DENSE_TYPE = /^(image\/(jpeg|png|gif|webp|avif)|video\/|audio\/(?!.*wav)|font\/woff|application\/g?zip)/;
const BATCH_BYTES = 1024 * 1024;

const recordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** Writes WARC 1.1, with each record as a gzip member of its own. Records go out in the order of the calls. */
export class WarcWriter {
  readonly index: WarcIndexEntry[] = [];
  records = 0;
  private size = 0;
  private batch: Buffer[] = [];
  private written = 0;
  private queue: Promise<void> = Promise.resolve();
  private readonly infoId = recordId();

  constructor(
    readonly path: string,
    private readonly clock: Clock,
    info: Record<string, string | undefined>,
  ) {
    const fields = {
      'WARC-Type': 'warcinfo',
      'WARC-Record-ID': this.infoId,
      'WARC-Warcinfo-ID': undefined,
      'WARC-Filename': basename(path),
      'Content-Type': 'application/warc-fields',
    };
    const payload = Buffer.from(fieldLines({ ...info, format: 'WARC File Format 1.1' }));
    this.enqueue(() => this.write({ fields, time: clock.now(), payload: () => [payload] }));
  }

  addResource(url: string, mime: string, content: Buffer): void {
    const fields = { 'WARC-Type': 'resource', 'WARC-Target-URI': url, 'Content-Type': mime };
    const time = this.clock.now();
    this.enqueue(async () => {
      const place = await this.write({ fields, time, payload: () => [content] });
      this.index.push({ url, time, mime, status: 200, ...place });
    });
  }

  /** The body must have ended. */
  addExchange(exchange: Exchange): void {
    const { request, time, status, headers, body } = exchange;
    const mime = mediaType(headers);
    const id = recordId();
    const fields = (type: string): WarcRecord['fields'] => ({
      'WARC-Type': type,
      'WARC-Target-URI': request.url,
      'WARC-IP-Address': exchange.address,
      'Content-Type': `application/http; msgtype=${type}`,
    });
    this.enqueue(async () => {
      const place = await this.write({
        fields: { ...fields('response'), 'WARC-Record-ID': id, 'WARC-Truncated': exchange.truncated },
        time,
        head: responseHead(exchange),
        payload: () => body.read(),
        dense: DENSE_TYPE.test(mime) || headerValues(headers, 'content-encoding').length > 0,
      });
      this.index.push({ url: request.url, time, mime, status, request, ...place });
      await this.write({
        fields: { ...fields('request'), 'WARC-Concurrent-To': id },
        time,
        head: requestHead(request),
        payload: () => (request.body ? [request.body] : []),
      });
    });
  }

  /** Waits for every record, and throws if any could not be written. */
  async finish(): Promise<void> {
    await this.queue;
    await this.flush();
  }

  private enqueue(work: () => Promise<unknown>): void {
    this.queue = this.queue.then(async () => void (await work()));
    this.queue.catch(() => {});
  }

  private async write(record: WarcRecord): Promise<Pick<WarcIndexEntry, 'digest' | 'offset' | 'length'>> {
    const { head = Buffer.alloc(0), payload } = record;
    const blockHash = createHash('sha256').update(head);
    const payloadHash = createHash('sha256');
    let length = head.length;
    for await (const chunk of payload()) {
      blockHash.update(chunk);
      payloadHash.update(chunk);
      length += chunk.length;
    }
    const digest = `sha256:${payloadHash.digest('hex')}`;
    const fields = fieldLines({
      'WARC-Type': undefined,
      'WARC-Record-ID': recordId(),
      'WARC-Warcinfo-ID': this.infoId,
      'WARC-Date': new Date(record.time).toISOString(),
      ...record.fields,
      'WARC-Block-Digest': `sha256:${blockHash.digest('hex')}`,
      'WARC-Payload-Digest': record.fields['WARC-Type'] === 'warcinfo' ? undefined : digest,
      'Content-Length': String(length),
    });
    const offset = this.size;
    await pipeline(
      async function* () {
        yield Buffer.concat([Buffer.from(`WARC/1.1\r\n${fields}\r\n`), head]);
        yield* payload();
        yield '\r\n\r\n';
      },
      createGzip({ level: record.dense && length > 4096 ? 0 : 4, chunkSize: Math.min(length + 1024, BATCH_BYTES) }),
      async (chunks: AsyncIterable<Buffer>) => {
        for await (const chunk of chunks) {
          this.batch.push(chunk);
          this.size += chunk.length;
          if (this.size - this.written >= BATCH_BYTES) await this.flush();
        }
      },
    );
    this.records++;
    return { digest, offset, length: this.size - offset };
  }

  private async flush(): Promise<void> {
    this.written = this.size;
    await appendFile(this.path, Buffer.concat(this.batch.splice(0)));
  }
}

function fieldLines(fields: WarcRecord['fields']): string {
  return Object.entries(fields)
    .map(([name, value]) => (value === undefined ? '' : `${name}: ${oneLine(value)}\r\n`))
    .join('');
}

const ALPHABET = Buffer.from('0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~');

/** The base85 that Python's `base64.b85decode` reads, which is what readers of mnbot's records expect. */
export function base85(bytes: Buffer): string {
  const padding = -bytes.length & 3;
  const words = Buffer.concat([bytes, Buffer.alloc(padding)]);
  const text = Buffer.alloc((words.length / 4) * 5);
  for (let word = 0; word < words.length / 4; word++) {
    let value = words.readUInt32BE(word * 4);
    for (let digit = 4; digit >= 0; digit--, value = Math.floor(value / 85)) {
      text[word * 5 + digit] = ALPHABET.readUInt8(value % 85);
    }
  }
  return text.toString('latin1', 0, text.length - padding);
}
