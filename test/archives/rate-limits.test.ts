import { describe, expect, it } from 'vitest';
import { MINUTE } from '../../lib/core/time.ts';
import { simulateCaptures, simulateLookups } from '../bench/archive-simulation.ts';

// These count simulated time, so they do not depend on the machine's speed.
describe.each(['local', 'aws'] as const)('several workers with a backlog (%s)', (home) => {
  it('settle 200 links a minute within the playback allowance', async () => {
    const { reached, peak, violations, warnings } = await simulateLookups(home, MINUTE, 600);
    expect(reached).toBeGreaterThanOrEqual(200);
    expect(peak).toBeLessThanOrEqual(480);
    expect([...violations, ...warnings]).toEqual([]);
  });

  it.each([
    { perMinute: 7, takes: [25, 25] as [number, number], site: true },
    { perMinute: 6, takes: [20, 35] as [number, number] },
    { perMinute: 6, takes: [47, 47] as [number, number] },
  ])('capture at 95% of what the rate and the slots allow, and never above it: %j', async (load) => {
    const { reached, allowed, violations, warnings } = await simulateCaptures(home, load, 15 * MINUTE);
    expect(reached / allowed).toBeGreaterThanOrEqual(0.95);
    expect([...violations, ...warnings]).toEqual([]);
  });
});
