import { type Markup, type Node, type Param, textOf, withoutComments } from './markup.ts';

export type { Param };

/** MediaWiki's titles hold at most 255 bytes; the rest is room for comments. */
const LONGEST_NAME = 400;

export function normalName(name: string): string {
  return name
    .replace(/[\s_]+/g, ' ')
    .trim()
    .toLowerCase();
}

export function writtenName({ text }: Markup, { body }: Node): string {
  const head = text.slice(body.start, Math.min(body.end, body.start + LONGEST_NAME));
  const pipe = head.indexOf('|');
  return pipe < 0 ? head : head.slice(0, pipe);
}

/** In lower case and without its namespace, as profiles compare names. */
export function templateName(written: string, namespaces: string[]): string {
  const name = normalName(withoutComments(written));
  const colon = name.indexOf(':');
  if (colon < 0) return name;
  const prefix = name.slice(0, colon).trim();
  return namespaces.some((namespace) => normalName(namespace) === prefix) ? name.slice(colon + 1).trim() : name;
}

const matchers = new WeakMap<string[], { exact: Set<string>; prefixes: string[] }>();

/** Whether a normal name is in a profile's list, where a final `*` stands for any ending. */
export function isOneOf(name: string, names: string[]): boolean {
  let matcher = matchers.get(names);
  if (!matcher) {
    const all = names.map(normalName);
    const prefixes = all.filter((each) => each.endsWith('*')).map((each) => each.slice(0, -1));
    matcher = { exact: new Set(all), prefixes };
    matchers.set(names, matcher);
  }
  return matcher.exact.has(name) || matcher.prefixes.some((prefix) => name.startsWith(prefix));
}

const DELIMITER = /[|={[<}]/g;

/** Most templates hold no link, so parameters are split only on demand. */
export function paramsOf(markup: Markup, template: Node): Param[] {
  if (template.params) return template.params;
  const { text, ends } = markup;
  const params: Param[] = [];
  let unnamed = 0;
  let start = -1;
  let equals = -1;
  for (let at = template.body.start; at <= template.body.end; ) {
    DELIMITER.lastIndex = at;
    DELIMITER.test(text);
    at = DELIMITER.lastIndex - 1;
    if (text[at] === '|' || at === template.body.end) {
      if (start >= 0) {
        const named = equals >= 0;
        const valueStart = named ? equals + 1 : start;
        const name = named ? withoutComments(text.slice(start, equals)).trim() : String(++unnamed);
        params.push({ start, end: at, name, named, valueStart, value: plainValue(text.slice(valueStart, at)) });
      }
      start = at + 1;
      equals = -1;
    } else if (text[at] === '=' && equals < 0) equals = at;
    at = (text[at] === '|' ? undefined : ends.get(at)) ?? at + 1;
  }
  template.params = params;
  return params;
}

/** No field that we read is this long, and reading nested ones whole would take quadratic time. */
const LONGEST_VALUE = 4000;

function plainValue(raw: string): string {
  return withoutComments(raw.slice(0, LONGEST_VALUE)).trim();
}

export function paramAt(params: Param[], at: number): Param | undefined {
  let low = 0;
  for (let high = params.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((params[middle]?.start ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  return params[low - 1];
}

/** The parameter that gives a field its value, under any of its names. Of two with one name, the last counts. */
export function filled(params: Param[], names: string[]): Param | undefined {
  return params.findLast((param) => param.value !== '' && names.includes(param.name));
}

export function rawValue(markup: Markup, param: Param): string {
  return textOf(markup, { start: param.valueStart, end: param.end });
}

/** People put a comment in a parameter to tell bots to leave it. */
export function isGuarded(markup: Markup, params: Param[], names: string[]): boolean {
  return params.some((param) => names.includes(param.name) && rawValue(markup, param).includes('<!--'));
}
