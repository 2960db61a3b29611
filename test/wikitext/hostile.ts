/** Texts of about `size` characters that make a careless parser quadratic or overflow its stack. */
export function hostileMarkup(size: number): Record<string, string> {
  const repeated = (unit: string, length = size) => unit.repeat(length / unit.length);
  const nested = (open: string, close: string) => {
    const depth = Math.floor(size / (open.length + close.length));
    return open.repeat(depth) + close.repeat(depth);
  };
  const units = [
    ...[
      '{',
      '{{',
      '{{a|',
      '{{a|[[',
      '}}',
      '[',
      '[[',
      '[[a\n',
      '<ref>',
      '<ref ',
      '<!--',
      '<nowiki>',
      '<ref></ref',
      '//',
      '=',
      '\n=',
    ],
    ...[
      '[http://a.org ',
      'http://a.org ',
      'http://a.org{{a|',
      '[//a.org b]',
      '{{dead link}}',
      '<ref name=a>http://a.org</ref>',
    ],
    ...['{{cite web|url=http://a.org}}', '{{a}} ', '[http://a.org [[', 'http://'],
    ...['{{URL|a.org}}', '[{{URL|a.org}}', '[http://a.org {{URL|a.org}}]'],
  ];
  return {
    ...Object.fromEntries(units.map((unit) => [`repeated ${unit}`, repeated(unit)])),
    'nested braces': nested('{', '}'),
    'nested templates': nested('{{a|', '}}'),
    'nested links': nested('{{a|b=http://a.org|', '}}'),
    'nested citations': nested('{{cite web|url=http://a.org|title=', '}}'),
    'nested footnotes': nested('{{efn|[http://a.org b] ', '}}'),
    'nested tags': nested('{{dead link|url=http://a.org|', '}}'),
    'nested labels': nested('[http://a.org {{efn|', '}}]'),
    'nested link templates': nested('{{URL|a.org|', '}}'),
    'nested addresses': nested('{{URL|a.org/', '}}'),
    'long host names': repeated(`{{URL|${'a.'.repeat(1900)}_}}`),
    'links in one link template': `{{URL|a.org${repeated('|http://b.org')}}}`,
    'many parameters': `{{cite web${repeated('|url=http://a.org')}}}`,
    'links in one citation': `{{cite web|url=http://a.org|quote=${repeated('http://b.org ')}}}`,
    'long address': `<ref>http://a.org/${repeated('.')}</ref>`,
    'long archive address': `<ref>http://archive.org/web/20100101000000/${repeated('1/')}</ref>`,
    'comments in an address': `http://a.org${repeated('<!---->')}`,
    'long gap': `<ref name="${repeated(' ', size / 2)}">{{cite web|url=http://a.org${repeated(' ', size / 2)}|a=b}}</ref>`,
  };
}

/** New addresses that would break out of a link or a template if they were written as they are. */
export const HOSTILE_ADDRESSES = [
  'a|title=b',
  'a] [http://evil.example b',
  '}}{{delete}}',
  '[[Category:A]]',
  'a b\tc\u00a0d',
  `"a" ''b'' 'c`,
  'a\n== b ==\r\nc',
  '</ref><!--',
  '~~~~',
  '?a&amp;b&#124;c&lt;d',
].map((path) => `https://new.example/${path}`);
