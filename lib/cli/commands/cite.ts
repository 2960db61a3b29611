import { pMapIterable } from 'p-map';
import type { Archives } from '../../archives/archives.ts';
import type { Context } from '../../context.ts';
import { messageOf } from '../../core/errors.ts';
import { extractMetadata, type PageMetadata } from '../../web/metadata/extract.ts';
import { isPdf, type WebPage } from '../../web/page.ts';
import { type Check, LinkChecker } from '../../web/verdict/checker.ts';
import { hostLimit, hostService } from '../../web/verdict/fetch-session.ts';
import { fingerprintOf } from '../../web/verdict/fingerprint.ts';
import { identify } from '../../web/work/cited-work.ts';
import { observe } from '../../web/work/observation.ts';
import { formatCitation } from '../../wikitext/edit/citation.ts';
import type { Archive, Fix } from '../../wikitext/edit/fix-types.ts';
import { applyFixes } from '../../wikitext/edit/fixes.ts';
import { type Profile, type ProfileSetting, resolveProfile } from '../../wikitext/profiles/profile.ts';
import type { Run } from '../action.ts';
import { urlsFrom } from '../choices.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';

interface Reading {
  /** Left out when there was no page to read. */
  metadata?: PageMetadata;
  /** The snapshot that was read, when the link is dead. */
  archive?: Archive;
  /** What kept the page or its title from being read. */
  reason?: string;
}

/** These hide an article's text, and often leave its headline, byline and tags in place. */
const MAY_DESCRIBE_ARTICLE = new Set<Check['cause']>(['paywall', 'consent', 'shell', 'doubtful']);
const MAX_PDF_BYTES = 10 * 1024 * 1024;
// Each worker may hold a whole PDF.
const MAX_WORKERS = 24;

export const cite: Run<{ from?: string; profile: ProfileSetting }> = async (args, options) => {
  const urls = await urlsFrom(args, options.from);
  const profile = resolveProfile(options.profile);
  return withContext(options, { store: 'scratch', interactive: true }, async (context) => {
    const reader = new Reader(context);
    const concurrency = Math.min(context.config.network.concurrency, MAX_WORKERS);
    const readings = pMapIterable(urls, async (url) => ({ url, ...(await reader.read(url)) }), {
      concurrency,
      backpressure: Number.POSITIVE_INFINITY,
    });
    let failed = false;
    for await (const { url, metadata, archive, reason } of readings) {
      failed ||= !metadata;
      if (options.json) {
        printJson({ url, ...metadata, archive: archive?.url, reason });
        continue;
      }
      if (reason) say(`${url}: ${reason}`);
      print(metadata?.title ? citationOf({ url, ...metadata }, archive, profile, context.clock.now()) : url);
    }
    return failed ? 1 : 0;
  });
};

/** The archive goes in as it would in an edit, so that it follows the profile's conventions. */
function citationOf(
  source: PageMetadata & { url: string },
  archive: Archive | undefined,
  profile: Profile,
  now: number,
): string {
  const citation = formatCitation(source, profile, now);
  if (!archive) return citation;
  const fixes: Fix[] = [{ url: source.url, operations: [{ type: 'add-archive', archive }] }];
  const { text } = applyFixes(`<ref>${citation}</ref>`, fixes, { profile, bot: 'Citekeeper', now, links: 'all' });
  return text.slice('<ref>'.length, -'</ref>'.length);
}

class Reader {
  private readonly checker: LinkChecker;
  private readonly archives: Archives;

  constructor(private readonly context: Context) {
    this.checker = new LinkChecker(context);
    this.archives = context.archives;
  }

  async read(url: string): Promise<Reading> {
    const check = await this.checker.check(url);
    if (check.verdict === 'dead') return this.readCapture(url, check);
    const { page, reason, verdict, cause, found } = check;
    if (!page || (verdict === 'unknown' && !MAY_DESCRIBE_ARTICLE.has(cause))) return { reason };
    const now = this.context.clock.now();
    const { observation } = await observe(url, page, now, found);
    const work = identify(observation, { url }, now);
    // A wall has a title of its own, but no author or date.
    const isSigned = observation.isSigned && (work.isWork || verdict !== 'alive');
    if (!isSigned && !(work.isWork && work.givesMetadata))
      return { reason: work.isWork ? 'It says too little to be told from a notice' : work.reason };
    return this.readPage(isPdf(page) && page.truncated ? await this.whole(page) : page);
  }

  private async readPage(page: WebPage): Promise<Reading> {
    const { likely } = await extractMetadata(page, this.context.clock.now());
    return { metadata: likely, reason: likely.title ? undefined : 'It gives no title' };
  }

  private async readCapture(url: string, { reason: death, usurped, page }: Check): Promise<Reading> {
    const { config, clock } = this.context;
    if (!config.contact) return { reason: `${death}. With --contact, an archived copy is looked for` };
    try {
      const lookup = await this.archives.findForDead(url, {
        date: clock.now(),
        unlike: page && fingerprintOf(page),
        useIndex: true,
      });
      if (lookup.found !== 'snapshot') return { reason: `${death}, and no archived copy was found` };
      const { metadata } = await this.readPage(lookup.page ?? (await this.archives.read(lookup.snapshot)));
      return {
        metadata,
        archive: { url: lookup.snapshot.url, time: lookup.snapshot.time, status: usurped ? 'usurped' : 'dead' },
        reason: `${death}, so its archived copy was read`,
      };
    } catch (error) {
      return { reason: `${death}, and the archive could not be asked: ${messageOf(error)}` };
    }
  }

  /** A check reads only a file's start, and most PDFs keep their properties at the end. */
  private async whole(start: WebPage): Promise<WebPage> {
    const { http, throttle, config } = this.context;
    const beforeHop = (hop: URL): Promise<void> =>
      throttle.acquire(hostLimit(config, hostService(hop)), { maxWait: Number.POSITIVE_INFINITY });
    try {
      const response = await http.open(start.url, { beforeHop });
      const page = { ...start, ...(await response.bytes(MAX_PDF_BYTES)) };
      return isPdf(page) ? page : start;
    } catch {
      return start;
    }
  }
}
