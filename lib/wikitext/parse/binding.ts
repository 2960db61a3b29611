import { isArchiveUrl, isSnapshotUrl, parseArchiveUrl } from '../../core/archive-urls.ts';
import type { Profile } from '../profiles/profile.ts';
import { type Node, textOf } from './markup.ts';
import type { ParsedCitation, ParsedPage } from './page.ts';
import type { NodeRole } from './roles.ts';
import { filled, paramsOf } from './templates.ts';

/** Works out which citation each archive link, dead-link tag and `{{cbignore}}` is about. */

/** A footnote, or outside the footnotes a line. Notes never reach beyond theirs. */
interface Scope {
  end: number;
  citations: ParsedCitation[];
  /** The links that its archives are copies of. */
  copied: Set<string>;
  ignored: boolean;
}

export const ARCHIVE_PARAM: RegExp =
  /^(?:(?:archiv|arquiv|archief|архив)\S*[ -]?url|url.?(?:archiv|arquiv)|wayback|archive$|архив$)/i;

/** An address without the parts that archives disregard. */
export function looseUrl(url: string): string {
  return url
    .toLowerCase()
    .replace(/^\w+:\/\/(www\d?\.)?|#.*/g, '')
    .replace(/:(80|443)(?=\/|$)/, '')
    .replace(/\/$/, '');
}

function hostOf(url: string): string | undefined {
  return looseUrl(url).split('/', 1)[0];
}

/** The label of an ordinary link to an archive. A host's name reads the same in every language. */
export function archivedLabelOf({ archivedLabel }: Profile, url: string): string {
  return archivedLabel || (URL.parse(url)?.hostname ?? '');
}

function holdsArchive({ archiveStamps }: Profile, { template, params, urls }: ParsedCitation): boolean {
  if (template?.meaning === 'archive' || (template?.style && filled(params, template.style.archiveUrl))) return true;
  if (urls.some(({ url }) => isSnapshotUrl(url))) return true;
  return params.some(({ name, value }) => value !== '' && (ARCHIVE_PARAM.test(name) || archiveStamps.includes(name)));
}

class Binder {
  private readonly footnotes = new Map<Node, Scope>();
  /** Notes may also stand just after `</ref>`. */
  private readonly afterFootnote = new Map<number, Node>();
  private line: Scope | undefined;
  readonly scopes: Scope[] = [];

  constructor(private readonly page: ParsedPage) {}

  private open(end: number): Scope {
    const scope = { end, citations: [], copied: new Set<string>(), ignored: false };
    this.scopes.push(scope);
    return scope;
  }

  private scopeOf(footnote: Node | undefined, start: number, end: number): Scope {
    if (footnote) {
      const scope = this.footnotes.get(footnote) ?? this.open(footnote.body.end);
      this.footnotes.set(footnote, scope);
      return scope;
    }
    if (!this.line || start > this.line.end) this.line = this.open(-1);
    if (end > this.line.end) {
      const lineEnd = this.page.text.indexOf('\n', end);
      this.line.end = lineEnd < 0 ? this.page.text.length : lineEnd;
    }
    return this.line;
  }

  /** Whether an archive link is a copy of the citation before it, rather than a source of its own. */
  private isCopyOf(previous: ParsedCitation, copy: ParsedCitation, original: string | undefined): boolean {
    if (!original || hostOf(original) === hostOf(previous.urls[0].url)) return true;
    if (copy.start - previous.end > 12) return false;
    const gap = textOf(this.page, { start: previous.end, end: copy.start });
    return copy.template ? !/[\p{L}\n;]/u.test(gap) : gap.endsWith('(');
  }

  private isOurPlainArchive(citation: ParsedCitation): boolean {
    const { text, profile } = this.page;
    const [{ url }] = citation.urls;
    // People label a link with its host too, so that label shows nothing without the original in the address.
    if (text[citation.start - 1] !== '(' || !(profile.archivedLabel || /\/https?:\/\//.test(url))) return false;
    return text.endsWith(` ${archivedLabelOf(profile, url)}]`, citation.end);
  }

  /** A dead-link tag that holds a label, or a whole citation, stands for a source of its own. */
  private hasLabel({ params, urls }: ParsedCitation): boolean {
    const { write } = this.page.profile.deadTag;
    return params.some(
      (param) =>
        param.value && param !== urls[0].param && write && /^\$(label|title|original)$/.test(write[param.name] ?? ''),
    );
  }

  addCitation(citation: ParsedCitation): void {
    const scope = this.scopeOf(citation.footnote, citation.start, citation.end);
    const previous = scope.citations.at(-1);
    const [{ url }] = citation.urls;
    const meaning = citation.template?.meaning;
    const isOurs = !meaning && this.isOurPlainArchive(citation);
    citation.archived = isOurs || holdsArchive(this.page.profile, citation);

    let isNote = false;
    if (meaning === 'archive' || (citation.archived && !meaning)) {
      const original = isOurs ? undefined : isArchiveUrl(url) ? parseArchiveUrl(url)?.original : url;
      if (original) scope.copied.add(looseUrl(original));
      // A template that replaces links is a source of its own.
      const standsAlone = meaning && this.page.profile.archiveLink.replaces;
      if (previous && !previous.archived && !standsAlone) {
        isNote = this.isCopyOf(previous, citation, original);
        previous.archived = isNote;
      }
    } else if (meaning === 'dead' && previous && previous.tags.length === 0 && previous.template?.meaning !== 'dead') {
      isNote = !this.page.profile.deadTag.replaces || (previous.urls[0].url === url && !this.hasLabel(citation));
      if (isNote && citation.template) previous.tags.push(citation.template.node);
    } else if (citation.archived) {
      const original = parseArchiveUrl(url)?.original;
      if (original) scope.copied.add(looseUrl(original));
    }
    if (previous && isNote) for (const found of citation.urls) previous.urls.push(found);
    else scope.citations.push(citation);
  }

  addNode({ node, meaning, footnote }: NodeRole, holdsLinks: boolean): void {
    if (meaning === 'footnote') this.afterFootnote.set(node.end, node);
    if (meaning === 'footnote' || holdsLinks) return;
    let before = node.start;
    while (' .,'.includes(this.page.text[before - 1] ?? '^')) before--;
    const followed = this.afterFootnote.get(before);
    if (followed) this.afterFootnote.set(node.end, followed);
    if (meaning === 'other' || meaning === 'citation' || meaning === 'prose') return;
    // One that wraps a link is about that link.
    if (meaning === 'unfit' && paramsOf(this.page, node).some(({ value }) => value.includes('//'))) return;

    const scope = this.scopeOf(followed ?? footnote, node.start, node.end);
    const citation = scope.citations.at(-1);
    if (meaning === 'ignore' && (followed || !citation)) scope.ignored = true;
    else if (!citation) return;
    else if (meaning === 'ignore') citation.ignored = true;
    else if (meaning === 'archive') citation.archived = true;
    else if (meaning === 'dead') citation.tags.push(node);
    else if (meaning === 'unfit') citation.unfit = true;
    else citation.bareTag ??= node;
  }
}

/** Returns the citations that are sources. The others have become notes of these. */
export function bindNotes(page: ParsedPage, found: ParsedCitation[]): ParsedCitation[] {
  const binder = new Binder(page);
  let next = 0;
  const addUpTo = (at: number): ParsedCitation | undefined => {
    for (let citation = found[next]; citation && citation.start <= at; citation = found[++next]) {
      binder.addCitation(citation);
    }
    return found[next - 1];
  };
  for (const role of page.roles.values()) binder.addNode(role, addUpTo(role.node.start)?.template === role);
  addUpTo(page.text.length);

  for (const { citations, copied, ignored, end } of binder.scopes) {
    citations.forEach((citation, index) => {
      citation.limit = Math.max(citation.end, citations[index + 1]?.start ?? end);
      citation.ignored ||= ignored;
      citation.archived ||= copied.size > 0 && copied.has(looseUrl(citation.urls[0].url));
    });
  }
  return binder.scopes.flatMap((scope) => scope.citations).sort((a, b) => a.start - b.start);
}
