import { callOf, controlOf, NONSENSE, SOUND, type TemplateParams, UNKNOWN_PARAM } from '../../wikitext/edit/samples.ts';
import { formatDate } from '../../wikitext/parse/dates.ts';
import { BLANK_STYLE } from '../../wikitext/profiles/plain.ts';
import type { CitationStyle } from '../../wikitext/profiles/profile.ts';
import type { Rendering } from '../client/rendering.ts';
import type { Lessons } from './lessons.ts';
import { isDeclared, looks, placeOf, type Subject, type TrialResult, type Trials } from './trials.ts';

const TITLE = 'Sample';

const citationOf = (url: string, title?: string): TemplateParams => ({
  [url]: SOUND.link,
  ...(title && { [title]: TITLE }),
});

/** A citation template that has been shown to make a link, to which other parameters are added. */
export class CitationProbe {
  /** It complains of a parameter that it does not know, so its silence is consent. */
  private isStrict = false;

  private constructor(
    readonly subject: Subject,
    readonly lessons: Lessons,
    private readonly trials: Trials,
    /** Its parameters for the link and, if it shows one, the title. */
    readonly style: CitationStyle,
    /** The citation with those alone. */
    readonly bare: Rendering,
  ) {}

  /** Nothing if the template makes no link of any of these parameters. */
  static async open(
    subject: Subject,
    lessons: Lessons,
    trials: Trials,
    urls: string[],
    titles: string[],
  ): Promise<CitationProbe | undefined> {
    const pairs = urls.flatMap((url) =>
      [...titles.filter((title) => title !== url), ''].map((title) => ({ url, title })),
    );
    const tried = await Promise.all(
      pairs.map(async ({ url, title }) => {
        const shown = await trials.render(callOf(subject.name, citationOf(url, title)));
        return { url, title, shown };
      }),
    );
    const linking = tried.filter(({ shown }) => placeOf(shown, SOUND.link) >= 0);
    // The title is what labels the link.
    const best =
      linking.find(({ title, shown }) => title && shown.labels.some((label) => label.includes(TITLE))) ??
      linking.find(({ title }) => !title);
    if (!best) return undefined;
    const style = { ...BLANK_STYLE, url: [best.url], title: best.title ? [best.title] : [] };
    const probe = new CitationProbe(subject, lessons, trials, style, best.shown);
    const [unknown] = await probe.tryOut([{ [UNKNOWN_PARAM]: NONSENSE }]);
    probe.isStrict = unknown?.isRejected ?? false;
    return probe;
  }

  date(format: string): string {
    return formatDate(SOUND.time, format, this.lessons.calendar);
  }

  /** `strict` are the parameters that are also given nonsense, to see how the template complains. */
  tryOut(trials: TemplateParams[], beside: TemplateParams = {}, strict: string[] = []): Promise<TrialResult[]> {
    const { subject, style } = this;
    const base = citationOf(style.url[0] ?? '', style.title[0]);
    return this.trials.tryOut(subject.name, { ...base, ...beside }, trials, controlOf(subject.name, base, strict));
  }

  /** Those of some names that render as the link's parameter does. */
  linksAmong(names: string[]): Promise<string[]> {
    return this.rendersAlike(names, (name) => citationOf(name, this.style.title[0]));
  }

  /** Those of some names that render as the title's parameter does. */
  titlesAmong(names: string[]): Promise<string[]> {
    const [url = ''] = this.style.url;
    return this.rendersAlike(this.style.title.length > 0 ? names : [], (name) => citationOf(url, name));
  }

  private async rendersAlike(names: string[], paramsWith: (name: string) => TemplateParams): Promise<string[]> {
    const shown = await Promise.all(
      names.map((name) => this.trials.render(callOf(this.subject.name, paramsWith(name)))),
    );
    return names.filter((_, at) => shown[at] && looks(shown[at]) === looks(this.bare));
  }

  /** Whether a trial shows that the template has a parameter, though it may do nothing visible with it. */
  takes(name: string, { isRejected, isHeeded }: TrialResult): boolean {
    return !isRejected && (isHeeded || this.isStrict || isDeclared(this.subject, name));
  }
}
