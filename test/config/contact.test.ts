import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { checkWikimediaContact } from '../../lib/app/wikimedia-contact.ts';
import { parseConfig } from '../../lib/config/schema.ts';
import { cli, project } from '../support/cli.ts';
import { serve } from '../support/serve.ts';

const WIKIPEDIA = 'https://en.wikipedia.org';
const configFor = (contact: unknown, url = WIKIPEDIA) => parseConfig({ contact, wikis: { id: 'w', url } });

it.each([
  ['ann@wiki-ops.org', 'ann@wiki-ops.org'],
  ['Ann <ann@mail.counterexample.org>', 'Ann <ann@mail.counterexample.org>'],
  ['wiki-ops.org', 'https://wiki-ops.org'],
  ['Ann, www.wiki-ops.org/bot', 'Ann, https://www.wiki-ops.org/bot'],
  ['HTTPS://wiki-ops.org', 'https://wiki-ops.org'],
  ['User:Ann B.', '[[User:Ann B.]]'],
  ['w:en:user:Ann.bot', '[[User:Ann.bot]]'],
  ['[[User:Ann]]', '[[User:Ann]]'],
  ['wikipedia:en; User:Ann', 'wikipedia:en; User:Ann'],
])('sends the contact %s in a form that Wikimedia recognises', (typed, sent) => {
  const config = configFor(parse(typed));
  expect(config.contact).toBe(sent);
  expect(() => checkWikimediaContact(config)).not.toThrow();
});

it.each(['Ann', 'YOUR_EMAIL', '@ann', 12345])('refuses %s, which is no address', (contact) => {
  expect(() => configFor(contact)).toThrow('contact must be an e-mail address, a web address or a wiki user');
});

it.each([
  ['you@example.org', 'placeholder'],
  ['Ann <ann@mail.Example.COM>, https://wiki-ops.org', 'placeholder'],
  ['example.org', 'placeholder'],
  ['https://bot.example/about', 'placeholder'],
  ['http://localhost:8642', 'placeholder'],
  ['your.name@gmail.com', 'placeholder'],
  ['User:YourBot', 'placeholder'],
  ['ann@intranet', 'no form that Wikimedia recognises'],
  ['ann@163.com', 'no form that Wikimedia recognises'],
  ["User:O'Ann", 'no form that Wikimedia recognises'],
])('refuses %s for Wikimedia only', (contact, cause) => {
  expect(() => checkWikimediaContact(configFor(contact))).toThrow(cause);
  expect(() => checkWikimediaContact(configFor(contact, 'https://wiki.example.org'))).not.toThrow();
});

it('sends Wikimedia nothing with a placeholder', async () => {
  let connections = 0;
  const proxy = await serve((_, response) => response.end());
  proxy.server.on('connection', () => connections++);
  onTestFinished(proxy.close);
  const cwd = project({ network: { proxy: proxy.url }, wikis: [{ id: 'en', url: WIKIPEDIA }] });
  for (const args of [
    ['watch', WIKIPEDIA],
    ['watch', '--once'],
    ['page', 'A'],
    ['worker', '--once', '--only', 'edit'],
  ]) {
    expect(await cli(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('is a placeholder') });
  }
  expect((await cli(['doctor'], { cwd })).stdout).toMatch(/FAILED +config: .*is a placeholder/);
  expect([(await cli(['status'], { cwd })).status, connections]).toEqual([0, 0]);
});
