import { isOneOf, normalName } from '../../wikitext/parse/templates.ts';
import {
  type CitationStyle,
  type LinkNote,
  PROFILES,
  type ProfileOverrides,
  type ProfileSetting,
} from '../../wikitext/profiles/profile.ts';
import { GUARDS } from './guards.ts';
import type { Learned } from './learn.ts';
import { stylesOf } from './lessons.ts';
import { usesOf, valuesOf } from './survey.ts';

/** Says where each part of a profile came from. */

export type Source =
  'config' | 'shipped' | 'usual-name' | 'language-link' | 'articles' | 'template' | 'messages' | 'rendering';

export interface ProfilePart {
  /** Its key in the config, such as `deadTag`, or in a citation style, such as `archiveUrl`. */
  part: string;
  /** The citation style's key. */
  citation?: string;
  value: string;
  sources: Source[];
}

const WRITTEN = ['archiveUrl', 'archiveDate', 'accessDate', 'status'] as const;

const those = (tests: Partial<Record<Source, unknown>>): Source[] =>
  (Object.keys(tests) as Source[]).filter((source) => tests[source]);

class Explainer {
  constructor(
    private readonly learned: Learned,
    private readonly given: Partial<ProfileOverrides>,
  ) {}

  /** The operator's word and a trusted profile need no other source. */
  private part(part: string, value: string, isGiven: unknown, sources: () => Source[]): ProfilePart {
    return { part, value, sources: isGiven ? ['config'] : this.learned.lessons ? sources() : ['shipped'] };
  }

  private ofTemplates(names: string[], shipped: string[], usual: string[]): Source[] {
    const { lessons } = this.learned;
    const isIn = (list: string[]): boolean => names.some((name) => isOneOf(normalName(name), list));
    return those({
      shipped: isIn(shipped),
      'usual-name': !isIn(shipped) && isIn(usual),
      'language-link': isIn(Object.values(lessons?.twins ?? {}).flat()),
      articles: lessons && usesOf(lessons.survey, names).length > 0,
    });
  }

  citation(key: string, style: CitationStyle): ProfilePart[] {
    const { shipped, lessons } = this.learned;
    const given = this.given.citations?.[key];
    const [own, all] = [stylesOf(shipped ? [shipped] : []), stylesOf(Object.values(PROFILES))];
    const templatesOf = (styles: CitationStyle[]): string[] => styles.flatMap(({ templates }) => templates);
    const template = this.part('templates', `{{${style.templates[0]}}}`, given?.templates, () => [
      ...this.ofTemplates(style.templates, templatesOf(own), templatesOf(all)),
      'rendering',
    ]);
    const params = WRITTEN.flatMap((field) => {
      const [name] = style[field];
      if (!name) return [];
      const words = (['live', 'dead', 'usurped'] as const).flatMap((each) =>
        style[each] ? `${each}: ${style[each]}` : [],
      );
      const value = field === 'status' ? `${name} (${words.join(', ')})` : name;
      return this.part(field, value, given?.[field], () => {
        const sources = those({
          shipped: own.some((each) => each[field].includes(name)),
          articles: valuesOf(lessons?.survey.uses ?? [], name).length > 0,
        });
        const other = all.some((each) => each[field].includes(name)) ? 'usual-name' : 'template';
        return [
          ...(sources.length > 0 ? sources : ([other] as const)),
          ...those({ rendering: field !== 'accessDate' }),
        ];
      });
    });
    return [template, ...params].map((part) => ({ ...part, citation: key }));
  }

  note(part: 'archiveLink' | 'deadTag', { templates: [name = ''], write }: LinkNote): ProfilePart {
    if (!write) return { part, value: 'none', sources: this.given[part] ? ['config'] : [] };
    const params = Object.entries(write).map((pair) => `|${pair.join('=')}`);
    const usual = Object.values(PROFILES).flatMap((profile) => profile[part].templates);
    return this.part(part, `{{${name}${params.join('')}}}`, this.given[part], () => [
      ...this.ofTemplates([name], this.learned.shipped?.[part].templates ?? [], usual),
      'rendering',
    ]);
  }

  lists(): ProfilePart[] {
    const { profile, shipped, lessons } = this.learned;
    const list = (
      part: 'dateFormats' | 'months' | 'accessWords' | 'externalHeadings',
      otherwise: Source[],
    ): ProfilePart =>
      this.part(part, profile[part].join(', '), this.given[part], () => (shipped ? ['shipped'] : otherwise));
    const isSeen = lessons?.survey.uses.length;
    const guards = GUARDS.map((part) => {
      const names = profile[part];
      const value = names.slice(0, 4).join(', ') + (names.length > 4 ? ` and ${names.length - 4} more` : '');
      return this.part(part, value, this.given[part], () =>
        those({ shipped, 'usual-name': !shipped, 'language-link': lessons?.twins[part] }),
      );
    });
    return [
      list('dateFormats', isSeen ? ['articles', 'rendering'] : ['usual-name']),
      list('months', ['messages']),
      list('accessWords', profile.accessWords.length > PROFILES.en.accessWords.length ? ['rendering'] : ['usual-name']),
      list('externalHeadings', lessons?.survey.externalHeadings.length ? ['articles'] : ['usual-name']),
      ...guards,
    ];
  }
}

export function partsOf(learned: Learned, setting: ProfileSetting): ProfilePart[] {
  const { citations, archiveLink, deadTag } = learned.profile;
  const explainer = new Explainer(learned, typeof setting === 'string' ? {} : setting);
  return [
    ...Object.entries(citations).flatMap(([key, style]) => explainer.citation(key, style)),
    explainer.note('archiveLink', archiveLink),
    explainer.note('deadTag', deadTag),
    ...explainer.lists(),
  ];
}
