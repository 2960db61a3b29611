import { expect, it } from 'vitest';
import { parseConfig } from '../../lib/config/schema.ts';
import { redactorFor } from '../../lib/reports/redaction.ts';

const discreet = redactorFor(
  parseConfig({
    dataDir: '/bots/Ann Lee (old)/data',
    sites: ['https://blog.example.org/sitemap.xml?token=abc'],
    network: { proxy: 'http://gate.corp.example:3128' },
  }),
);

it.each([
  ['Report: /bots/Ann Lee (old)/data/files/a.md', 'Report: [path]'],
  ["ENOENT: no such file, open '/var/task/x.js'.", "ENOENT: no such file, open '[path]'."],
  ['See s3://bucket-1/reports/a.md, or C:\\Users\\ann\\a.md.', 'See [path], or [path].'],
  ['a.example leads to 192.168.1.20, a private address', 'a.example leads to [address], a private address'],
  ['connect ECONNREFUSED 10.0.0.5:3128', 'connect ECONNREFUSED [address]:3128'],
  ['connect ETIMEDOUT fd00::5:3128 and ::1.', 'connect ETIMEDOUT [address] and [address].'],
  ['getaddrinfo ENOTFOUND gate.corp.example', 'getaddrinfo ENOTFOUND [proxy]'],
  ['https://blog.example.org/sitemap.xml?token=abc is empty', 'https://blog.example.org/sitemap.xml is empty'],
])('hides what is private in "%s"', (reason, shown) => {
  expect(discreet({ reason, history: [{ text: reason }] })).toEqual({ reason: shown, history: [{ text: shown }] });
});

it.each(['It redirects to https://example.org/home/tmp/a', 'It leads to /login at 12:30:45', '93.184.216.34 is down'])(
  'leaves the evidence in "%s"',
  (reason) => expect(discreet({ reason })).toEqual({ reason }),
);
