/** Rescues every link of real articles, with mwparserfromhell as the judge. Add --verbose for the misses. */
import { applyFixes } from '../../lib/wikitext/edit/fixes.ts';
import { undoChanges } from '../../lib/wikitext/edit/undo.ts';
import { resolveProfile } from '../../lib/wikitext/profiles/profile.ts';
import { everyLink, OPTIONS, rescue, STAMP } from '../wikitext/support.ts';
import { articlesIn, judge, percent, sum } from './wikitext-corpus.ts';

const articles = articlesIn(process.argv[2]);
const rows: Record<string, object> = {};
for (const language of ['en', 'de', 'fr', 'es'] as const) {
  const profile = resolveProfile(language);
  const fixAll = (text: string) => applyFixes(text, everyLink(text, profile, rescue), { ...OPTIONS, profile });
  const runs = articles
    .filter(({ name }) => name.startsWith(`${language}--`))
    .map(({ text }) => ({ before: text, ...fixAll(text) }));
  const verdicts = judge(
    'rescue',
    runs.map(({ before, text }) => ({ before, after: text, stamp: STAMP })),
  );
  const eligible = sum(verdicts, (each) => each.eligible);
  for (const { harms, missed } of verdicts) {
    for (const line of [...harms, ...(process.argv.includes('--verbose') ? missed : [])])
      console.log(JSON.stringify(line));
  }
  rows[language] = {
    articles: runs.length,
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
