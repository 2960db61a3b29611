import { writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { archivesFeature } from '../../lib/archives/feature.ts';
import { snapshotAt } from '../../lib/archives/providers/provider.ts';
import { parseConfig } from '../../lib/config/schema.ts';
import { refuseLocalSites } from '../../lib/config/sites.ts';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { run } from '../../lib/jobs/runner.ts';
import { sitesFeature } from '../../lib/sites/feature.ts';
import { siteRuns } from '../../lib/sites/runs.ts';
import { fileWith, urlset, urlsOf } from './support.ts';
import { startWorld } from './world.ts';

async function setUp(site: object) {
  const world = await startWorld({ settings: { sites: [site] } });
  onTestFinished(world.close);
  const { context, clock } = world;
  const watch = (span: number) => {
    const end = clock.now() + span;
    return run(context, [archivesFeature(context), sitesFeature(context)], {
      until: () => clock.now() >= end,
      lookEvery: HOUR,
    });
  };
  return { ...world, watch, runs: () => siteRuns(context.table, 10) };
}

describe('a scheduled site', () => {
  it('is archived across restarts, and its new pages in the next run', async () => {
    const source = fileWith(urlset(urlsOf(40)));
    const { watch, submitted, runs, clock, read, wayback } = await setUp({ source });
    await watch(2 * MINUTE);
    expect((await runs())[0]!.inFlight.length).toBeLessThan(30);
    await watch(8 * MINUTE);
    writeFileSync(source, urlset(urlsOf(42)));
    await watch(5 * MINUTE);
    expect(await runs()).toMatchObject([{ scheduled: true, succeeded: 40 }]);
    clock.advance(DAY);
    await watch(5 * MINUTE);
    const [latest] = await runs();
    expect(await read(latest!.report)).toMatch(/Succeeded: 2\n- Failed: 0\n- Skipped: 40/);
    expect([submitted().toSorted(), wayback.violations]).toEqual([urlsOf(42).toSorted(), []]);
  });

  it('reads a long list in steps', async () => {
    const urls = urlsOf(300).map((url) => url + 'x'.repeat(1500));
    const { watch, runs, context, clock } = await setUp({ source: fileWith(urls.join('\n')) });
    const archives = context.archives;
    for (const url of urls.slice(1)) await archives.remember(snapshotAt('wayback', url, clock.now()));
    await watch(4 * MINUTE);
    expect(await runs()).toMatchObject([{ succeeded: 1, skipped: 299, finishedAt: expect.any(Number) }]);
  });

  it('stops when it leaves the config', async () => {
    const { watch, runs, context, submitted } = await setUp({ source: fileWith(urlset(urlsOf(100))) });
    await watch(MINUTE);
    context.config.sites.length = 0;
    await watch(10 * MINUTE);
    expect(await runs()).toMatchObject([
      { ending: expect.stringMatching(/out of the config/), succeeded: submitted().length },
    ]);
    expect(submitted().length).toBeLessThan(20);
  });

  it('raises an alarm when its source stays unreadable', async () => {
    const { watch, runs, context } = await setUp({ source: `${fileWith('')}.xml` });
    await watch(10 * MINUTE);
    expect(context.reporter.alarms).toMatchObject([{ message: expect.stringMatching(/does not exist/) }]);
    expect(await runs()).toMatchObject([{ ending: expect.stringMatching(/does not exist/) }]);
  });

  it('must be on the web to be deployed', () => {
    const { sites } = parseConfig({ sites: ['https://site.example', { source: './blog', every: '7d' }] });
    expect(() => refuseLocalSites(sites.slice(0, 1), 'citekeeper.yaml')).not.toThrow();
    expect(() => refuseLocalSites(sites, 'citekeeper.yaml')).toThrow(/".\/blog" is a path.*AWS cannot read/);
  });
});
