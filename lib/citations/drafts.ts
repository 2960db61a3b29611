import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { type Change, type Fix, type Fixed, Mending } from '../wikitext/fixes.ts';
import { scanLinks } from '../wikitext/links.ts';
import type { Profile } from '../wikitext/profile.ts';
import { provenOrigin } from './early-data.ts';
import { undisputedChanges, withoutRepeats } from './edit-records.ts';
import type { Cited } from './eligibility.ts';
import type { LinkData } from './kinds.ts';
import type { OpenPage } from './page-reading.ts';
import { tasksFor, withinTasks } from './permissions.ts';
import { RenderCheck } from './render-check.ts';

/** A page's text with its links' plans carried out. */
export interface Draft {
  text: string;
  changes: Change[];
  skipped: { url: string; reason: string }[];
}

/** An edit as people are shown it. */
export interface ShownEdit {
  wiki?: string;
  page: string;
  summary: string;
  diff: string;
  /** What is not settled yet, such as "would capture", by URL. */
  provisional: { url: string; reason: string }[];
  /** Set once it is saved. */
  revisionId?: number;
}

/** A link that has our archive, or of which only our tags are left to us, is only rechecked, whatever its plan holds. */
function withinRecheck({ rescued, revived, tagged }: Cited, fix: Fix): Fix {
  const { url, accessDate, work, revive, archive } = fix;
  const untag = tagged && fix.untag;
  if (rescued) return { url, accessDate, work, untag, revive };
  if (revived) return { url, accessDate, work, untag, archive };
  return tagged ? { url, accessDate, work, untag } : fix;
}

/**
 * The page may have changed since the plans were made, so each link is judged again on its present text. The wiki
 * renders every change, and this throws if it cannot.
 */
export async function draftEdit(
  open: OpenPage,
  links: Pick<LinkData, 'url' | 'plan' | 'origin' | 'askedIn' | 'rechecks'>[],
): Promise<Draft> {
  const skipped: Draft['skipped'] = [];
  const { wiki, profile, page, edits } = open;
  wiki.requireTried(profile);
  const fixes = links.flatMap((link) => {
    const { url, plan, origin } = link;
    const found = open.about(url, provenOrigin(link));
    const tasks = tasksFor(wiki.config, origin);
    if ('reason' in found) skipped.push({ url, reason: found.reason });
    else if (plan?.verdict === 'alive' && found.cited.deadTag === 'theirs') {
      skipped.push({ url, reason: 'A person has tagged it as dead in the meantime' });
    } else
      return (plan?.fixes ?? []).map((fix) =>
        withinTasks(withoutRepeats(edits, withinRecheck(found.cited, fix)), tasks),
      );
    return [];
  });
  const [past, now] = [undisputedChanges(edits), wiki.now()];
  const mending = new Mending(page.text, fixes, { profile, bot: wiki.botName, now, links: wiki.config.links, past });
  const applied = mending.apply(await new RenderCheck(wiki.query, page.title, mending).sound());
  return {
    text: applied.text,
    changes: withRevivable(applied, profile, past),
    skipped: [...skipped, ...applied.skipped],
  };
}

/** Marks the rescues that are worth rechecking. One that looks the same as a living link's archive is not. */
function withRevivable({ text, changes }: Fixed, profile: Profile, past: Change[]): Change[] {
  if (!changes.some(({ actions }) => actions.includes('rescued'))) return changes;
  const rescued = scanLinks(text, profile, { past: [...past, ...changes] }).filter((link) => link.rescued);
  const urls = new Set(rescued.map(({ url }) => url));
  return changes.map((change) => (urls.has(change.url) ? { ...change, revivable: true } : change));
}

export function diffOf(name: string, before: string, after: string): string {
  const options = { context: 0, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(name, name, `${before}\n`, `${after}\n`, undefined, undefined, options).trimEnd();
}
