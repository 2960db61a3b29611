import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { linesOf } from '../../lib/irc/speaker.ts';
import { Http } from '../../lib/web/http/client.ts';
import { fakeBrowser, idIn, SITE, world } from '../capture/support.ts';
import { serve } from '../support/serve.ts';

const ID = 'd2d824fc-744f-483a-8176-670c5cc63c9e';

describe('!b', () => {
  it.each([
    ['-e "two words" -u curl -n -10', { explanation: 'two words', userAgent: 'curl', nice: -10 }],
    ['--explain \'say "hi"\' --user-agent=googlebot1', { explanation: 'say "hi"', userAgent: 'googlebot1' }],
    ['--explanation="a \\"b\\"" --stash News', { explanation: 'a "b"', stash: 'news', status: 'stashed' }],
    ['-e “from a phone”', { explanation: 'from a phone' }],
  ])('takes %s', async (options, expected) => {
    const { say, item } = world();
    const url = `${SITE}/Moore's_law_(it's)#top`;
    expect(await item(idIn(await say(`!B \x02${url}\x0f ${options}`, 'voice')))).toMatchObject({ url, ...expected });
  });

  it('links to the viewer, and says that no pipeline is alive', async () => {
    const reply = await world({ viewer: { url: 'https://viewer.example.org/' } }).say(`!brozzle ${SITE}/`);
    const id = idIn(reply);
    expect(reply.split('\n')).toEqual([
      `Queued ${SITE}/ for capture. You will hear when it ends. Use "!status ${id}" for details. https://viewer.example.org/item/${id}`,
      'No pipeline is alive, so it will wait until a worker starts.',
    ]);
  });

  it('refuses a name that leads to a private address, and leaves one that does not resolve to the browser', async () => {
    const lookup = (host: string, _: unknown, done: any) =>
      host === 'inside.test' ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(new Error('ENOTFOUND'));
    const { say } = world({}, { http: new Http({ allow: [], timeout: 1000, lookup }) });
    for (const url of ['http://inside.test/', `${SITE}/`]) expect(await say(`!b ${url}`)).toContain('private address');
    expect(await say('!b http://new.test/')).toContain('Queued');
    expect(await say('!b http://inside.test/ --skip-url-validation')).toContain('Queued');
  });

  it('fetches custom JavaScript when the item is queued', async () => {
    const scripts: Record<string, string> = {
      '/good': '//! mnbot v1\r\n1 + 1',
      '/bare': '1',
      '/huge': `//! mnbot v1\n${'1'.repeat(3e5)}`,
    };
    const server = await serve(({ url = '' }, reply) => reply.writeHead(scripts[url] ? 200 : 404).end(scripts[url]));
    const { say, work } = world();
    const ask = (path: string) => say(`!b ${SITE}/ --custom-js ${server.url}${path}`);
    expect(await ask('/missing')).toContain('answered 404');
    expect(await ask('/bare')).toContain('must begin with the line //! mnbot v1');
    expect(await ask('/huge')).toContain('larger than 250 kB');
    await ask('/good');
    await server.close();
    const browser = fakeBrowser();
    await work(browser);
    expect(browser.requests.map(({ script }) => script)).toEqual([scripts['/good']]);
  });
});

it.each([
  [`!b ${SITE}/`, 'member', 'only for voiced users'],
  [`!b ${SITE}/`, 'stranger', 'only in the channel'],
  [`!b ${SITE}/ -n -11`, 'voice', '--nice below -10 is only for operators'],
  [`!b ${SITE}/ --custom-js ${SITE}/s.js`, 'voice', '--custom-js is only for operators'],
  [`!b ${SITE}/ --skip-url-validation`, 'voice', 'only for operators'],
  [`!b ${SITE}/ --depth 1`, 'voice', 'only for operators'],
  [`!!reclaim ${ID} why`, 'voice', 'only for operators'],
  ['!!dripfeed s 1', 'voice', 'only for operators'],
  [`!e ${ID} text`, 'stranger', 'only for those in the channel'],
  [`!b ${SITE}/ --custom-js package.json`, 'operator', 'does not start with http'],
  [`!b ${SITE}/ --depth 9`, 'operator', '3 at most'],
  [`!b ${SITE}/--nice 1`, 'operator', 'too many arguments'],
  [`!b ${SITE}/ -e "open`, 'operator', 'is not closed'],
  [`!b ${SITE}/ --nise 1`, 'operator', 'Did you mean --nice?'],
  [`!b ${SITE}/ -n 1.5`, 'operator', 'whole number'],
  [`!b ${SITE}/ -u firefox`, 'operator', 'default, stealth, minimal'],
  [`!b ${SITE}/ --stash "a b"`, 'operator', 'cannot name a stash'],
  ['!b https:/example.org/x', 'operator', 'two slashes'],
  ['!b https://me:secret@example.org/', 'operator', 'holds a login'],
  ['!b ftp://example.org/ --skip-url-validation', 'operator', 'does not start with http'],
  ['!b', 'operator', "missing required argument 'url'"],
  ['!b --help', 'member', 'Options: -e, --explanation'],
  [`!!reclaim ${ID}`, 'operator', "missing required argument 'reason'"],
  ['!!dripfeed s many', 'operator', 'whole number'],
  ['!!dripfeed s -1', 'operator', 'disabled'],
  ['!reclaim x', 'member', 'Did you mean !!reclaim?'],
  ['!stauts', 'member', 'Did you mean !status?'],
  ['!weather', 'member', '"!help" lists them'],
  ['!help dripfeed', 'member', 'Use !!dripfeed <stash> <concurrency> to'],
  [`!w ${ID}`, 'stranger', 'There is no item'],
  ['!status abc', 'stranger', 'is a UUID'],
] as const)('answers %s from a %s with "%s", and queues nothing', async (line, role, reply) => {
  const { say } = world();
  expect(await say(line, role)).toContain(reply);
  expect(await say('!status')).toContain('The queue is empty.');
});

it('follows an item through !status, !e, !w and !abort', async () => {
  const { say, queue } = world();
  const id = await queue('/page -e first');
  const line = `${id} ("${SITE}/page") is TODO, queued at 2027-03-01T12:00:00Z.`;
  expect(await say(`!e ${id} it's -e "odd`, 'member', 'bob')).toContain(`now: it's -e "odd`);
  expect(await say(`!status ${id.toUpperCase()}`)).toBe(`${line} Explanation: it's -e "odd`);
  await say(`!explain ${id}`);
  expect(await say(`!status ${SITE}/page ${ID}`)).toBe(`${line}\nThere is no item ${ID}.`);
  expect(await say(`!whereis ${id}`)).toContain('has not been claimed');
  expect(await say(`!!reclaim ${id} why`)).toContain('is not claimed');
  expect(await say(`!abort ${id}`, 'voice', 'bob')).toContain('only for operators');
  expect(await say(`!abort ${id}`, 'voice', 'Ada')).toBe(`Aborted ${id}.`);
  expect(await say(`!abort ${id}`)).toContain('ERROR already');
});

it('keeps out of ordinary talk', async () => {
  const { say } = world();
  for (const line of ['hello', '!', '!!!', '! b', 'try !status']) expect(await say(line)).toBe('');
});

it('turns any text into short lines without control codes, none of which begins with that text', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\r\nQUIT', '\x01', '\0', ' !b ', '界'.repeat(90)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      for (const line of linesOf('ada', pieces.join(''))) {
        expect(line).toMatch(/^(ada:|…)\P{Cc}*$/u);
        expect(Buffer.byteLength(line)).toBeLessThan(350);
      }
    }),
  );
});
