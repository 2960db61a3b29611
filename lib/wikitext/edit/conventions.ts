import { once } from '../../core/once.ts';
import { formatUsedIn } from '../parse/dates.ts';
import { fieldOf } from '../parse/facts.ts';
import { textOf } from '../parse/markup.ts';
import type { ParsedCitation, ParsedPage } from '../parse/page.ts';
import type { NodeRole } from '../parse/roles.ts';
import { filled, isOneOf, normalName, paramsOf } from '../parse/templates.ts';
import { DMY, ISO, MDY } from '../profiles/plain.ts';
import { commonest, type Layout, layoutOf, USUAL_LAYOUT } from './layout.ts';

const DF: Record<string, string> = { dmy: DMY, mdy: MDY, ymd: ISO };

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]{2,}/gu) ?? [];
}

/** How an article's authors write, so that our edits look like theirs. Each convention is worked out when first needed. */
export class PageConventions {
  constructor(private readonly page: ParsedPage) {}

  private templates(wanted: (name: string) => boolean): NodeRole[] {
    return [...this.page.roles.values()].filter(({ name }) => wanted(name));
  }

  private readonly styled = once(() => this.page.citations.filter(({ template }) => template?.style));

  private formatOf(text: string | undefined): string | undefined {
    return text ? formatUsedIn(text, this.page.profile) : undefined;
  }

  private readonly declared = once(() => {
    const formats = new Map(
      Object.entries(this.page.profile.dateTemplates).map(([name, format]) => [normalName(name), format]),
    );
    const [role] = this.templates((name) => formats.has(name));
    const code = (role && filled(paramsOf(this.page, role.node), ['cs1-dates'])?.value) ?? '';
    const format = role && formats.get(role.name);
    return { date: code.startsWith('y') ? ISO : format, accessDate: code.endsWith('y') ? ISO : format };
  });

  private readonly usual = once(() => {
    const of = (field: 'date' | 'accessDate' | 'archiveDate'): string =>
      this.styled()
        .map((each) => fieldOf(each, field) ?? '')
        .join('\n');
    const date = this.formatOf(of('date')) ?? this.formatOf(this.page.text);
    return { date, accessDate: this.formatOf(`${of('accessDate')}\n${of('archiveDate')}`) ?? date };
  });

  /** For a publication date, or for the access and archive dates, which share a format. `taken` are all that will do. */
  dateFormat(
    field: 'date' | 'accessDate',
    citation?: ParsedCitation,
    taken: string[] = citation?.template?.style?.dateFormats ?? [],
  ): string {
    const { dateFormats } = this.page.profile;
    const [order = '', all] = (citation && filled(citation.params, ['df'])?.value.split('-')) ?? [];
    const forced = (all || field === 'date') && dateFormats.find((format) => format === DF[order]);
    const own = (name: typeof field): string | undefined => citation && this.formatOf(fieldOf(citation, name));
    const usual = forced || (this.declared()[field] ?? own(field) ?? this.usual()[field] ?? dateFormats[0] ?? ISO);
    return taken.includes(usual) ? usual : (taken[0] ?? usual);
  }

  readonly layout: () => Layout = once(() => {
    const layouts = this.styled().map(({ params }) => JSON.stringify(layoutOf(this.page, params)));
    const usual = commonest(layouts);
    return usual ? JSON.parse(usual) : USUAL_LAYOUT;
  });

  /** The names for a citation's site, led by the one that the article uses in that template, such as `work`. */
  siteNames({ template }: ParsedCitation): string[] {
    const usual = this.usualSiteNames().get(template?.name);
    return [...(usual ? [usual] : []), ...(template?.style?.site ?? [])];
  }

  private readonly usualSiteNames = once(() => {
    const used = new Map<string | undefined, string[]>();
    for (const { template, params } of this.styled()) {
      const name = filled(params, template?.style?.site ?? [])?.name;
      if (name) used.get(template?.name)?.push(name) ?? used.set(template?.name, [name]);
    }
    return new Map([...used].map(([template, names]) => [template, commonest(names)]));
  });

  /** A template's name with the capital, or none, that the article gives it. */
  readonly spelling: (name: string) => string = (name) => this.spellings().get(normalName(name)) ?? name;

  private readonly spellings = once(() => {
    const spellings = new Map<string, string[]>();
    for (const { node, name, meaning } of this.page.roles.values()) {
      if (meaning === 'other' || meaning === 'footnote') continue;
      const written = textOf(this.page, node.body).trimStart().slice(0, name.length);
      if (written.toLowerCase() !== name) continue;
      if (!spellings.has(name)) spellings.set(name, []);
      spellings.get(name)?.push(written);
    }
    return new Map([...spellings].map(([name, all]) => [name, commonest(all) ?? name]));
  });

  /** Articles whose references are written by hand keep that style. */
  readonly writesByHand: () => boolean = once(() => {
    const isLabelled = ({ template, reference, urls: [{ brackets, end }] }: ParsedCitation): boolean =>
      reference && !template && brackets !== undefined && brackets.end > end + 2;
    return this.page.citations.filter(isLabelled).length >= 3 + 4 * this.styled().length;
  });

  /** Citation Style 2, whose one template is `{{citation}}`. */
  readonly usesCs2: () => boolean = once(() => {
    const [config] = this.templates((name) => name === 'cs1 config');
    const mode = config && filled(paramsOf(this.page, config.node), ['mode'])?.value;
    return mode ? mode === 'cs2' : commonest(this.styled().map(({ template }) => template?.name)) === 'citation';
  });

  /** The words by which short footnotes point at full citations. */
  readonly anchorWords: () => Set<string> = once(() => {
    const notes = this.templates((name) => isOneOf(name, this.page.profile.shortFootnotes));
    const values = notes.flatMap(({ node }) => paramsOf(this.page, node).map(({ value }) => value.slice(0, 100)));
    const links = this.page.text.match(/(?<=#CITEREF)\p{Lu}?\p{Ll}+/gu) ?? [];
    return new Set([...values, ...links].flatMap(wordsOf));
  });
}
