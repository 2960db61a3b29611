import { expect, it } from 'vitest';
import { article, linked, meta, read } from './pages.ts';

/** Every signal agrees on the name, as it does when a site makes an account for it. */
function signedBy(name: string, lang = 'en') {
  const head = meta('author', name) + linked({ '@type': 'Article', author: { '@type': 'Person', name } });
  return read(article({ head, lang, top: `<p class="byline">By <a rel="author">${name}</a></p>` }));
}

it.each([
  'No Author',
  'Guest Author',
  'Site Administrator',
  'Sponsored Content',
  'Autor Invitado',
  'John Admin',
  'John Doe',
  'Max Mustermann',
  'Erika Musterfrau',
  'Joe Bloggs',
])('takes %s for nobody', async (name) => expect((await signedBy(name)).likely.authors).toBeUndefined());

it.each([
  ['Redazione Costiera'],
  ['Vieraileva Kirjoittaja'],
  ['Materiał Partnera'],
  ['Haber Merkezi'],
  ['Коммерческий Отдел'],
  ['Brand Voice'],
  ['Doe, Jane'],
  ['Charlotte Observer'],
  ['Victoria Gazette'],
  ['Ann Arbor Observer'],
  ['Virginia Tech'],
  ['Georgia Power'],
  ['Tim Liputan', 'id'],
  ['本站编辑'],
  ['편집국'],
])('does not write %s as an author', async (name, lang = 'en') => {
  expect((await signedBy(name, lang)).certain.authors).toBeUndefined();
});

it.each([
  'Chiara De Luca',
  'Łukasz Nowak',
  'Tim Orr',
  'Charlotte Postlethwaite',
  'Victoria Doe',
  'Christopher Guest',
  'J. R. Okonkwo',
  'Иван Петров',
  'Nguyen Thi Lan',
  '王小明',
])('writes %s as an author', async (name) => expect((await signedBy(name)).certain.authors).toEqual([name]));

it('does not take a journal’s office for its author', async () => {
  const page = (name: string) => read(article({ head: meta('citation_author', name), top: `<p>${name}</p>` }));
  expect((await page('Wetland Secretariat')).certain.authors).toBeUndefined();
  expect((await page('Lee, Ann')).certain.authors).toEqual(['Lee, Ann']);
});

it.each([
  'mailto:desk@example.org',
  'example.org/',
  'localhost:8080',
  'localhost',
  'web01:3000',
  'index.html',
  'home.php',
  'default.cfm',
])('does not take %s for a site’s name', async (name) => {
  expect((await read(article({ head: meta('og:site_name', name) }))).likely.site).toBeUndefined();
});

it.each(['Node.js', 'example.org', 'Re:publica'])('takes %s for a site’s name', async (name) => {
  expect((await read(article({ head: meta('og:site_name', name) }))).likely.site).toBe(name);
});
