import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { AddressGuard } from '../../lib/web/http/address-guard.ts';
import { Http } from '../../lib/web/http/client.ts';
import { serve } from '../support/serve.ts';

const seen: string[] = [];
const secret = await serve((request, response) => response.end(String(seen.push(request.url!))), '127.0.0.2');
const bomb = gzipSync(Buffer.alloc(100_000_000));
const site = await serve((request, response) => {
  const url = new URL(request.url!, 'http://site');
  if (url.pathname === '/to') response.writeHead(302, { location: url.searchParams.get('url')! }).end();
  else if (url.pathname === '/loop') response.writeHead(302, { location: '/loop' }).end();
  else if (url.pathname === '/bomb') response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb);
  else if (url.pathname === '/drip') response.write('never ends');
  else response.end(request.url);
});
const lookup: any = (_host: string, _options: object, done: any) => done(null, [{ address: '127.0.0.2', family: 4 }]);
const http = new Http({ allow: ['127.0.0.1/32'], timeout: 20_000, lookup });
afterAll(() => Promise.all([http.close(), site.close(), secret.close()]));

describe('the address guard', () => {
  it.each(
    `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 198.18.0.1 224.0.0.1
     255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00:ec2::254 fe80::1 nonsense`.split(
      /\s+/,
    ),
  )('refuses %s', (address) => expect(new AddressGuard([]).permits(address)).toBe(false));

  it('permits public addresses and allowed ranges', () => {
    const guard = new AddressGuard(['10.0.0.0/8']);
    expect(['93.184.216.34', '2606:2800::1', '10.9.9.9'].filter((address) => !guard.permits(address))).toEqual([]);
  });

  it('holds for an address, a disguised one, a name and a redirect to any of them', async () => {
    for (const target of [secret.url, `http://2130706434:${secret.port}`, `http://inside.test:${secret.port}`]) {
      await expect(http.open(target)).rejects.toThrow(/network\.allow/);
      await expect(http.open(`${site.url}/to?url=${target}`)).rejects.toThrow(/network\.allow/);
      await expect(http.open(`${site.url}/to?url=${target}`, { trusted: true })).rejects.toThrow(/network\.allow/);
    }
    expect(seen).toEqual([]);
    expect((await http.open(secret.url, { trusted: true })).status).toBe(200);
  });
});

describe('the client', () => {
  it.each(['/a+%2526+b?q=a+b&c=%20|d', '/empty?'])('sends %s as it is written', async (path) => {
    expect(await (await http.open(site.url + path)).text()).toBe(path);
  });

  it("stops at the caller's signal, before or during the body", async () => {
    const stop = new AbortController();
    const [read, unread] = await Promise.all([1, 2].map(() => http.open(`${site.url}/drip`, { signal: stop.signal })));
    const text = read!.text();
    stop.abort(new Error('Stopped'));
    await expect(text).rejects.toThrow('Stopped');
    await expect(unread!.text()).rejects.toThrow('Stopped');
    await expect(http.open(site.url, { signal: stop.signal })).rejects.toThrow('Stopped');
  });

  it('caps hops, bytes and time', async () => {
    await expect(http.open(`${site.url}/loop`)).rejects.toThrow(/10 redirects/);
    await expect(http.open(`${site.url}/to?url=file:///etc/hostname`)).rejects.toThrow(/off the web/);
    const { bytes, truncated } = await (await http.open(`${site.url}/bomb`)).bytes(1000);
    expect([bytes.length, truncated]).toEqual([1000, true]);
    await expect(http.open(`${site.url}/drip`, { timeout: 200 }).then((reply) => reply.text())).rejects.toThrow(
      /0.2 s/,
    );
  });
});
