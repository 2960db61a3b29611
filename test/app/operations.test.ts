import { expect, it } from 'vitest';
import { examine } from '../../lib/app/doctor.ts';
import { pausable } from '../../lib/app/pause.ts';
import { NOWHERE, testContext } from '../support/context.ts';

const settings = { wikis: ['a', 'b'].map((id) => ({ id, url: NOWHERE })) };

it('pauses one wiki, or only editing', () => {
  const { config } = testContext(settings);
  expect(pausable(config, { wiki: 'a' })).toEqual(['wiki-read:a', 'wiki-edit:a']);
  expect(pausable(config, { edits: true })).toEqual(['wiki-edit:a', 'wiki-edit:b']);
  expect(() => pausable(config, { wiki: 'c' })).toThrow('It has a, b');
});

it('reports a probe that throws beside the others, and lets no probe pause the bot', async () => {
  const context = testContext(settings);
  const findings = await examine(context, ({ breakers }) => [
    { probes: [async () => Promise.reject(await breakers.fail('wiki-read:a', 'No answer'))] },
    { probes: [async () => [{ subject: 'other', level: 'ok', message: 'Fine' }]] },
  ]);
  expect(findings.slice(2).map(({ level, message }) => `${level} ${message}`)).toEqual([
    'failure No answer',
    'ok Fine',
  ]);
  await expect(context.throttle.acquire({ name: 'wiki-read:a', interval: 0 })).resolves.toBeUndefined();
});
