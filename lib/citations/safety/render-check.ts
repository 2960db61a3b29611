import { groupBy } from '../../core/group-by.ts';
import { addedError, marksOfTag, newMessage, textsOf } from '../../wiki/client/render-errors.ts';
import { type Rendering, type RenderQuery, renderPage, SampleRenderer } from '../../wiki/client/rendering.ts';
import { quoted } from '../../wiki/client/replies.ts';
import type { PageFixes, ProposedChange } from '../../wikitext/edit/fixes.ts';
import { dependsOnPage, type Sample, sampleOf } from '../../wikitext/edit/samples.ts';

/** A page of this length may be near the parser's limits, which only the whole page can show. */
const LONG_PAGE = 100_000;
/** Enough to find two faulty links among 150. A page is slow to render. */
const MAX_PAGE_RENDERS = 24;

/** Gives the wiki the last word: a change that it renders with a new error is not made. */
export class RenderCheck {
  private readonly renderer: SampleRenderer;
  private readonly samples = new Map<ProposedChange, Sample>();
  private pageRenders = 0;
  private oldPage: Rendering | undefined;

  constructor(
    private readonly query: RenderQuery,
    private readonly title: string,
    private readonly fixes: PageFixes,
  ) {
    this.renderer = new SampleRenderer(query, title);
  }

  /** The proposals that add no error, some of them cut down. Throws if the wiki cannot render them. */
  async sound(): Promise<ProposedChange[]> {
    const { page, proposals } = this.fixes;
    const errors = await this.errorsOf(proposals);
    for (const [proposal, error] of errors) this.refuse(proposal, error);
    const lesser = await this.cutDown([...errors.keys()]);
    const passed = proposals.flatMap((proposal) => (errors.has(proposal) ? (lesser.get(proposal) ?? []) : proposal));
    const needsPage =
      this.renderer.sawParserCategory ||
      page.text.length > LONG_PAGE ||
      passed.some((proposal) => dependsOnPage(page, proposal));
    if (!needsPage || passed.length === 0) return passed;
    // Twin footnotes must change together.
    const byUrl = groupBy(passed, ({ fix }) => fix.url);
    const admitted = new Set(await this.admit([], [...byUrl.values()]));
    return passed.filter((proposal) => admitted.has(proposal));
  }

  private refuse(proposal: ProposedChange, error: string): void {
    this.fixes.refuse(proposal, `the wiki would show an error: ${quoted(error)}`);
  }

  private sampleOf(proposal: ProposedChange): Sample {
    const sample = this.samples.get(proposal) ?? sampleOf(this.fixes.page, proposal);
    this.samples.set(proposal, sample);
    return sample;
  }

  private async errorsOf(proposals: ProposedChange[]): Promise<Map<ProposedChange, string>> {
    await this.renderer.load(proposals.flatMap((proposal) => textsOf(this.sampleOf(proposal))));
    return new Map(
      proposals.flatMap((proposal) => {
        const error = addedError(this.renderer, this.sampleOf(proposal), proposal.change.actions.includes('tagged'));
        return error === undefined ? [] : [[proposal, error]];
      }),
    );
  }

  /** Tries each optional parameter by itself, and then together those that passed. */
  private async cutDown(faulty: ProposedChange[]): Promise<Map<ProposedChange, ProposedChange>> {
    const trials = faulty.flatMap((whole) =>
      whole.optional.map((name) => ({ whole, name, alone: whole.withOnly([name]) })),
    );
    const bare = faulty.flatMap((whole) => whole.withOnly([]) ?? []);
    const failed = await this.errorsOf([...bare, ...trials.flatMap(({ alone }) => alone ?? [])]);
    const candidates = faulty.flatMap((whole) => {
      const kept = trials.filter((trial) => trial.whole === whole && trial.alone && !failed.has(trial.alone));
      const lesser = whole.withOnly(kept.map(({ name }) => name));
      return lesser ? [[whole, lesser] as const] : [];
    });
    const stillFaulty = await this.errorsOf(candidates.map(([, lesser]) => lesser));
    return new Map(candidates.filter(([, lesser]) => !stillFaulty.has(lesser)));
  }

  /** Adds to `admitted` as many of the groups as the whole page can take, halving them until the faulty ones are found. */
  private async admit(admitted: ProposedChange[], groups: ProposedChange[][]): Promise<ProposedChange[]> {
    const all = [...admitted, ...groups.flat()];
    const error = this.pageRenders++ < MAX_PAGE_RENDERS ? await this.pageError(all) : 'too many to tell apart';
    if (error === undefined) return all;
    if (groups.length > 1) {
      const half = groups.length >> 1;
      return this.admit(await this.admit(admitted, groups.slice(0, half)), groups.slice(half));
    }
    for (const proposal of groups.flat()) this.refuse(proposal, error);
    return admitted;
  }

  private async pageError(proposals: ProposedChange[]): Promise<string | undefined> {
    const { query, title, fixes, renderer } = this;
    const after = await renderPage(query, title, fixes.apply(proposals).text);
    if (after.errors.length === 0 && !renderer.sawParserCategory) return undefined;
    this.oldPage ??= await renderPage(query, title, fixes.page.text);
    const ours = proposals.flatMap((proposal) => renderer.get(this.sampleOf(proposal).after).categories);
    const explained = new Set([...this.oldPage.categories, ...ours]);
    const marks = proposals.flatMap((proposal) => marksOfTag(renderer, this.sampleOf(proposal)));
    return (
      newMessage([...this.oldPage.errors, ...marks], after.errors) ??
      after.categories.find((name) => !explained.has(name))
    );
  }
}
