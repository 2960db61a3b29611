import { once } from '../../core/once.ts';
import type { LinkTemplate } from '../profiles/profile.ts';
import type { Markup, Node } from './markup.ts';
import type { NodeRole } from './roles.ts';
import { filled, type Param, paramAt, paramsOf } from './templates.ts';
import { type FoundUrl, findUrls, readValue } from './urls.ts';

/** Templates such as `{{URL}}` make a link of a parameter, which may lack its scheme. */

type Roles = Map<Node | undefined, NodeRole>;

const HAS_SCHEME = /^(?:(?:https?|ftp):)?\/\/[^/]/i;
const HOST = /^(?:(?:[\p{L}\p{M}\d-]+\.)+(?:\p{L}[\p{L}\p{M}]+|xn--[\w-]+)\.?|\d+(?:\.\d+){3})(?::\d+)?(?:[/?#]|$)/u;
/** Anything but a plain word, such as the language code that some templates take before the address. */
const MAY_BE_ADDRESS = /[./{]/;

/** No title is longer, and nested templates would each read the same long text. */
const LONGEST_LABEL = 300;

function addressParam(params: Param[], { url }: LinkTemplate): Param | undefined {
  const given = url.map((name) => params.findLast((param) => param.name === name));
  return given.find((param) => param && MAY_BE_ADDRESS.test(param.value));
}

function linkOf(markup: Markup, node: Node, template: LinkTemplate): FoundUrl | undefined {
  const params = paramsOf(markup, node);
  const param = addressParam(params, template);
  const isWhole = param && HAS_SCHEME.test(param.value);
  if (!param || !(isWhole || (template.scheme && HOST.test(param.value)))) return undefined;
  const prefix = isWhole ? '' : `${template.scheme}://`;
  const address = readValue(markup, param, prefix);
  if (!address) return undefined;
  const { url, start, end } = address;
  const label = filled(params, template.label)?.value.slice(0, LONGEST_LABEL);
  return { url, start, end, parent: node, brackets: undefined, param, shown: { prefix, label } };
}

/** Links do not nest, so an address in another's label is only text. A footnote there is shown elsewhere. */
function withoutLabels(links: FoundUrl[], roles: Roles): FoundUrl[] {
  const labelEnds = new Map<Node | undefined, number>();
  return links.filter(({ parent, brackets, shown, start }) => {
    const footnote = roles.get(parent)?.footnote;
    const labelEnd = labelEnds.get(footnote) ?? 0;
    if (brackets) labelEnds.set(footnote, Math.max(labelEnd, brackets.end));
    return !shown || start >= labelEnd;
  });
}

/** Every external link that a reader can see, in order: those that are written out, and those of link templates. */
export function findLinks(markup: Markup, roles: Roles): FoundUrl[] {
  const notes = once(() => {
    const all = [...roles.values()].filter(({ meaning }) => ['dead', 'archive', 'ignore'].includes(meaning));
    return new Set(all.map(({ node }) => node.start));
  });
  const written = findUrls(markup, (at) => notes().has(at));
  const made = new Map<Node | undefined, FoundUrl>();
  for (const { node, link } of roles.values()) {
    const found = link && linkOf(markup, node, link);
    if (found) made.set(node, found);
  }
  if (made.size === 0) return written;
  const isSpokenFor = ({ parent, start }: FoundUrl): boolean => {
    const own = made.get(parent);
    const param = own && parent && paramAt(paramsOf(markup, parent), start);
    return (
      param !== undefined && (param === own?.param || roles.get(parent)?.link?.label.includes(param.name) === true)
    );
  };
  const links = [...written.filter((found) => !isSpokenFor(found)), ...made.values()];
  return withoutLabels(
    links.sort((a, b) => a.start - b.start),
    roles,
  );
}
