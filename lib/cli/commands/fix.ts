import { chmod, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { diffOf } from '../../citations/drafts.ts';
import { type ReviewedLink, Reviewer } from '../../citations/on-demand/review.ts';
import { fixesOf } from '../../citations/repairs/plan.ts';
import { archiveEligibility } from '../../citations/safety/archive-eligibility.ts';
import { type Cited, eligibleLinks } from '../../citations/safety/eligibility.ts';
import { isOnlyForArchives } from '../../citations/safety/permissions.ts';
import { describeChanges } from '../../citations/summary.ts';
import { profileSchema } from '../../config/profile.ts';
import { DEFAULT_TASKS, type TaskName, type WikiConfig } from '../../config/wikis.ts';
import { UsageError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import { plural } from '../../core/text.ts';
import { SECOND } from '../../core/time.ts';
import { scanArchiveLinks } from '../../wikitext/archive-links.ts';
import { applyFixes, type FixOptions } from '../../wikitext/edit/fixes.ts';
import { scanLinks } from '../../wikitext/links.ts';
import { pageNotices } from '../../wikitext/parse/notices.ts';
import { guessProfile } from '../../wikitext/profiles/guess.ts';
import { PROFILE_NAMES } from '../../wikitext/profiles/names.ts';
import { type Profile, resolveProfile } from '../../wikitext/profiles/profile.ts';
import type { Run } from '../action.ts';
import { tasksNamed } from '../choices.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';
import { readWikitext } from '../wikitext-file.ts';

const BOT = 'Citekeeper';

type Scope = FixOptions['links'];

export const fix: Run<{ write?: boolean; profile?: string; task?: string[]; links?: string }> = async (
  files,
  options,
) => {
  if (options.write && files.includes('-')) throw new UsageError('--write needs files, not standard input.');
  const tasks = options.task ? tasksNamed(options.task) : DEFAULT_TASKS;
  const scope = scopeNamed(options.links);
  const profile = options.profile === undefined ? undefined : profileNamed(options.profile);
  const inputs: { file: string; text: string }[] = [];
  for (const file of new Set(files)) inputs.push({ file, text: await readWikitext(file) });

  const needs = { store: 'scratch', rulings: true, interactive: true, contact: true } as const;
  return withContext(options, needs, async (context) => {
    const reviewer = new Reviewer(context, tasks);
    let failed = false;
    const noting = setInterval(() => {
      if (reviewer.atArchive > 0) say(`Waiting for the archive: ${plural(reviewer.atArchive, 'link')} to go.`);
    }, 15 * SECOND).unref();
    const pages = inputs.map(({ file, text }) => {
      const conventions = withCataloguesOf(context.config.wikis, profile ?? guessProfile(text));
      return { file, text, conventions, cited: linksToReview(file, text, conventions, scope, tasks) };
    });
    const tell = ({ verdict, url, reason }: ReviewedLink): void => say(`${verdict.padEnd(8)} ${url}: ${reason}`);
    for await (const [{ file, text, conventions }, links] of reviewer.reviewPages(pages, tell)) {
      const unasked = links.filter((link) => link.failed).length;
      failed ||= unasked > 0;
      // Checking takes a while, in which the file may have been edited.
      const current = options.write ? await readWikitext(file) : text;
      const fixed = applyPlans(current, links, tasks, { profile: conventions, now: context.clock.now(), links: scope });
      for (const { url, reason } of fixed.skipped) say(`${'left'.padEnd(8)} ${url}: ${reason}`);
      say(`${file}: ${describeChanges(fixed.changes) || 'nothing changed'}`);
      if (unasked > 0) say(`Requests to the archive failed for ${plural(unasked, 'link')}. Run this again later.`);
      if (options.write && fixed.text !== current) await replaceFile(file, fixed.text);
      if (options.json)
        printJson({ file, text: fixed.text, changes: fixed.changes.map(({ url, actions }) => ({ url, actions })) });
      else if (!options.write) process.stdout.write(fixed.text);
      else if (fixed.text !== current) print(diffOf(file, current, fixed.text));
    }
    clearInterval(noting);
    return failed ? 1 : 0;
  });
};

/** A file may be from any wiki in the config. If there is only one, its own lists of catalogues apply. */
function withCataloguesOf(wikis: WikiConfig[], profile: Profile): Profile {
  const setting = wikis.length === 1 ? wikis[0]?.profile : undefined;
  const {
    catalogues = profile.catalogues,
    identifiers = profile.identifiers,
    ownAddresses = wikis.map(({ url }) => new URL(url).origin),
  } = typeof setting === 'object' ? setting : {};
  return { ...profile, catalogues, identifiers, ownAddresses };
}

function linksToReview(
  file: string,
  text: string,
  profile: Profile,
  scope: Scope,
  tasks: readonly TaskName[],
): { url: string; cited: Cited }[] {
  if (pageNotices(text, profile, BOT).excluded) {
    say(`${file} excludes bots, so it is left alone.`);
    return [];
  }
  const sources = isOnlyForArchives(tasks) ? [] : eligibleLinks(scanLinks(text, profile), scope);
  const uses = groupBy(tasks.includes('repair-archives') ? scanArchiveLinks(text, profile) : [], ({ url }) => url);
  for (const { url } of sources) uses.delete(url);
  const archives = [...uses].flatMap(([url, alike]) =>
    [archiveEligibility(alike, scope) ?? []].flat().map((cited) => ({ url, cited })),
  );
  return [...sources, ...archives];
}

function applyPlans(
  text: string,
  links: ReviewedLink[],
  tasks: readonly TaskName[],
  options: Omit<FixOptions, 'bot'>,
): ReturnType<typeof applyFixes> {
  const fixes = links.flatMap(({ url, plan }) => fixesOf(url, plan, tasks));
  return applyFixes(text, fixes, { ...options, bot: BOT });
}

function scopeNamed(name = 'references'): Scope {
  if (name === 'references' || name === 'all') return name;
  throw new UsageError(`--links must be references or all, not "${name}".`);
}

function profileNamed(name: string): Profile | undefined {
  const setting = profileSchema.safeParse(name);
  if (!setting.success) throw new UsageError(`--profile must be one of ${PROFILE_NAMES.join(', ')}, not "${name}".`);
  return setting.data === 'auto' ? undefined : resolveProfile(setting.data);
}

async function replaceFile(file: string, text: string): Promise<void> {
  const target = await realpath(file);
  const partial = `${target}.${process.pid}.partial`;
  await writeFile(partial, text, { flush: true });
  await chmod(partial, (await stat(target)).mode);
  await rename(partial, target);
}
