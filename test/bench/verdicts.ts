import { join } from 'node:path';
import { MADE_UP, type Material, type Scenario, scenariosOf, site, startWeb } from '../stand-ins/web.ts';
import { cli, project } from '../support/cli.ts';
import { crawlIn, filesIn, isHeldOut, share } from './corpus.ts';
import { scenarios as tuned } from './independent/first.ts';
import { scenarios as heldOut } from './independent/second.ts';

/** How many dead links `check` and lychee find, how many others they call dead, and how many living ones alive. */

const corpus = process.argv[2]!;
const pages = filesIn(join(corpus, 'pages'), 'expected.jsonl');

function material(): Material {
  const labelled = filesIn(join(corpus, 'dead'), 'labels.jsonl');
  const bodies = (labels: RegExp) => labelled.filter(({ label }) => labels.test(label)).map(({ body }) => body);
  const living = [...pages, ...labelled.filter(({ label }) => label === 'alive')];
  return {
    articles: living.map(({ body, url }) => ({ body, path: URL.parse(url)?.pathname ?? '/page' })),
    errors: [...bodies(/not-found/), ...MADE_UP.errors],
    parked: [...bodies(/parked|site-gone/), ...MADE_UP.parked],
    walls: [...bodies(/wall|blocked|shell|temporary/), ...MADE_UP.walls],
  };
}

/** The crawl has no labels, so its walls and error pages count as living too. Each miss is printed, to be read. */
function served({ url, file, body }: { url: string; file: string; body: Buffer }): Scenario {
  const { pathname = '/page', search = '' } = URL.parse(url) ?? {};
  return { kind: file, truth: 'living', path: pathname + search, site: site({ [pathname + search]: [200, body] }) };
}

/** lychee has no "unknown". To be fair to it, only a 404 or a 410 counts as its calling a link dead. */
async function lycheeOn(input: string) {
  const { stdout } = await cli(['--format', 'json', '--no-progress', '--max-retries', '0', '-'], {
    command: ['lychee'],
    input,
  });
  const failures = new Map<string, number>(
    Object.values<any>(JSON.parse(stdout).error_map).flatMap((rows) =>
      rows.map((row: any) => [row.url, row.status.code]),
    ),
  );
  return (url: string) =>
    failures.has(url) ? ([404, 410].includes(failures.get(url)!) ? 'dead' : 'unknown') : 'alive';
}

const real = [...pages, ...crawlIn(corpus)];
const sets: Record<string, Scenario[]> = {
  'Independent web, held out': heldOut as Scenario[],
  'Real pages, held out': real.filter(isHeldOut).map(served),
  'Independent web, tuned on': tuned as Scenario[],
  'Real pages, tuned on': real.filter((row) => !isHeldOut(row)).map(served),
  'Awkward web, tuned on': scenariosOf(material()),
};
const table: Record<string, object> = {};
for (const [name, scenarios] of Object.entries(sets)) {
  const web = await startWeb(scenarios);
  const input = web.links.map(({ url }) => url).join('\n');
  const { json } = await cli(['check', '--json', '--from', '-'], { cwd: project(), input });
  const ours = new Map(json.map((row) => [row.url, row]));
  const peers = { citekeeper: (url: string) => ours.get(url).verdict, lychee: await lycheeOn(input) };
  await web.close();
  for (const [peer, verdictOf] of Object.entries(peers)) {
    const count = (truth: RegExp, verdict: string) => {
      const links = web.links.filter((link) => truth.test(link.truth));
      return links.length ? share(links.filter(({ url }) => verdictOf(url) === verdict).length, links.length) : '';
    };
    table[`${name}: ${peer}`] = {
      'dead found': count(/dead/, 'dead'),
      'others called dead': count(/living|walled/, 'dead'),
      'living called alive': count(/living/, 'alive'),
    };
  }
  for (const { url, kind, truth, path } of web.links) {
    const { verdict, reason } = ours.get(url);
    if (verdict !== { dead: 'dead', living: 'alive', walled: 'unknown' }[truth]) {
      console.log(`${name}: ${truth} (${kind}) ${path.slice(0, 60)} called ${verdict}: ${reason}`);
    }
  }
}
console.table(table);
