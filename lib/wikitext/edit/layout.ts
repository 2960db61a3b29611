import { type Markup, type TextSpan, textOf } from '../parse/markup.ts';
import { type Param, rawValue } from '../parse/templates.ts';
import type { Splice } from './splices.ts';

/** How an author spaces a template's parameters. */
export interface Layout {
  beforePipe: string;
  afterPipe: string;
  beforeEquals: string;
  afterEquals: string;
  /** The width that names are padded to, where the equals signs line up. */
  width: number;
}

export const USUAL_LAYOUT: Layout = { beforePipe: ' ', afterPipe: '', beforeEquals: '', afterEquals: '', width: 0 };

/** Of equally common values, the one that got there last. */
export function commonest<Value>(values: Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  let best: Value | undefined;
  let most = 0;
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count >= most) [best, most] = [value, count];
  }
  return best;
}

const leading = (text: string): string => text.slice(0, text.length - text.trimStart().length);
const trailing = (text: string): string => text.slice(text.trimEnd().length);

/** Where the text before a position ends, white space aside. */
export function trimmedEnd({ text }: Markup, end: number): number {
  let at = end;
  while (/\s/.test(text[at - 1] ?? '')) at--;
  return at;
}

export function layoutOf(markup: Markup, params: Param[]): Layout {
  const models = params.filter((param) => param.named && param.value !== '');
  const names = models.map((param) => textOf(markup, { start: param.start, end: param.valueStart - 1 }));
  // The space after an empty value belongs to that value as much as to the next pipe.
  const gaps = params
    .filter((_, index) => params[index - 1]?.value !== '')
    .map(({ start }) => textOf(markup, { start: trimmedEnd(markup, start - 1), end: start - 1 }));
  const pads = new Set(names.map(trailing));
  const widths = names.map((name) => name.trimStart().length);
  const width = commonest(widths) ?? 0;
  const isAligned =
    pads.size > 1 &&
    widths.filter((each) => each === width).length > names.length * 0.6 &&
    names.some((name) => name.endsWith('  '));
  return {
    beforePipe: (commonest(gaps) ?? '').replace(/^\s*?(?=\r?\n[ \t]*$)/, ''),
    afterPipe: commonest(names.map(leading)) ?? '',
    beforeEquals: isAligned ? (pads.has('') ? '' : ' ') : (commonest(names.map(trailing)) ?? '').slice(0, 1),
    afterEquals: (commonest(models.map((param) => leading(rawValue(markup, param)))) ?? '') === '' ? '' : ' ',
    width: isAligned ? width : 0,
  };
}

function formatParam(name: string, value: string, layout: Layout): string {
  const padded = (name + layout.beforeEquals).padEnd(layout.width);
  return `${layout.beforePipe}|${layout.afterPipe}${padded}=${layout.afterEquals}${value}`;
}

export function formatTemplate(name: string, fields: [string, string][], layout: Layout): string {
  const params = fields.map(([param, value]) => formatParam(param, value, layout));
  return `{{${name}${params.join('')}${layout.beforePipe.includes('\n') ? '\n' : ''}}}`;
}

/** A field's names, of which the first is written, and its value. */
export type ParamSetting = [names: string[], value: string];

function refill(markup: Markup, param: Param, value: string, layout: Layout, isLast: boolean): string {
  const raw = rawValue(markup, param);
  if (param.value !== '') return leading(raw) + value + trailing(raw);
  const lineEnd = raw.search(/\r?\n/);
  if (lineEnd >= 0) return layout.afterEquals + value + raw.slice(lineEnd);
  const space = isLast ? raw.slice(layout.afterEquals.length) : raw === '' ? '' : layout.beforePipe === ' ' ? ' ' : '';
  return layout.afterEquals + value + space;
}

/** Sets fields in the author's layout. A parameter that is there already, under any of its names, is reused. */
function setParams(markup: Markup, params: Param[], settings: ParamSetting[]): Splice[] {
  const layout = layoutOf(markup, params);
  const given = params.filter(({ value }) => value !== '');
  const last = given.findLast(({ named }) => named) ?? given.at(-1);
  const end = trimmedEnd(markup, last?.end ?? 0);
  const added: Splice[] = [];
  const reused: Splice[] = [];
  for (const [names, value] of settings) {
    const known = params.filter((each) => names.includes(each.name));
    const param = known.findLast((each) => each.value !== '') ?? known.at(-1);
    if (!param) {
      const [name = ''] = names;
      added.push({ start: end, end, text: formatParam(name, value, layout), trace: { param: name, value } });
    } else if (param.value !== value) {
      const trace = { param: param.name, value, was: rawValue(markup, param) };
      const text = refill(markup, param, value, layout, param === params.at(-1));
      reused.push({
        start: param.valueStart,
        end: param.value === '' ? param.end : trimmedEnd(markup, param.end),
        text: param.value === '' ? text : text.trimEnd(),
        trace,
      });
    }
  }
  return [...reused, ...added];
}

/** Where a parameter's name is written. */
export function nameSpan(markup: Markup, param: Param): TextSpan {
  const end = trimmedEnd(markup, param.valueStart - 1);
  return { start: param.start + leading(textOf(markup, { start: param.start, end })).length, end };
}

/** One splice for each run of neighbours, which leaves the others' spacing as it was. */
function dropParams(markup: Markup, params: Param[], unwanted: Set<Param>): Splice[] {
  const splices: Splice[] = [];
  let first = 0;
  for (const [at, param] of params.entries()) {
    const next = params[at + 1];
    if (!unwanted.has(param)) first = at + 1;
    if (!unwanted.has(param) || (next && unwanted.has(next))) continue;
    const run = params.slice(first, at + 1);
    const pipe = (run[0]?.start ?? 0) - 1;
    // The space after an empty value is left to whoever fills it.
    const closesUp = !next && params[first - 1]?.value !== '';
    const span = closesUp
      ? { start: trimmedEnd(markup, pipe), end: trimmedEnd(markup, param.end) }
      : { start: pipe, end: param.end };
    const trace = { dropped: textOf(markup, span), names: run.map(({ name }) => name) };
    splices.push({ ...span, text: '', trace: closesUp ? trace : { ...trace, next: next?.name ?? '' } });
  }
  return splices;
}

export interface ParamChanges {
  set?: ParamSetting[];
  rename?: [param: Param, name: string][];
  remove?: Param[];
}

export function changeParams(markup: Markup, params: Param[], changes: ParamChanges): Splice[] {
  const { set = [], rename = [], remove = [] } = changes;
  const names = new Map(rename);
  const renamed = params.map((param) => (names.has(param) ? { ...param, name: names.get(param) ?? '' } : param));
  const unwanted = new Set(remove);
  const renames = rename.map(([param, name]): Splice => {
    const span = nameSpan(markup, param);
    return { ...span, text: name, trace: { name, formerName: textOf(markup, span) } };
  });
  const kept = renamed.filter((param) => !unwanted.has(param));
  return [...renames, ...setParams(markup, kept, set), ...dropParams(markup, renamed, unwanted)];
}

export function removeParam(markup: Markup, param: Param): Splice {
  return { start: trimmedEnd(markup, param.start - 1), end: trimmedEnd(markup, param.end), text: '' };
}
