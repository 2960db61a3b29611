import { isUtf8 } from 'node:buffer';
import { getEncoding } from 'encoding-sniffer';

/** A page or the start of a file, from the living web or from an archive. */
export interface WebPage {
  /** Where the redirects ended. For a snapshot, the original address and not the archive's. */
  url: string;
  status: number;
  /** Names in lower case. For a snapshot, the origin's headers. */
  headers: Record<string, string | string[] | undefined>;
  /** Decompressed. */
  bytes: Buffer;
  truncated: boolean;
}

export function contentTypeOf(page: Pick<WebPage, 'headers'>): string {
  const type = page.headers['content-type'];
  return (Array.isArray(type) ? type[0] : type) ?? '';
}

export function isPdf(page: WebPage): boolean {
  return page.bytes.toString('latin1', 0, 5) === '%PDF-';
}

/** By its content type. `formatOf` goes by the bytes. */
export function isHtml(page: WebPage): boolean {
  return /^$|html|xml/i.test(contentTypeOf(page));
}

/** ISO-2022-JP passes for UTF-8, apart from this byte. */
const ESCAPE = 0x1b;

export function encodingOf(page: Pick<WebPage, 'headers' | 'bytes'>): string {
  const transportLayerEncodingLabel = /charset=["']?([\w-]+)/i.exec(contentTypeOf(page))?.[1];
  // The search for a declaration is slow. Only a byte order mark can overrule the header, or text that is valid UTF-8.
  const isPlain = transportLayerEncodingLabel !== undefined || (isUtf8(page.bytes) && !page.bytes.includes(ESCAPE));
  const start = page.bytes.subarray(0, isPlain ? 4 : 8192);
  const name = getEncoding(start, { transportLayerEncodingLabel, defaultEncoding: 'utf-8', maxBytes: 8192 });
  // A page may name these, but Node has no decoder for them.
  return /^(?:replacement|x-user-defined|iso-8859-16)$/i.test(name) ? 'windows-1252' : name;
}

export function decodePage(page: Pick<WebPage, 'headers' | 'bytes'>): string {
  return new TextDecoder(encodingOf(page)).decode(page.bytes);
}

const MAX_MESSAGE_BYTES = 2000;
/** How documents, archives and pictures begin. */
const FILE_START =
  /^(?:\s*%PDF-|%!PS|PK\cC\cD|\xd0\xcf\cQ\xe0|\x89PNG|GIF8|\xff\xd8\xff|RIFF|ID3|OggS|\{\\rtf|....ftyp)/s;

/** What the bytes are, whatever the server calls them. Text that is still compressed is `unreadable`. */
export function formatOf(page: Pick<WebPage, 'headers' | 'bytes'>): 'html' | 'file' | 'unreadable' {
  const start = page.bytes.toString('latin1', 0, 512);
  if (/^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)/i.test(start) || start === '') return 'html';
  if (FILE_START.test(start)) return 'file';
  const type = contentTypeOf(page);
  const controls = page.bytes.subarray(0, 512).filter((byte) => byte < 9 || (byte > 13 && byte < ESCAPE)).length;
  const isBinary = controls * 50 > start.length && !/^(?:\xff\xfe|\xfe\xff)/.test(start);
  if (isBinary) return /^$|^text\/|html|json/i.test(type) ? 'unreadable' : 'file';
  // A few words of text or JSON may be an error message.
  return /html|^$/i.test(type) || (/text\/plain|json|[/]xml/i.test(type) && page.bytes.length < MAX_MESSAGE_BYTES)
    ? 'html'
    : 'file';
}

/** Whether a file is of the kind that its address names. A stray picture or a body that was never decoded is not. */
export function suitsAddress({ url, bytes }: Pick<WebPage, 'url' | 'bytes'>): boolean {
  const [start, path] = [bytes.toString('latin1', 0, 1024), URL.parse(url)?.pathname ?? ''];
  if (/\.pdf$/i.test(path)) return start.includes('%PDF-');
  const isCompressed = ['\x1f\x8b', '(\xb5/\xfd'].some((magic) => start.startsWith(magic));
  return !isCompressed || /\.(?!html?$|php$|aspx?$|jsp$)\w+$/i.test(path);
}
