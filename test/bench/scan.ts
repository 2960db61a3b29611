/** `scan` beside its peers, and on hostile markup. Add --verbose for the links that it misses. */
import { execFileSync } from 'node:child_process';
import { scanLinks } from '../../lib/wikitext/links.ts';
import { guessProfile } from '../../lib/wikitext/profiles/guess.ts';
import { resolveProfile } from '../../lib/wikitext/profiles/profile.ts';
import { hostileMarkup } from '../wikitext/hostile.ts';
import { BUILT } from './built-cli.ts';
import { articlesIn, judge, percent, python, sum } from './wikitext-corpus.ts';

const articles = articlesIn(process.argv[2]);

function seconds(work: () => unknown) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

function cpuSeconds(work: () => unknown) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const files = articles.map(({ file }) => file);
const bestOf = (rounds: number, program: string, args: string[]) =>
  Math.min(...Array.from({ length: rounds }, () => seconds(() => execFileSync(program, args, { stdio: 'ignore' }))));
const WTF = `import wtf from 'wtf_wikipedia'; import { readFileSync } from 'node:fs';
for (const file of process.argv.slice(1)) wtf(readFileSync(file, 'utf8')).references();`;
const MWPARSER = `import sys, mwparserfromhell
for file in sys.argv[1:]: mwparserfromhell.parse(open(file).read()).filter_external_links()`;
const times = {
  citekeeper: bestOf(5, process.execPath, [BUILT, 'scan', '--json', ...files]),
  wtf_wikipedia: bestOf(3, process.execPath, ['--input-type=module', '-e', WTF, ...files]),
  mwparserfromhell: bestOf(3, python(), ['-c', MWPARSER, ...files]),
};

const verdicts = judge(
  'links',
  articles.map(({ text }) => ({ text, found: scanLinks(text, guessProfile(text)).map(({ url }) => url) })),
);
const links = sum(verdicts, (each) => each.links);
const missed = verdicts.flatMap((each) => each.missed);
if (process.argv.includes('--verbose')) console.log(missed.join('\n'));
const hostile = Object.entries(hostileMarkup(2e6)).map(([name, text]) => ({
  name,
  time: cpuSeconds(() => scanLinks(text, resolveProfile('en'))),
}));
const worst = hostile.reduce((a, b) => (a.time > b.time ? a : b));

console.table({
  articles: `${articles.length}, ${(sum(articles, ({ text }) => Buffer.byteLength(text)) / 1e6).toFixed(1)} MB`,
  'distinct links that mwparserfromhell finds': links,
  'found too': percent(links - missed.length, links),
  'found letter for letter': percent(
    sum(verdicts, (each) => each.verbatim),
    links,
  ),
  ...Object.fromEntries(
    Object.entries(times).map(([name, time]) => [`${name}, whole process`, `${time.toFixed(2)} s`]),
  ),
  [`slowest of ${hostile.length} hostile 2 MB texts`]: `${worst.time.toFixed(2)} s of CPU (${worst.name})`,
});
