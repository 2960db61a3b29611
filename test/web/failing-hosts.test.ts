import { describe, expect, it, vi } from 'vitest';
import { RetryLater } from '../../lib/core/errors.ts';
import { MINUTE, SECOND } from '../../lib/core/time.ts';
import { TimeoutError } from '../../lib/web/http/client.ts';
import { redirect, type Site } from '../stand-ins/web.ts';
import { article, NOT_FOUND } from '../stand-ins/web-pages.ts';
import { cli, project } from '../support/cli.ts';
import { setUp } from './set-up.ts';

describe('a host with no home page', () => {
  const store: Site = (path) => (path === '/kept' ? [200, article(1)] : [path === '/' ? 403 : 404, NOT_FOUND]);

  it('has its 404s confirmed by a page that comes later in the list', async () => {
    const { url } = await setUp(store);
    const input = ['/lost', '/kept'].map((path) => url + path).join('\n');
    const cwd = project({ network: { concurrency: 1 } });
    const { json } = await cli(['check', '--json', '--from', '-'], { cwd, input });
    expect(json.map(({ cause }) => cause)).toEqual(['not-found', 'page']);
  });

  it('is not taken to block us', async () => {
    const { url, checker } = await setUp(store);
    for (const path of ['/a', '/b', '/c']) expect((await checker.check(url + path)).cause).toBe('unconfirmed');
    expect((await checker.check(`${url}/kept`)).verdict).toBe('alive');
    expect((await checker.check(`${url}/a`)).verdict).toBe('dead');
  });

  it('calls nothing dead once it refuses what it served before', async () => {
    let isOpen = true;
    const { url, checker } = await setUp(() => (isOpen ? [200, article(1)] : [404, NOT_FOUND]));
    await checker.check(`${url}/one`);
    isOpen = false;
    expect((await checker.check(`${url}/two`)).verdict).toBe('unknown');
  });
});

it('tries HTTPS when port 80 is closed', async () => {
  const { url, checker, context } = await setUp(() => [200, article(1)]);
  const open = context.http.open.bind(context.http);
  // The standard ports cannot be had in a test, so the fake answers in the place of 443.
  const asked = vi.spyOn(context.http, 'open').mockImplementation(async (address, request) => {
    await request?.beforeHop?.(new URL(address));
    if (String(address).startsWith('https:')) return open(`${url}/news/4711`);
    throw Object.assign(new Error('refused'), { code: 'ECONNREFUSED' });
  });
  expect((await checker.check('http://mill.example/news/4711')).verdict).toBe('alive');
  expect(asked.mock.calls.map(([address]) => new URL(address).protocol)).toEqual(['http:', 'https:']);
});

it('rests a host after three timeouts in a row, and then asks again', async () => {
  const { url, checker, context } = await setUp(() => [200, article(1)]);
  const silent = vi.spyOn(context.http, 'open').mockImplementation(async (address, request) => {
    await request?.beforeHop?.(new URL(address));
    throw new TimeoutError('No answer');
  });
  for (const path of ['/a', '/b', '/c']) expect((await checker.check(url + path)).cause).toBe('timeout');
  silent.mockRestore();
  await expect(checker.check(`${url}/d`)).rejects.toThrow(RetryLater);
  context.clock.advance(MINUTE);
  expect((await checker.check(`${url}/d`)).verdict).toBe('alive');
});

it('ends a chain of slow redirects after three timeouts', async () => {
  const { url, checker, context, requests } = await setUp((path) => {
    context.clock.advance(19 * SECOND);
    return redirect(`${path}x`);
  });
  expect((await checker.check(`${url}/a`)).cause).toBe('timeout');
  expect(requests).toHaveLength(4);
});
