import { z } from 'zod';
import { codeOf, messageOf, RetryLater } from '../../core/errors.ts';
import { digest } from '../../core/text.ts';
import { readMarkup, textOf } from '../../wikitext/parse/markup.ts';
import { normalName } from '../../wikitext/parse/templates.ts';
import { editService } from '../limits.ts';
import type { Api } from './api.ts';
import { WikiUnavailableError } from './outages.ts';
import { type ApiReply, accepted, inBatches, type Params, shaped } from './replies.ts';

/** Has a wiki render wikitext. Nothing is saved. */

/** One request to api.php, with `format=json` and `formatversion=2` added. */
export type RenderQuery = (params: Record<string, string>) => Promise<unknown>;

export interface Rendering {
  /** All of its words, those that a style sheet hides included. */
  text: string;
  links: string[];
  /** The text of each link. */
  labels: string[];
  /** It makes a box, a heading or a list, and so would break a line of text. */
  isBlock: boolean;
  /** The text of each part that is marked as an error, and the name of each missing template. */
  errors: string[];
  /** Those of the errors that are so by their class alone. */
  marked: string[];
  /** The text of each part that is coloured red. */
  red: string[];
  /** Normal names, once for each time that it is put in them. */
  categories: string[];
}

const parseReply = z.object({
  parse: z.object({
    text: z.string(),
    categories: z.array(z.object({ category: z.coerce.string() })).default([]),
    templates: z.array(z.object({ title: z.string(), exists: z.boolean().default(false) })).default([]),
  }),
});

interface Parsed {
  html: string;
  categories: string[];
  missing: Set<string>;
}

async function parse(query: RenderQuery, title: string, text: string): Promise<Parsed> {
  const reply = await query({
    action: 'parse',
    title,
    contentmodel: 'wikitext',
    prop: 'text|categories|templates',
    disablelimitreport: '1',
    text,
  });
  const { text: html, categories, templates } = shaped(parseReply, accepted(reply)).parse;
  return {
    html,
    categories: categories.map(({ category }) => normalName(category)),
    missing: new Set(templates.filter(({ exists }) => !exists).map((template) => template.title)),
  };
}

/** MediaWiki, Cite, Scribunto and Citation Style 1 all have "error" in their classes. Some wikis translate it. */
const ERROR_CLASS = /error|erreur|fehler|warning/i;
/** The parser's own mark for a template that would take the page over its size limit, in every language. */
const OMITTED = /WARNING: template omitted/;

function isRed({ style = '', color = '' }: Record<string, string>): boolean {
  if (!style && !color) return false;
  const value = (/(?:^|;)\s*color\s*:([^;!]+)/i.exec(style)?.[1] ?? color).trim().toLowerCase();
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/.exec(value)?.[1]?.replace(/^(.)(.)(.)$/, '$1$1$2$2$3$3');
  const channels = hex ? [...Buffer.from(hex, 'hex')] : value.startsWith('rgb') ? value.match(/\d+/g) : undefined;
  const [red = 0, green = 0, blue = 0] = channels?.map(Number) ?? [];
  return (
    /red$|crimson|firebrick|maroon|error|destructive/.test(value) || (red >= 128 && red > 2.5 * Math.max(green, blue))
  );
}

/** Loaded at first use, which spares most Lambdas' cold starts. */
let htmlParser: Promise<typeof import('htmlparser2')> | undefined;

async function readHtml(html: string, missing: Set<string>): Promise<Omit<Rendering, 'categories'>> {
  htmlParser ??= import('htmlparser2');
  const { Parser } = await htmlParser;
  const read: Omit<Rendering, 'categories'> = {
    text: '',
    links: [],
    labels: [],
    isBlock: false,
    errors: [],
    marked: [],
    red: [],
  };
  const open: { tag: string; from: number; list?: string[] }[] = [];
  new Parser({
    onopentag(tag, attributes) {
      // The outermost table is the cell that holds a sample.
      read.isBlock ||= /^(?:div|h\d|[uod]l)$/.test(tag) || (tag === 'table' && open.some((each) => each.tag === 'td'));
      if (attributes.href) read.links.push(attributes.href);
      const list = ERROR_CLASS.test(attributes.class ?? '') ? read.marked : isRed(attributes) ? read.red : undefined;
      // Words on the two sides of a tag are two words.
      read.text += ' ';
      open.push({ tag, from: read.text.length, list });
    },
    ontext(text) {
      if (open.at(-1)?.tag !== 'style') read.text += text;
    },
    onclosetag() {
      const { tag, from = 0, list } = open.pop() ?? {};
      if (tag === 'a') read.labels.push(read.text.slice(from));
      (tag === 'a' && missing.has(read.text.slice(from)) ? read.errors : list)?.push(read.text.slice(from));
      read.text += ' ';
    },
    oncomment(comment) {
      if (OMITTED.test(comment)) read.errors.push(comment);
    },
  }).end(html);
  // A template that lacks a parameter that it needs shows its name in braces.
  read.errors.push(...read.marked, ...(read.text.match(/\{\{\{[^{}]*\}\}\}/g) ?? []));
  return read;
}

export async function renderPage(query: RenderQuery, title: string, text: string): Promise<Rendering> {
  const { html, categories, missing } = await parse(query, title, text);
  return { ...(await readHtml(html, missing)), categories };
}

/** About 600 kB of citations once they are expanded, against the parser's limit of 2 MB. */
const SAMPLES_AT_ONCE = 100;

/** Renders many pieces of wikitext in one request, each as if it stood alone on a page of this title. */
export class SampleRenderer {
  /** The parser itself put a sample in a category, as it does to track faults, and we cannot tell which. */
  sawParserCategory = false;
  private readonly known = new Map<string, Rendering>();

  constructor(
    private readonly query: RenderQuery,
    private readonly title: string,
  ) {}

  /** Asks only for those that it has not rendered yet. */
  async load(samples: string[]): Promise<void> {
    const wanted = [...new Set(samples)].filter((sample) => !this.known.has(sample));
    for (const batch of inBatches(wanted, SAMPLES_AT_ONCE)) await this.render(batch);
  }

  get(sample: string): Rendering {
    const rendering = this.known.get(sample);
    if (!rendering) throw new Error('This sample has not been rendered');
    return rendering;
  }

  private async render(samples: string[]): Promise<void> {
    // No page can hold its own digest, and no wiki transliterates digits.
    const mark = `@@${BigInt(`0x${digest(samples.join())}`)}@@`;
    // A table cell closes whatever a template leaves open.
    const cells = samples.map(
      (sample) => `${mark}<table><tr><td>${sample}\n</td></tr></table>${mark}${expanded(sample)}`,
    );
    const { html, categories, missing } = await parse(this.query, this.title, `${cells.join('\n')}${mark}`);
    const parts = html.split(mark).slice(1, -1);
    if (parts.length !== 2 * samples.length) throw new Error('The wiki rendered only part of what it was sent');
    const placed = new Set<string>();
    for (const [at, sample] of samples.entries()) {
      const { text: source } = await readHtml(parts[2 * at + 1] ?? '', missing);
      const linked = [...source.matchAll(/\[\[[^:[\]|]+:([^[\]|]+)/g)].map(([, name = '']) => normalName(name));
      const own = linked.filter((name) => categories.includes(name));
      for (const name of own) placed.add(name);
      this.known.set(sample, { ...(await readHtml(parts[2 * at] ?? '', missing)), categories: own });
    }
    this.sawParserCategory ||= categories.some((name) => !placed.has(name));
  }
}

/** The reply lists the categories of the whole text. To tell whose they are, each sample's templates are also shown as source. */
function expanded(sample: string): string {
  const markup = readMarkup(sample);
  const templates = markup.nodes.filter(({ kind, parent }) => kind === 'template' && !parent);
  return templates.map((node) => `{{#tag:nowiki|${textOf(markup, node)}}}`).join('');
}

const SWITCHED_OFF = ['moduledisabled', 'badvalue', 'unknown_action'];

/** Has the wiki render one word, to tell one that renders nothing from one that fails on one text. */
export async function renderOutage(api: Api, id: string): Promise<WikiUnavailableError | undefined> {
  try {
    await renderPage(api.read, 'Sample', 'Sample');
    return undefined;
  } catch (error) {
    if (error instanceof RetryLater) throw error;
    const meanwhile = 'No edit is shown or saved until then, and links are still checked.';
    if (SWITCHED_OFF.includes(codeOf(error) ?? '')) {
      return new WikiUnavailableError(
        `The wiki "${id}" has action=parse switched off, and each change must be rendered first. Have its host enable that module in $wgAPIModules. ${meanwhile}`,
        { account: true },
      );
    }
    return new WikiUnavailableError(
      `The wiki "${id}" fails on action=parse, and each change must be rendered first. ${messageOf(error)}. If it lasts, have its host look at the error log and the firewall. ${meanwhile}`,
    );
  }
}

/** Sends an `action=parse` request. If the wiki renders nothing at all, its edits are paused. */
export async function askToRender(api: Api, id: string, params: Params): Promise<ApiReply> {
  try {
    return await api.read(params);
  } catch (error) {
    const outage = error instanceof RetryLater ? undefined : await renderOutage(api, id);
    throw outage ? await api.outages.open(editService(id), outage) : error;
  }
}
