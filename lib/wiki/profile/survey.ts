import { isSnapshotUrl } from '../../core/archive-urls.ts';
import { byFrequency, groupBy } from '../../core/group-by.ts';
import { type Markup, readMarkup, withoutComments } from '../../wikitext/parse/markup.ts';
import { normalName, paramsOf, templateName, writtenName } from '../../wikitext/parse/templates.ts';
import { findUrls } from '../../wikitext/parse/urls.ts';

/** What a wiki's articles do with templates. All of it is strangers' text, and only suggests what to try out. */

/** One use of a template that holds a link or follows one. */
export interface Use {
  /** As it is spelled, without the namespace. */
  template: string;
  /** Those that have a value. */
  params: Record<string, string>;
  /** The article's place in the sample. */
  article: number;
  inFootnote: boolean;
  /** The link that stands straight before it. */
  follows?: string;
}

export interface Survey {
  articles: number;
  uses: Use[];
  /** How often each template, by its normal name, stands where there is no link. */
  elsewhere: Map<string, number>;
  /** The headings of sections that list external links. */
  externalHeadings: string[];
}

const PLAIN_NAME = /^[\p{L}\p{M}\d][\p{L}\p{M}\d _./-]{0,59}$/u;
/** So that one long list does not speak for a whole wiki. */
const MAX_USES_PER_ARTICLE = 300;
/** Of one use, and of all together. The rest are long lists of authors. */
const MAX_PARAMS = 60;

export const isWebAddress = (value: string): boolean => /^https?:\/\/\S+$/i.test(value);

/** The links of a page, by where they or the templates that hold them end. */
function linkEnds(markup: Markup): Map<number, string> {
  const ends = new Map<number, string>();
  for (const { url, brackets, param, parent, end } of findUrls(markup, () => true)) {
    const at = brackets?.end ?? (param && parent?.end) ?? end;
    if (!ends.has(at) && !isSnapshotUrl(url)) ends.set(at, url);
  }
  return ends;
}

function usesIn(text: string, article: number, namespaces: string[], elsewhere: Survey['elsewhere']): Use[] {
  const markup = readMarkup(text);
  const ends = linkEnds(markup);
  const uses: Use[] = [];
  for (const node of markup.nodes) {
    if (node.kind !== 'template' || uses.length >= MAX_USES_PER_ARTICLE) continue;
    const given = paramsOf(markup, node).filter(({ name, value }) => value !== '' && PLAIN_NAME.test(name));
    const gap = /[ .,]*$/.exec(text.slice(Math.max(0, node.start - 3), node.start))?.[0].length ?? 0;
    const follows = ends.get(node.start - gap);
    if (!follows && !given.some(({ value }) => value.includes('//'))) {
      const name = templateName(writtenName(markup, node), namespaces);
      elsewhere.set(name, (elsewhere.get(name) ?? 0) + 1);
      continue;
    }
    const written = withoutComments(writtenName(markup, node))
      .replace(/[\s_]+/g, ' ')
      .trim();
    const template = written.slice(-templateName(written, namespaces).length);
    const params = Object.fromEntries(given.slice(0, MAX_PARAMS).map(({ name, value }) => [name, value]));
    if (PLAIN_NAME.test(template))
      uses.push({ template, params, article, inFootnote: node.parent?.kind === 'ref', follows });
  }
  return uses;
}

/** The section that has the most plain links in its list, and others that have little else. */
function externalHeadingsIn(texts: string[]): string[] {
  const items = texts.flatMap((text) =>
    text.split(/^==(?!=)/m).flatMap((section, at) => {
      const heading = normalName(section.slice(0, Math.max(0, section.indexOf('='))));
      const lines = at > 0 && PLAIN_NAME.test(heading) ? (section.match(/^\*.*/gm) ?? []) : [];
      return lines.map((line) => ({ heading, text, isLink: /\[https?:/.test(line) && !line.includes('<ref') }));
    }),
  );
  const sections = [...groupBy(items, ({ heading }) => heading)]
    .map(([heading, all]) => ({ heading, all, links: all.filter(({ isLink }) => isLink) }))
    .filter(({ all, links }) => links.length >= all.length / 2)
    .map((section) => ({ ...section, articles: new Set(section.links.map(({ text }) => text)).size }))
    .filter(({ articles }) => articles >= Math.min(2, texts.length))
    .sort((a, b) => b.articles - a.articles);
  return sections
    .filter(({ all, links }, at) => at === 0 || links.length >= 0.9 * all.length)
    .map(({ heading }) => heading);
}

export function surveyOf(texts: string[], namespaces: string[]): Survey {
  const elsewhere = new Map<string, number>();
  const uses = texts.flatMap((text, article) => usesIn(text, article, namespaces, elsewhere));
  return { articles: texts.length, uses, elsewhere, externalHeadings: externalHeadingsIn(texts) };
}

export function usesOf({ uses }: Survey, names: string[]): Use[] {
  const wanted = new Set(names.map(normalName));
  return uses.filter(({ template }) => wanted.has(normalName(template)));
}

export const valuesOf = (uses: Use[], name: string): string[] =>
  uses.flatMap(({ params }) => (Object.hasOwn(params, name) ? (params[name] ?? []) : []));

/** The names of the parameters whose value passes a test, the commonest first. */
export function paramsWhere(uses: Use[], test: (value: string, use: Use) => boolean = () => true): string[] {
  const names = uses.flatMap((use) => Object.keys(use.params).filter((name) => test(use.params[name] ?? '', use)));
  return byFrequency(names).slice(0, 2 * MAX_PARAMS);
}

/** Whether most of a list passes a test. */
export function mostly<Item>(items: Item[], test: (item: Item) => boolean, share = 0.7): boolean {
  return items.length > 0 && items.filter(test).length >= share * items.length;
}

/** Two parameters that do are not names for one thing. */
export function standTogether(uses: Use[], name: string, other: string): boolean {
  const both = uses.filter(({ params }) => name in params && other in params);
  // People do give a field twice now and then.
  return name !== other && both.length > valuesOf(uses, name).length / 10;
}
