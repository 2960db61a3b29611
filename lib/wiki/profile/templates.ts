import { z } from 'zod';
import { normalName } from '../../wikitext/parse/templates.ts';
import type { RenderQuery } from '../client/rendering.ts';
import { ApiError, accepted, envelope, inBatches, shaped } from '../client/replies.ts';

/** What a wiki says of its templates. */

export interface WikiTemplate {
  /** Without the namespace. */
  name: string;
  redirects: string[];
}

export interface TemplateFacts {
  /** Each parameter that it declares, as its name followed by its aliases. */
  families: string[][];
  /** Those that its source names. */
  used: string[];
  required: string[];
  /** From citoid's fields to its parameters. */
  citoid: Record<string, unknown>;
  /** It is written in Lua, so its source does not tell which parameters it takes. */
  scripted: boolean;
}

const pagesReply = z.object({
  query: z
    .object({
      redirects: z.array(z.object({ from: z.string(), to: z.string() })).default([]),
      pages: z
        .array(
          z.object({
            title: z.string(),
            pageid: z.number().optional(),
            redirects: z.array(z.object({ title: z.string() })).default([]),
            revisions: z
              .array(z.object({ slots: z.object({ main: z.object({ content: z.string().default('') }) }) }))
              .optional(),
          }),
        )
        .default([]),
    })
    .prefault({}),
});

type Pages = z.output<typeof pagesReply>['query'];

async function* repliesTo(query: RenderQuery, params: Record<string, string>): AsyncGenerator<Pages> {
  for (let next: object | undefined = {}; next; ) {
    const reply = await query({ action: 'query', ...params, ...next });
    yield shaped(pagesReply, reply).query;
    next = shaped(envelope, reply).continue;
  }
}

async function* pagesOf(query: RenderQuery, titles: string[], params: Record<string, string>): AsyncGenerator<Pages> {
  for (const batch of inBatches([...new Set(titles)])) yield* repliesTo(query, { titles: batch.join('|'), ...params });
}

const titleOf = (name: string): string => `Template:${name}`;
export const nameOf = (title: string): string => title.slice(title.indexOf(':') + 1);
const isTitle = (name: string): boolean => !/[*#]/.test(name);
const WITH_REDIRECTS = { prop: 'redirects', rdnamespace: '10', rdlimit: 'max' };

/** Those of some names that exist, under the normal form of every name that leads to them. */
export async function findTemplates(query: RenderQuery, names: string[]): Promise<Map<string, WikiTemplate>> {
  const titles = names.filter(isTitle).map(titleOf);
  const byTitle = new Map<string, Set<string>>();
  for await (const { pages, redirects } of pagesOf(query, titles, { redirects: '1', ...WITH_REDIRECTS })) {
    for (const page of pages.filter(({ pageid }) => pageid)) {
      const followed = redirects.filter(({ to }) => to === page.title).map(({ from }) => from);
      const all = [...followed, ...page.redirects.map(({ title }) => title)].map(nameOf);
      byTitle.set(page.title, new Set([...(byTitle.get(page.title) ?? []), ...all]));
    }
  }
  const templates = [...byTitle].map(([title, redirects]) => ({ name: nameOf(title), redirects: [...redirects] }));
  const byRedirect = templates.flatMap((template) =>
    template.redirects.map((name) => [normalName(name), template] as const),
  );
  return new Map([...byRedirect, ...templates.map((template) => [normalName(template.name), template] as const)]);
}

/**
 * The redirects that `findTemplates` does not reach, by the normal name that they lead to: those to a redirect, which
 * the parser follows too, to a template that was never made, and to any that a final `*` stands for.
 */
export async function findRedirects(query: RenderQuery, names: string[]): Promise<Map<string, string[]>> {
  const sources = [
    pagesOf(query, names.filter(isTitle).map(titleOf), WITH_REDIRECTS),
    ...[...new Set(names.filter((name) => /^[^*#]+\*$/.test(name)))].map((name) => {
      const prefixed = { generator: 'allpages', gapnamespace: '10', gapprefix: name.slice(0, -1), gaplimit: 'max' };
      return repliesTo(query, { ...prefixed, ...WITH_REDIRECTS });
    }),
  ];
  const found = new Map<string, string[]>();
  for (const source of sources) {
    for await (const { pages } of source) {
      for (const { title, redirects } of pages) {
        const name = normalName(nameOf(title));
        found.set(name, [...(found.get(name) ?? []), ...redirects.map((redirect) => nameOf(redirect.title))]);
      }
    }
  }
  return found;
}

/** The texts of those pages that exist, by title. */
export async function readTexts(query: RenderQuery, titles: string[]): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  for await (const { pages } of pagesOf(query, titles, { prop: 'revisions', rvprop: 'content', rvslots: 'main' })) {
    for (const { title, revisions } of pages) if (revisions?.[0]) sources.set(title, revisions[0].slots.main.content);
  }
  return sources;
}

/** Nothing if the wiki lacks the module that is asked. Any other failure is passed on, so that no poor profile is kept. */
export async function askOptional<Result>(ask: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await ask();
  } catch (error) {
    if (error instanceof ApiError && ['badvalue', 'unknown_action', 'moduledisabled'].includes(error.code))
      return undefined;
    throw error;
  }
}

/** PHP writes an empty mapping as a list. */
function mapping<Value extends z.ZodType>(value: Value): z.ZodType<Record<string, z.output<Value>>> {
  return z.preprocess((given) => (!given || Array.isArray(given) ? {} : given), z.record(z.string(), value));
}

const parameter = z.object({
  aliases: z.array(z.coerce.string()).default([]),
  required: z.boolean().catch(false),
  deprecated: z.unknown().optional(),
});
const described = z.object({
  title: z.string(),
  params: mapping(parameter).optional(),
  maps: mapping(mapping(z.unknown())).optional(),
});
const templateDataReply = z.object({ pages: mapping(described).optional() });

export async function readFacts(query: RenderQuery, names: string[]): Promise<Map<string, TemplateFacts>> {
  const titles = [...new Set(names)].map(titleOf);
  const sources = new Map([...(await readTexts(query, titles))].map(([title, text]) => [nameOf(title), text]));
  const data = new Map<string, z.output<typeof described>>();
  // A citation template's TemplateData can run to 100 kB.
  for (const batch of inBatches(titles, 10)) {
    const asked = await askOptional(async () =>
      accepted(await query({ action: 'templatedata', titles: batch.join('|') })),
    );
    const reply = shaped(templateDataReply, asked ?? {});
    for (const page of Object.values(reply.pages ?? {})) data.set(nameOf(page.title), page);
  }
  return new Map(
    names.map((name) => {
      const source = (sources.get(name) ?? '').replace(
        /<noinclude>[\s\S]*?(<\/noinclude>|$)|<!--[\s\S]*?(-->|$)/gi,
        '',
      );
      const used = new Set([...source.matchAll(/\{\{\{([^{}|]+)/g)].map(([, param = '']) => param.trim()));
      const params = Object.entries(data.get(name)?.params ?? {});
      for (const [param, { deprecated }] of params) if (deprecated) used.delete(param);
      const current = params.filter(([, { deprecated }]) => !deprecated);
      const facts: TemplateFacts = {
        families: [...current.map(([param, { aliases }]) => [param, ...aliases]), ...[...used].map((param) => [param])],
        used: [...used],
        required: current.filter(([, { required }]) => required).map(([param]) => param),
        citoid: data.get(name)?.maps?.citoid ?? {},
        scripted: /#invoke:/i.test(source),
      };
      return [name, facts];
    }),
  );
}
