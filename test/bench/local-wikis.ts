import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeXML } from 'entities/decode';
import { parse, stringify } from 'yaml';
import { isArchiveUrl } from '../../lib/core/archive-urls.ts';
import { DAY, systemClock } from '../../lib/core/time.ts';
import { learnProfile } from '../../lib/wiki/profile/learn.ts';
import { scanLinks } from '../../lib/wikitext/links.ts';
import { resolveProfile } from '../../lib/wikitext/profiles/profile.ts';
import { startOutside } from '../citations/world.ts';
import { article } from '../stand-ins/web-pages.ts';
import { cli } from '../support/cli.ts';
import { testSettings, UNLIMITED } from '../support/context.ts';
import { importPages } from '../support/import-pages.ts';
import { citationPages, GREEK, type LocalCitation, VIETNAMESE } from '../support/local-templates.ts';
import { startMediaWiki } from '../support/mediawiki.ts';
import { redirect, SCRIBUNTO } from '../support/mediawiki-templates.ts';
import { tempFolder } from '../support/temp.ts';
import { queryOf } from '../support/test-wiki.ts';
import { BUILT } from './built-cli.ts';
import { isHeldOut } from './corpus.ts';
import { judge, percent, sum } from './wikitext-corpus.ts';

// Loads a real MediaWiki with a dump's articles, and runs `init` and `page` with no profile. Every cited address is
// moved to a site on loopback, where it is dead. `--held-out` takes the articles that were kept back.

const EDITED = 25;
const cites = (list: string) => list.split(' ').map((kind) => `Cite ${kind}`);
const WIKIS = {
  el: {
    spec: GREEK,
    names: [...cites('web book news journal encyclopedia'), 'Citation'],
    notes: { 'Template:Dead link': '<sup>[νεκρός σύνδεσμος]</sup>{{#if:{{{date|}}}{{{bot|}}}|}}' },
    months:
      'Ιανουαρίου Φεβρουαρίου Μαρτίου Απριλίου Μαΐου Ιουνίου Ιουλίου Αυγούστου Σεπτεμβρίου Οκτωβρίου Νοεμβρίου Δεκεμβρίου',
    dateFormats: ['D MMMM YYYY'],
  },
  vi: {
    spec: VIETNAMESE,
    names: [
      ...['web', 'sách', 'báo', 'tạp chí', 'thông cáo báo chí'].map((kind) => `Chú thích ${kind}`),
      'Chú thích',
      ...cites('book encyclopedia'),
    ],
    notes: {
      'Template:Liên kết hỏng': '<sup>[liên kết hỏng]</sup>{{#if:{{{date|}}}{{{bot|}}}|}}',
      'Template:Citation': redirect('Chú thích'),
    },
    months: '1 2 3 4 5 6 7 8 9 10 11 12',
    dateFormats: ['ngày D tháng M năm YYYY'],
  },
};

function articlesOf(language: string) {
  const file = join(process.argv[2]!, 'dumps', `${language}wiki.xml.xz`);
  const xml = execFileSync('xz', ['-dc', file], { encoding: 'utf8', maxBuffer: 1e8 });
  return [...xml.matchAll(/<title>([^<]*)<\/title>\s*<ns>0<.*?<text[^>]*>(.*?)<\/text>/gs)]
    .filter(([, file]) => isHeldOut({ file: file! }) === process.argv.includes('--held-out'))
    .map(([, title, text]): [string, string] => [decodeXML(title!), decodeXML(text!)]);
}

/** Only to give each snapshot the citation's title, and to know its access date. The bot is not told of it. */
function answerKey({ spec, names, months, dateFormats }: (typeof WIKIS)['el' | 'vi']) {
  const { url, title, accessDate, archiveUrl, date } = spec as LocalCitation;
  const citations = { local: { templates: names, url, title, accessDate, archiveUrl, date } };
  return resolveProfile({ base: 'en', citations, months: months.split(' '), dateFormats });
}

async function measure(language: 'el' | 'vi', kind: 'wikitext' | 'lua') {
  const { spec, names, notes } = WIKIS[language];
  const templates = {
    ...citationPages(names, spec, kind),
    ...notes,
    'Template:Webarchive': `[{{{url}}} ${spec.words.archived}] {{{date|}}}`,
  };
  const wiki = await startMediaWiki({ language, templates, settings: SCRIBUNTO });
  const outside = await startOutside(wiki, systemClock, { limits: false });
  try {
    const moved = (text: string) =>
      text.replace(/(?:https?:|(?<=[[= ]))\/\/([\w.-]+)(?::\d+)?/gi, (start, host) =>
        isArchiveUrl(`https://${host}/web/2020/http://a.example/`) ? start : `${outside.web.url}/${host}`,
      );
    const pages = articlesOf(language).map(([title, text]): [string, string] => [title, moved(text)]);
    await importPages(wiki, pages, { links: false });
    const chosen = pages.filter(([, text]) => /<ref[^<]*\/\//.test(text) && text.length < 120_000).slice(0, EDITED);

    // One snapshot from the day after the access date, and one from years later.
    const [LATE, key] = [Date.UTC(2026, 5, 17), answerKey(WIKIS[language])];
    let seed = 0;
    for (const link of chosen.flatMap(([, text]) => scanLinks(text, key))) {
      if (link.archived || !link.url.startsWith(outside.web.url)) continue;
      const [url, page] = [link.url.replace(/#.*/, ''), article(++seed, link.title || 'Report')];
      outside.wayback.add(url, LATE, page);
      if (link.accessDate) outside.wayback.add(url, link.accessDate + DAY, page);
    }

    const cwd = tempFolder();
    const { env, settings } = outside.access({}, { dead: { checks: 1 }, wayback: UNLIMITED });
    const run = (args: string[]) => cli(args, { cwd, env, command: [process.execPath, BUILT] });
    await run(['init', wiki.api, '--contact', 'operator@citekeeper.test']);
    const file = join(cwd, 'citekeeper.yaml');
    const [{ maxEdits: _, ...written }] = parse(readFileSync(file, 'utf8')).wikis;
    writeFileSync(
      file,
      stringify(testSettings({ ...settings, dataDir: 'data', wikis: [{ ...written, ...settings.wikis[0] }] })),
    );
    let requests = 0;
    await learnProfile({ profile: 'auto' }, (params) => {
      requests++;
      return queryOf(wiki.api)(params);
    });
    const start = performance.now();
    const shown = await run(['profile']);
    const seconds = (performance.now() - start) / 1000;
    if (process.argv.includes('--verbose'))
      console.log(shown.stdout, shown.stderr, (await run(['profile', '--yaml'])).stdout);
    const args = ['page', '--reviewed', '--json', ...chosen.map(([title]) => title)];
    const edits = async () => (await run(args)).json.filter(({ type, saved }) => type === 'edit' && saved);
    await edits();
    const cases = await Promise.all(
      chosen.map(async ([title, before]) => ({
        before: before.trimEnd(),
        after: (await wiki.text(title))!,
        language,
        may_turn: true,
      })),
    );
    const verdicts = judge('rescue', cases);
    const errors = async (text: string) => (await wiki.render(text)).split('class="error').length;
    let newErrors = 0;
    for (const { before, after } of cases) newErrors += Math.max(0, (await errors(after)) - (await errors(before)));
    const dated = cases.flatMap(({ before, after }) =>
      scanLinks(after, key).filter(
        ({ url, isArchive, accessDate }) => isArchive && accessDate && !before.includes(url),
      ),
    );
    const late = dated.filter(({ url }) => url.includes('/web/20260617'));
    for (const { harms, missed } of verdicts)
      for (const line of [...harms, ...(process.argv.includes('--verbose') ? missed : [])])
        console.log(JSON.stringify(line));
    const eligible = sum(verdicts, (each) => each.eligible);
    return {
      loaded: pages.length,
      'profile, s': seconds.toFixed(1),
      requests,
      eligible,
      rescued: percent(
        sum(verdicts, (each) => each.rescued),
        eligible,
      ),
      'late snapshots': `${late.length} of ${dated.length}`,
      'articles harmed': sum(verdicts, (each) => Math.sign(each.harms.length)),
      'new errors': newErrors,
      'second run': (await edits()).length,
    };
  } finally {
    await Promise.all([outside.close(), wiki.close()]);
  }
}

const rows: Record<string, object> = {};
for (const language of ['el', 'vi'] as const)
  for (const kind of ['wikitext', 'lua'] as const) rows[`${language}, ${kind}`] = await measure(language, kind);
console.table(rows);
