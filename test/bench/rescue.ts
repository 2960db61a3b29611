/**
 * Rescues every link of real articles, with mwparserfromhell as the judge. `--held-out` counts the third of the
 * footnotes that was kept back, `--all` counts all, `--stripped` first takes out the archives that they have, and
 * `--verbose` lists the misses.
 */
import { applyFixes } from '../../lib/wikitext/edit/fixes.ts';
import { undoChanges } from '../../lib/wikitext/edit/undo.ts';
import { guessProfile } from '../../lib/wikitext/profiles/guess.ts';
import { PROFILE_NAMES } from '../../lib/wikitext/profiles/names.ts';
import { resolveProfile } from '../../lib/wikitext/profiles/profile.ts';
import { everyLink, OPTIONS, rescue } from '../wikitext/support.ts';
import { articlesIn, judge, percent, sum } from './wikitext-corpus.ts';

/** Other bots have been through these articles, and have left few links to rescue in some languages. */
const withoutArchives = (text: string) =>
  text
    .replace(/ ?\{\{(?:webarchive|wayback) ?\|[^{}]*\}\}/gi, '')
    .replace(/\|\s*(?:archi[vw][\w-]*|arquivo\w+|arkiv\w+|\w+archivio|zarchiwizowano)\s*=[^|{}]*(?=[|}])/g, '');

const articles = articlesIn(process.argv[2]).map(({ name, text }) => ({
  name,
  text: process.argv.includes('--stripped') ? withoutArchives(text) : text,
}));
const heldOut = process.argv.includes('--all') ? undefined : process.argv.includes('--held-out');
const rows: Record<string, object> = {};
for (const language of PROFILE_NAMES.filter((name) => name !== 'plain')) {
  const profile = resolveProfile(language);
  const fixAll = (text: string) => applyFixes(text, everyLink(text, profile, rescue), { ...OPTIONS, profile });
  const runs = articles
    .filter(({ name }) => name.startsWith(`${language}--`))
    .map(({ text }) => ({ before: text, ...fixAll(text) }));
  const verdicts = judge(
    'rescue',
    runs.map(({ before, text }) => ({ before, after: text, language, held_out: heldOut })),
  );
  const eligible = sum(verdicts, (each) => each.eligible);
  for (const { harms, missed } of verdicts) {
    for (const line of [...harms, ...(process.argv.includes('--verbose') ? missed : [])])
      console.log(JSON.stringify(line));
  }
  rows[language] = {
    articles: runs.length,
    'language told': runs.filter(({ before }) => guessProfile(before) === profile).length,
    eligible,
    rescued: percent(
      sum(verdicts, (each) => each.rescued),
      eligible,
    ),
    'articles harmed': sum(verdicts, (each) => Math.sign(each.harms.length)),
    'second run': sum(runs, ({ text }) => fixAll(text).changes.length),
    'undone exactly': runs.filter(({ before, text, changes }) => undoChanges(text, changes, profile).text === before)
      .length,
  };
}
console.table(rows);
