import { DAY, HOUR } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { SiteNames } from '../web/metadata/site-names.ts';
import type { Wiki, WikiPage } from '../wiki/wiki.ts';
import { type CitedLink, scanLinks } from '../wikitext/links.ts';
import { pageMarks } from '../wikitext/marks.ts';
import type { Profile } from '../wikitext/profile.ts';
import { type EditRecord, editsOfPage, isDisputed, undisputedChanges, wasUndone } from './edit-records.ts';
import { absolute, byUrl, type Cited, eligibility, recheckOf, taggedOf } from './eligibility.ts';
import type { Origin } from './permissions.ts';

export interface Sifted {
  workable: { url: string; cited: Cited }[];
  passedOver: Map<string, number>;
}

/** A page that may be worked on now. */
export class OpenPage {
  private readonly uses: Map<string, CitedLink[]>;

  constructor(
    readonly wiki: Wiki,
    readonly page: WikiPage,
    readonly profile: Profile,
    readonly links: CitedLink[],
    readonly edits: EditRecord[],
  ) {
    this.uses = byUrl(links);
  }

  about(url: string, origin: Origin): { cited: Cited } | { reason: string } {
    if (origin !== 'request' && !this.wiki.config.namespaces.includes(this.page.namespace)) {
      return { reason: 'The page is outside the watched namespaces' };
    }
    const isInward = URL.parse(absolute(url))?.host === new URL(this.wiki.config.url).host;
    const uses = this.uses.get(url) ?? [];
    const scope = isInward ? 'references' : this.wiki.config.links;
    const recheck = recheckOf(uses, scope);
    if (recheck) return { cited: recheck };
    const found = eligibility(uses, scope);
    const undone = 'cited' in found && wasUndone(this.edits, url, found.cited);
    if (!undone) return found;
    const tagged = !isDisputed(this.edits, url) && taggedOf(uses, scope);
    return tagged
      ? { cited: tagged }
      : { reason: 'We have changed this link before, and a change is never made twice' };
  }

  /** Whether a link needs no recheck again: our change was undone, or it has an archive that is not ours to turn. */
  isPastRechecks(url: string): boolean {
    const isSettled = (link: CitedLink): boolean => link.archived && !link.ignored && !link.rescued && !link.revived;
    return isDisputed(this.edits, url) || (this.uses.get(url)?.every(isSettled) ?? false);
  }

  /** Sorts links, by default all of the page's, into those that there is work for and a count of the rest by reason. */
  sift(origin: Origin, urls: Iterable<string> = this.uses.keys()): Sifted {
    const sifted: Sifted = { workable: [], passedOver: new Map() };
    for (const url of urls) {
      const known = this.about(url, origin);
      // Rechecks keep their own times, unless a person asks for the page.
      const waits = 'cited' in known && origin !== 'request' && (known.cited.rescued ?? known.cited.revived);
      const found = waits ? { reason: 'The citation already has an archive' } : known;
      if ('cited' in found) sifted.workable.push({ url, cited: found.cited });
      else sifted.passedOver.set(found.reason, (sifted.passedOver.get(found.reason) ?? 0) + 1);
    }
    return sifted;
  }
}

/** Why a page cannot be worked on: for good, or for `putOff` milliseconds. */
export interface ClosedPage {
  reason: string;
  putOff?: number;
}

/** Decides whether a page may be worked on. Jobs that share one reading of a page share the work too. */
export class PageReader {
  private readonly siteNames: SiteNames;
  private readonly readings = new WeakMap<WikiPage, Promise<OpenPage | ClosedPage>>();

  constructor(private readonly context: Context) {
    this.siteNames = new SiteNames(context);
  }

  async open(wiki: Wiki, page: WikiPage | undefined): Promise<OpenPage | ClosedPage> {
    if (!page) return { reason: 'The page has been deleted' };
    const reading = this.readings.get(page) ?? this.read(wiki, page);
    this.readings.set(page, reading);
    return reading;
  }

  private async read(wiki: Wiki, page: WikiPage): Promise<OpenPage | ClosedPage> {
    if (!page.isWikitext) return { reason: 'The page is not wikitext' };
    if (page.isRedirect) return { reason: 'The page has become a redirect' };
    const profile = await wiki.profile();
    const marks = pageMarks(page.text, profile, wiki.botName);
    if (marks.excluded) return { reason: 'The page excludes this bot' };
    if (marks.deletion) return { reason: 'The page is tagged for deletion', putOff: DAY };
    if (marks.inUse) return { reason: 'The page is marked as in use', putOff: 2 * HOUR };
    const edits = await editsOfPage(this.context.table, { wiki: wiki.id, pageId: page.id });
    const links = scanLinks(page.text, profile, { bot: wiki.botName, past: undisputedChanges(edits) });
    const ours = new Set(edits.flatMap(({ changes }) => changes.map(({ url }) => url)));
    // Only what people typed may vote, or we would come to agree with ourselves.
    await this.siteNames.learn(
      `${wiki.id}.${page.id}`,
      links.filter(({ url, isArchive }) => !isArchive && !ours.has(url)),
    );
    return new OpenPage(wiki, page, profile, links, edits);
  }
}
