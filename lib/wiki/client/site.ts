import { z } from 'zod';
import type { Api } from './api.ts';
import { WikiUnavailableError } from './outages.ts';
import { quoted, shaped } from './replies.ts';

/** What a wiki says of itself. */
export interface SiteInfo {
  name: string;
  language: string;
  /** The languages that it shows where its own lacks a message. */
  fallbacks: string[];
  api: string;
  /** With its scheme, such as `https://en.wikipedia.org`. */
  server: string;
  /** Such as `/wiki/$1`. */
  articlePath: string;
  /** The path of index.php. */
  script: string;
  /** Such as `MediaWiki 1.43.0`. */
  generator: string;
  namespaces: { id: number; name: string; isContent: boolean }[];
  extensions: string[];
}

export const TEMPLATE_NAMESPACE = 10;

/** Earlier releases ignore `baserevid`, and would let us overwrite other people's edits. */
const OLDEST_RELEASE = 35;

export const fallbackCodes: z.ZodType<string[], unknown> = z
  .array(z.object({ code: z.string() }).transform(({ code }) => code))
  .catch([]);

const siteInfo = z.object({
  query: z.object({
    general: z.object({
      sitename: z.string(),
      lang: z.string(),
      fallback: fallbackCodes,
      server: z.string(),
      articlepath: z.string(),
      script: z.string(),
      generator: z.string(),
    }),
    namespaces: z.record(z.string(), z.object({ id: z.int(), name: z.string(), content: z.boolean().optional() })),
    extensions: z.array(z.object({ name: z.string().default('') })).default([]),
  }),
});

function supported(reply: unknown): z.output<typeof siteInfo>['query'] {
  const { query } = shaped(siteInfo, reply);
  const { generator, sitename } = query.general;
  if (Number(/^MediaWiki 1\.(\d+)/.exec(generator)?.[1]) < OLDEST_RELEASE) {
    throw new WikiUnavailableError(
      `${quoted(sitename)} runs ${quoted(generator)}. Citekeeper needs MediaWiki 1.${OLDEST_RELEASE} or later.`,
    );
  }
  return query;
}

export async function readSite(api: Api): Promise<SiteInfo> {
  const asked = { meta: 'siteinfo', siprop: 'general|namespaces|extensions' };
  const { general, namespaces, extensions } = await api.readAs(asked, supported);
  const address = await api.address();
  return {
    name: general.sitename,
    language: general.lang,
    fallbacks: general.fallback,
    api: address,
    server: new URL(general.server, address).origin,
    articlePath: general.articlepath,
    script: general.script,
    generator: general.generator,
    namespaces: Object.values(namespaces)
      .filter(({ id }) => id >= 0)
      .map(({ id, name, content = false }) => ({ id, name, isContent: content })),
    extensions: extensions.map(({ name }) => name),
  };
}
