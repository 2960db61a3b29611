import { expect, it, vi } from 'vitest';
import { SiteNames } from '../../../lib/citations/site-names.ts';
import { testContext } from '../../support/context.ts';

const url = 'https://www.example.org/story';

async function consensus(pages: object[][], address = url) {
  const names = new SiteNames(testContext());
  for (const [at, page] of pages.entries())
    await names.learn(
      `page ${at}`,
      page.map((typed) => ({ url: address, ...typed })),
    );
  return names.consensus(address.replace('www.', ''));
}

const post = [{ site: 'River Post' }];

it('takes the name that three pages agree on, however they link it', async () => {
  expect(await consensus([post, post])).toEqual({});
  expect(
    await consensus([post, [{ site: "''[[River Post (newspaper)|River Post]]''" }], [{ site: 'The River Post' }]]),
  ).toEqual({ site: 'River Post' });
});

it('gives a page one vote, however often it cites the host or is loaded', async () => {
  const names = new SiteNames(testContext());
  for (let load = 0; load < 5; load++) await names.learn('page', Array(5).fill({ url, site: 'River Post' }));
  expect(await names.consensus(url)).toEqual({});
});

it('gives nothing where pages disagree, with one another or within themselves', async () => {
  expect(await consensus([post, post, post, [{ site: 'Sunday Otter' }]])).toEqual({});
  expect(await consensus(Array(4).fill([...post, { site: 'Sunday Otter' }]))).toEqual({});
});

it('learns nothing of hosts that carry many publications, or from bare hosts and templates', async () => {
  expect(await consensus([post, post, post], 'https://doi.org/10.1/a')).toEqual({});
  expect(await consensus(Array(3).fill([{ site: 'www.example.org', publisher: '{{PAGENAME}}' }]))).toEqual({});
});

it('gives a publisher only when it differs from the site', async () => {
  const names = { site: 'River Post', publisher: 'Weir Media' };
  expect(await consensus(Array(3).fill([names]))).toEqual(names);
  expect(await consensus(Array(3).fill([{ ...names, publisher: 'River Post' }]))).toEqual({ site: 'River Post' });
});

it('costs little for a page of 300 hosts, and ever less for a much-cited host', async () => {
  const context = testContext();
  const [get, put] = [vi.spyOn(context.table, 'get'), vi.spyOn(context.table, 'put')];
  const names = new SiteNames(context);
  await names.learn(
    'page',
    Array.from({ length: 300 }, (_, at) => ({ url: `https://h${at}.example/`, site: `Site ${at}` })),
  );
  expect([get.mock.calls.length, put.mock.calls.length]).toEqual([3, 3]);
  put.mockClear();
  for (let page = 0; page < 1000; page++) await names.learn(`page ${page}`, [{ url, site: 'River Post' }]);
  expect(put.mock.calls.length).toBeLessThan(100);
  expect(JSON.stringify(put.mock.lastCall).length).toBeLessThan(1000);
});
