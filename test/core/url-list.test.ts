import { expect, it } from 'vitest';
import { parseUrlList } from '../../lib/core/url-list.ts';

const rows = 'https://example.org/a,12\nhttps://example.org/b,7';

it('asks for a header when a comma could part columns or belong to the address', () => {
  expect(() => parseUrlList(rows, 'list.csv')).toThrow(/names its columns/);
  expect(parseUrlList(`url\n${rows}`, 'list.csv')).toEqual(rows.split('\n'));
  expect(parseUrlList(`url,views\n${rows}`, 'list.csv')).toEqual(['https://example.org/a', 'https://example.org/b']);
  expect(parseUrlList('https://example.org/7,1,a.html\nhttps://example.org/7,2,b.html', 'list.txt')).toHaveLength(2);
});

const [a, b] = ['https://example.org/a', 'https://example.org/b'];

it.each([
  `title,url\n#1 hit,${a}\nOther,${b}`,
  `#1 hit,${a}\n#2 hit,${b}`,
  `#1 hit,${a}\n${b}`,
  `#id;url\n# 1 hit;${a}\n# a comment\n2;${b}`,
  `#\ttitle\turl\n1\t#tag\t${a}\n2\t\t${b}`,
  `title,url\n"One\n#two",${a}\nThree,${b}`,
  `url,title\n${a},One\n#https://example.org/off,Off\n${b},Two`,
  `#old, https://example.org/off\n${a}\n${b}`,
  `${a}\n#old;https://example.org/off\n#2019, https://example.org/off\n${b}`,
  `# from https://example.org/off\n#https://example.org/off\n#\n${a}\n${b}`,
])('tells a comment from a row that begins with #: %j', (text) => expect(parseUrlList(text, 'list')).toEqual([a, b]));

it.each([
  `${a} checked by Ann`,
  `${a}\u00a0checked 12/03/2024`,
  `${a}, checked by Ann`,
  `${a}: the report`,
  `${a},`,
  `${a};`,
  `${a}.`,
  `${a}. Checked`,
  `${a})`,
  `${a}（確認済み）`,
  `${a}【済】 12/03`,
  `${a}。`,
  `${a} (see notes.txt)`,
  `${a} - a copy of report.pdf`,
  `${a} moved to https://example.org/new.html`,
  `${a} # https://example.org/old`,
  `Ann's page: ${a}`,
  `1. <${a}> checked`,
  `- [The report](${a}), checked`,
  `* [${a} The report]`,
  `<a href="${a}">The report</a>`,
  `${a}\u200b`,
  `\u200e${a}\u2060\u200d `,
  `\ufeff${a.replace('/a', '/\u00ad\u200ba')}`,
])('finds the address in %j', (line) => {
  expect(parseUrlList(`${line}\n${b}`, 'list')).toEqual([a, b]);
  expect(parseUrlList(`title,url\nOne,"${line.replaceAll('"', '""')}"\nTwo,${b}`, 'list')).toEqual([a, b]);
});

it.each([
  ['https://example.org/Annual report 2020.pdf checked', 'https://example.org/Annual report 2020.pdf'],
  ['https://example.org/Annual Report.pdf', 'https://example.org/Annual Report.pdf'],
  ['https://example.org/Chelsea_F.C.', 'https://example.org/Chelsea_F.C.'],
  ['<https://example.org/Mr._Mrs.>', 'https://example.org/Mr._Mrs.'],
  ['https://example.org/1)_First', 'https://example.org/1)_First'],
  ['https://example.org.', 'https://example.org'],
  ['https://example.org/資料（概要）.pdf', 'https://example.org/資料（概要）.pdf'],
  ['https://example.org/2001：太空漫遊', 'https://example.org/2001：太空漫遊'],
  ['https://example.org/東京\u200d', 'https://example.org/東京'],
  ['https://example.org/❤\ufe0f', 'https://example.org/❤\ufe0f'],
  ['<https://example.org/New York>', 'https://example.org/New York'],
  ['(https://example.org/Lost_(film))', 'https://example.org/Lost_(film)'],
  ['https://example.org/Apple_Inc. checked', 'https://example.org/Apple_Inc.'],
  ['https://example.org/a.html. Checked', 'https://example.org/a.html'],
  ['https://example.org/7,1,a.html checked by Ann', 'https://example.org/7,1,a.html'],
  ['https://example.org/می\u200cشود\u200b', 'https://example.org/می\u200cشود'],
  ['https://example.org/അവന്\u200d', 'https://example.org/അവന്\u200d'],
])('keeps what belongs to the address in %j', (line, url) => expect(parseUrlList(line, 'list')).toEqual([url]));

it.each([
  `${a} see also notes.txt`,
  `${a} replaces old.html`,
  'https://example.org/Berlin supersedes old.html',
  'https://example.org/annual report.pdf',
  'https://example.org/New_York.',
  'https://example.org/東京（確認済み）',
  `${a}、確認済み`,
])('says that it is unclear where %j ends, and gives no address for it', (line) => {
  const unclear = `(unclear end: put the address in < >) ${line}`;
  expect([parseUrlList(line, 'list'), parseUrlList(`${line}\n${b}`, 'list')]).toEqual([[unclear], [unclear, b]]);
});

it('takes every address of a line that holds nothing else', () => {
  expect(parseUrlList(`${a} ${b}`, 'list')).toEqual([a, b]);
});

it('drops the full stop of a sentence, and leaves an unclear line for the caller to report', () => {
  const unclear = [`From ${a} to ${b}`, `{{cite web |url= ${a}|title=A}}`];
  expect(parseUrlList([...unclear, `See ${a}.`].join('\n'), 'list')).toEqual([...unclear, a]);
});

it.each([`// exported\n[{"url":"${a}"}]`, `\`\`\`json\n[\n"${a}"]`, `<urlset><url><loc>${a}</loc></url></urlset>`])(
  'does not pick addresses out of %j',
  (text) => expect(() => parseUrlList(text, 'list')).toThrow('holds JSON or XML'),
);
