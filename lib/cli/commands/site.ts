import { absoluteSource, MAX_DELAY } from '../../config/sites.ts';
import { parseDuration, webAddress } from '../../config/values.ts';
import { UsageError } from '../../core/errors.ts';
import { systemClock } from '../../core/time.ts';
import type { SiteRunLimits } from '../../sites/feeder.ts';
import { listPages, type SourceChoice } from '../../sites/list-pages.ts';
import type { SitePage } from '../../sites/listing.ts';
import type { Http } from '../../web/http/client.ts';
import type { GlobalOptions, Run } from '../action.ts';
import { say } from '../output.ts';

export interface SiteOptions {
  list?: boolean;
  url?: string;
  all?: boolean;
  section?: string[];
  limit?: number;
  delay?: string;
  rearchiveAfter?: string;
  import?: string;
  export?: string;
}

const LINES_PER_WRITE = 2000;

export const site: Run<SiteOptions> = async ([source], options) => {
  const { url, all = false, section: sections = [], limit } = options;
  const usesLog = options.import !== undefined || options.export !== undefined;
  if (options.list && usesLog) throw new UsageError('--list goes with neither --import nor --export.');
  if (!source && !usesLog) {
    throw new UsageError("Name a source: a Jekyll folder, pages.json, a sitemap, a list of URLs, or a site's address.");
  }
  if (url !== undefined && !webAddress.safeParse(url).success) {
    throw new UsageError(`--url must be an address that starts with https://, not "${url}".`);
  }
  if (limit === 0) throw new UsageError('--limit must be at least 1.');
  const pace: SiteRunLimits = {
    limit,
    delay: spanOf('--delay', options.delay),
    rearchiveAfter: spanOf('--rearchive-after', options.rearchiveAfter),
  };
  if ((pace.delay ?? 0) > MAX_DELAY) throw new UsageError('--delay must be at most 10m.');
  const choice = source ? { source: absoluteSource(source), url: url?.trim(), all, sections } : undefined;
  if (!choice || !options.list) return (await import('./site-archive.ts')).archive(choice, pace, options);
  await list(choice, options);
  return 0;
};

function spanOf(flag: string, text: string | undefined): number | undefined {
  const span = text === undefined ? undefined : parseDuration(text);
  if (text === undefined || span !== undefined) return span;
  throw new UsageError(`${flag} must be a length of time with its unit, such as 5s or 180d, not "${text}".`);
}

async function list(choice: SourceChoice, options: SiteOptions & GlobalOptions): Promise<void> {
  let client: Promise<Http> | undefined;
  const connect = async (): Promise<Http> => {
    const [{ Http }, { configOf }] = await Promise.all([import('../../web/http/client.ts'), import('../backend.ts')]);
    const { network, contact } = configOf(options);
    return new Http({ ...network, contact });
  };
  const lineOf = ({ url, lastmod }: SitePage): string =>
    `${options.json ? JSON.stringify({ url, lastmod: lastmod && new Date(lastmod) }) : url}\n`;
  try {
    const listing = await listPages(choice, { clock: systemClock, http: () => (client ??= connect()) });
    const pages = listing.pages.slice(0, options.limit);
    for (let at = 0; at < pages.length; at += LINES_PER_WRITE) {
      process.stdout.write(
        pages
          .slice(at, at + LINES_PER_WRITE)
          .map(lineOf)
          .join(''),
      );
    }
    listing.notes.forEach(say);
  } finally {
    await (await client)?.close();
  }
}
