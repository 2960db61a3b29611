import type { CitationStyle, LinkTemplate, Profile, StatusWords } from '../profiles/profile.ts';
import type { Markup, Node } from './markup.ts';
import { filled, isOneOf, type Param, paramsOf, templateName, writtenName } from './templates.ts';

type Meaning = 'citation' | 'archive' | 'dead' | 'ignore' | 'bare' | 'unfit' | 'footnote' | 'prose' | 'other';

/** What a template or tag means on this wiki, and where it stands. */
export interface NodeRole {
  node: Node;
  name: string;
  meaning: Meaning;
  style: CitationStyle | undefined;
  link: LinkTemplate | undefined;
  /** The innermost footnote, which may be the node itself. */
  footnote: Node | undefined;
  /** The citation, archive or dead-link template that speaks for the links in here. */
  holder: NodeRole | undefined;
  /** It is, or stands in, a template such as `{{usurped}}`. */
  unfit: boolean;
}

type Known = Pick<NodeRole, 'name' | 'meaning' | 'style' | 'link'>;

function lookUp(written: string, profile: Profile): Known {
  const name = templateName(written, profile.namespaces);
  const style = Object.values(profile.citations).find(({ templates }) => isOneOf(name, templates));
  const lists: [Meaning, string[]][] = [
    ['archive', profile.archiveLink.templates],
    ['dead', profile.deadTag.templates],
    ['ignore', profile.ignore],
    ['bare', profile.bareTags],
    ['unfit', profile.unfit],
    ['footnote', profile.footnotes],
    ['prose', profile.prose],
    ['citation', profile.otherCitations],
  ];
  const meaning = style ? 'citation' : (lists.find(([, names]) => isOneOf(name, names))?.[0] ?? 'other');
  const links = meaning === 'other' ? Object.values(profile.linkTemplates) : [];
  return { name, style, meaning, link: links.find(({ templates }) => isOneOf(name, templates)) };
}

/** A citation keeps the status parameter that it has, with that one's words. The others are then as good as retired. */
function withOwnStatus(style: CitationStyle, params: Param[]): CitationStyle {
  const all: StatusWords[] = [style, ...style.otherStatuses];
  const { status, live, dead, usurped } =
    all.find((each) => filled(params, each.status)) ??
    all.find((each) => params.some(({ name }) => each.status.includes(name))) ??
    style;
  const others = [...all.flatMap((each) => each.status), ...style.formerStatus];
  return { ...style, status, live, dead, usurped, formerStatus: others.filter((name) => !status.includes(name)) };
}

export function readRoles(markup: Markup, profile: Profile): Map<Node | undefined, NodeRole> {
  const roles = new Map<Node | undefined, NodeRole>();
  const known = new Map<string, Known>();
  for (const node of markup.nodes) {
    const written = node.kind === 'template' ? writtenName(markup, node) : '';
    let entry = known.get(written);
    if (!entry) {
      entry = lookUp(written, profile);
      known.set(written, entry);
    }
    const { name, meaning, link } = entry;
    const style = entry.style?.otherStatuses.length ? withOwnStatus(entry.style, paramsOf(markup, node)) : entry.style;
    const outer = roles.get(node.parent);
    const unfit = meaning === 'unfit' || (outer?.unfit ?? false);
    const role: NodeRole = {
      node,
      name,
      meaning,
      style,
      link,
      footnote: outer?.footnote,
      holder: outer?.holder,
      unfit,
    };
    if (node.kind === 'ref' || meaning === 'footnote') {
      role.meaning = 'footnote';
      role.footnote = node;
      role.holder = undefined;
    } else if (
      meaning === 'citation'
        ? role.holder?.meaning !== 'dead'
        : !role.holder && (meaning === 'archive' || meaning === 'dead')
    ) {
      role.holder = role;
    }
    roles.set(node, role);
  }
  return roles;
}
