import { inflateSync } from 'node:zlib';
import {
  PDFContext,
  PDFDict,
  PDFHexString,
  PDFName,
  type PDFObject,
  PDFObjectParser,
  PDFRef,
  PDFString,
} from '@cantoo/pdf-lib';
import { load } from 'cheerio/slim';
import type { PageMetadata } from './extract.ts';
import { isPersonal, namesIn } from './names.ts';
import { isRealValue, tidy } from './words.ts';

/** The source of each object, by number, a character to a byte. */
type Objects = Map<number, string>;

const MAX_OBJECT = 16_000;
const MAX_PACKET = 64_000;
const MAX_PACKS = 40;
const MAX_PACK_BYTES = 500_000;
// What word processors and scanners write when nobody gave a title.
const NO_TITLE =
  /^(?:microsoft \w+ - |(?:powerpoint|document|dokument|slide|folie|layout|scan|print|pr[äe]sentation)[\s\d-]*(?:pr[äe]sentation)?$)|\.(?:docx?|pdf|indd|qx[dp]|tex|dvi|rtf|odt|pptx?|xlsx?|e?ps|ai|cdr|p65|fm|txt)$|^\S*[_\\]\S*$|^[\d\W]+$/i;

/**
 * The title and authors in a PDF's properties. The library's own loader needs the whole file and inflates it without
 * limit, so objects are found here and only parsed there. The file's dates say when it was saved, and are left out.
 */
export function pdfMetadata(bytes: Buffer): PageMetadata {
  const file = bytes.toString('latin1');
  const properties = [xmpProperties(file), /\/Encrypt\b/.test(file) ? {} : infoProperties(file)];
  const title = properties
    .map((found) => tidy(found.title ?? ''))
    .find((text) => isRealValue(text) && !NO_TITLE.test(text));
  const authors = properties
    .map((found) => namesIn(found.author ?? '').filter(isPersonal))
    .find((names) => names.length);
  return { ...(title && { title }), ...(title && authors && { authors }) };
}

function xmpProperties(file: string): { title?: string; author?: string } {
  // Pictures inside the file carry packets of their own.
  const packet = file
    .split('<x:xmpmeta')
    .slice(1)
    .map((rest) => rest.slice(0, MAX_PACKET).split('</x:xmpmeta>')[0] ?? '')
    .findLast((xml) => /application\/pdf|pdf:Producer/.test(xml));
  if (!packet) return {};
  const items = (name: string): string[] => {
    const xml = packet.split(`<${name}`)[1]?.split(`</${name}>`)[0]?.slice(0, 4000) ?? '';
    const $ = load(Buffer.from(xml, 'latin1').toString(), { xml: true });
    return $('rdf\\:li')
      .toArray()
      .map((item) => $(item).text());
  };
  return { title: items('dc:title')[0], author: items('dc:creator').join('; ') };
}

function infoProperties(file: string): { title?: string; author?: string } {
  const objects = objectsIn(file);
  const named = [...file.matchAll(/\/Info\s{1,9}(\d{1,9})\s/g)].at(-1);
  // The trailer that names the dictionary is at the end, which may not have been fetched.
  const info = parsed(
    named
      ? objects.get(Number(named[1]))
      : [...objects.values()].find((source) => /\/(?:Producer|Creator)\b/.test(source)),
  );
  const text = (name: string): string | undefined => {
    const entry = info instanceof PDFDict ? info.get(PDFName.of(name)) : undefined;
    const value = entry instanceof PDFRef ? parsed(objects.get(entry.objectNumber)) : entry;
    return value instanceof PDFString || value instanceof PDFHexString ? value.decodeText() : undefined;
  };
  return { title: text('Title'), author: text('Author') };
}

function objectsIn(file: string): Objects {
  const objects: Objects = new Map();
  let packs = 0;
  for (const chunk of file.split('endobj')) {
    const header = /(?<!\d)(\d{1,9}) \d{1,5} obj/.exec(chunk);
    if (!header) continue;
    const body = chunk.slice(header.index + header[0].length);
    const stream = /stream\r?\n/.exec(body);
    const source = body.slice(0, Math.min(stream?.index ?? MAX_OBJECT, MAX_OBJECT));
    objects.set(Number(header[1]), source);
    if (stream && source.includes('/ObjStm') && packs++ < MAX_PACKS) {
      unpack(body.slice(stream.index + stream[0].length), Number(/\/First\s+(\d+)/.exec(source)?.[1]), objects);
    }
  }
  return objects;
}

/** An object stream lists numbers and offsets, and holds the objects from `first` on. */
function unpack(deflated: string, first: number, objects: Objects): void {
  let pack: string;
  try {
    pack = inflateSync(Buffer.from(deflated, 'latin1'), { maxOutputLength: MAX_PACK_BYTES }).toString('latin1');
  } catch {
    return;
  }
  const index = pack.slice(0, Math.min(first, MAX_OBJECT)).trim().split(/\s+/).map(Number);
  for (let at = 0; at + 1 < index.length; at += 2) {
    const start = first + (index[at + 1] ?? 0);
    const end = Math.min(first + (index[at + 3] ?? pack.length), start + MAX_OBJECT);
    if (end > start) objects.set(index[at] ?? 0, pack.slice(start, end));
  }
}

function parsed(source = ''): PDFObject | undefined {
  try {
    return PDFObjectParser.forBytes(Buffer.from(`${source} `, 'latin1'), PDFContext.create()).parseObject();
  } catch {
    return undefined;
  }
}
