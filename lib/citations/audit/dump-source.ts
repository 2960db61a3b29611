import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf, messageOf, UsageError } from '../../core/errors.ts';
import { guessProfile } from '../../wikitext/profiles/guess.ts';
import { PROFILES, type Profile, profileOfLanguage } from '../../wikitext/profiles/profile.ts';
import { CHUNK_BYTES, dumpBytes } from './dump-bytes.ts';
import { type DumpPage, DumpParser, type DumpSite, MalformedXml } from './dump-parser.ts';
import type { Source, SourcePage, SourcePart } from './source.ts';

export interface DumpSource extends Source {
  /** The address of the wiki's main page, if the dump gives it. */
  base?: URL;
}

interface Input {
  chunks: Readable;
  /** These two are known of a file, and not of a pipe. */
  size?: number;
  identity?: string;
}

const TEMPLATE_NAMESPACE = 10;
/** A dump that scatters its pages' revisions shows it long before this many titles. */
const REMEMBERED_TITLES = 200_000;

async function openInput(file: string | undefined): Promise<Input> {
  if (file === undefined) return { chunks: process.stdin };
  const handle = await open(file).catch((error: unknown) => {
    throw new UsageError(`${file} cannot be read: ${messageOf(error)}`);
  });
  const stats = await handle.stat();
  const { size, mtimeMs } = stats;
  const chunks = handle.createReadStream({ highWaterMark: CHUNK_BYTES });
  return stats.isFile() ? { chunks, size, identity: `${size} ${mtimeMs}` } : { chunks };
}

/** Wikis in languages that have no profile mostly use the English templates. */
function profileOf({ language, namespaces }: DumpSite, base: URL | undefined): Profile | undefined {
  const code = language ?? /^(\w+)\.wikipedia\.org$/.exec(base?.hostname ?? '')?.[1];
  if (!code) return undefined;
  const profile = profileOfLanguage(code) ?? PROFILES.en;
  const local = namespaces.get(TEMPLATE_NAMESPACE);
  return local ? { ...profile, namespaces: [local, ...profile.namespaces] } : profile;
}

function pageUrlOf({ origin, pathname, searchParams }: URL): string {
  if (searchParams.has('title')) return `${origin}${pathname}?title=$1`;
  // The main page's own title may hold a slash.
  return `${origin}${/^.*?\/(?:wiki|index\.php)\/(?:index\.php\/)?|^.*\//.exec(pathname)?.[0]}$1`;
}

/** Tells the pages that a dump has given already. One that comes back newer is refused, since its old links are counted. */
function repeatFinder(name: string): (page: DumpPage) => boolean {
  const timestamps = new Map<string, string>();
  return ({ title, timestamp }) => {
    const earlier = timestamps.get(title);
    if (earlier === undefined && timestamps.size < REMEMBERED_TITLES) timestamps.set(title, timestamp);
    if (earlier === undefined || timestamp <= earlier) return earlier !== undefined;
    throw new UsageError(
      `${name} has revisions of “${title}” in several places, with other pages between them. Give a dump of current revisions (dumpBackup.php --current, or wikiteam3 --curonly), or the wiki's address.`,
    );
  };
}

const isDamage = (error: unknown): boolean => error instanceof MalformedXml || /^Z_/.test(codeOf(error) ?? '');

/** Reads a dump as far as its first page. `-` is standard input. Only a pipe that `needsDigest` gets one. */
export async function openDump(
  given: string,
  { namespaces, needsDigest = false }: { namespaces: number[]; needsDigest?: boolean },
): Promise<DumpSource> {
  const file = given === '-' ? undefined : given;
  const name = file ?? 'Standard input';
  const { chunks, size, identity } = await openInput(file);
  const hash = createHash('sha1');
  let bytesRead = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      bytesRead += chunk.length;
      if (needsDigest && !identity) hash.update(chunk);
      yield chunk;
    }
  }

  const parser = new DumpParser();
  const bytes = dumpBytes(counted(), file);
  let isOver = false;
  let damage: string | undefined;
  async function advance(): Promise<void> {
    try {
      const { done, value } = await bytes.next();
      if (done) isOver = true;
      else parser.write(value);
    } catch (error) {
      chunks.destroy();
      if (!isDamage(error)) throw error;
      if (!parser.hasRoot && !(error instanceof MalformedXml))
        throw new UsageError(`${name} is a damaged gzip file: ${messageOf(error)}.`);
      [isOver, damage] = [true, messageOf(error)];
      await bytes.return(undefined);
    }
  }

  while (!parser.hasBegun && !isOver) await advance();
  if (!parser.hasRoot) {
    throw new UsageError(
      `${name} is ${bytesRead === 0 ? 'empty' : 'not a MediaWiki XML dump'}. Give a file from Special:Export or dumpBackup.php, or the wiki's address. For wikitext, use "citekeeper scan".`,
    );
  }

  function flawAfter(title: string | undefined): string | undefined {
    if (parser.isWhole && !damage) return undefined;
    const what = damage ? `is damaged (${damage})` : 'is cut short';
    return `The dump ${what} ${title ? `after the page “${title}”` : 'before its first whole page'}. The rest is missing from this audit.`;
  }

  /** A packed file cannot be entered in the middle, so a resumed run passes over the pages that were read. */
  async function* partsAfter(resumeAt = '0'): AsyncGenerator<SourcePart> {
    const isRepeat = repeatFinder(name);
    let seen = 0;
    let lastTitle: string | undefined;
    for (; ; await advance()) {
      const pages: SourcePage[] = [];
      let unreadable = 0;
      for (const page of parser.take({ isLast: isOver })) {
        lastTitle = page.title;
        const isWanted = namespaces.includes(page.namespace) && !isRepeat(page) && page.isProse;
        if (seen++ < Number(resumeAt) || !isWanted) continue;
        const text = page.text();
        if (text === undefined) unreadable++;
        else pages.push({ title: page.title, text });
      }
      yield {
        pages,
        unreadable,
        resumeAt: String(Math.max(seen, Number(resumeAt))),
        share: size && bytesRead / size,
        flaw: isOver ? flawAfter(lastTitle) : undefined,
      };
      if (isOver) return;
    }
  }

  async function* read(resumeAt?: string): AsyncGenerator<SourcePart> {
    try {
      yield* partsAfter(resumeAt);
    } finally {
      chunks.destroy();
    }
  }

  const { site } = parser;
  const base = (/^https?:/.test(site.base ?? '') && URL.parse(site.base ?? '')) || undefined;
  const profile = profileOf(site, base);
  const origin = identity && file ? basename(file) : (base?.host ?? 'standard input');
  return {
    kind: 'dump',
    name: site.name || origin,
    origin,
    base,
    pageUrl: base && pageUrlOf(base),
    identity: identity ?? 'pipe',
    profileFor: (text) => profile ?? guessProfile(text),
    read,
    digest: identity ? undefined : () => hash.digest('hex'),
  };
}
