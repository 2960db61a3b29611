export type Reply = [status: number, body?: string | Buffer, headers?: Record<string, string>];
export type Site = (path: string, request: { headers: Record<string, any> }) => Reply;
export interface Scenario {
  kind: string;
  truth: 'dead' | 'living' | 'walled';
  path: string;
  site: Site;
}
export interface Capture {
  kind: string;
  isWork: boolean;
  url: string;
  finalUrl?: string;
  capturedAt: string;
  citation: { title?: string; date?: string; accessDate?: string };
  body: string | Buffer;
  headers?: Record<string, string>;
}

/** A table has one row a line, with " | " between cells. A cell of "-" is empty. */
export const rows = (table: string): string[][] =>
  table
    .trim()
    .split('\n')
    .map((line) => line.split(' | ').map((cell) => (cell.trim() === '-' ? '' : cell.trim())));

const WIDGETS: Record<string, string> = {
  search: '<form action="/search"><input type="text" name="q"><input type="submit" value="»"></form>',
  login:
    '<form method="post" action="/session"><input name="user" type="text"><input name="pass" type="password"><button>→</button></form>',
  button: '<form method="post"><input type="hidden" name="t" value="8c41f0a7"><button type="submit">OK</button></form>',
  code: '<form method="post"><img src="/img/c.png?r=5521" alt=""><input name="answer" size="6"><button>OK</button></form>',
  video:
    '<video controls width="720" poster="/media/still-204.jpg"><source src="/media/204.mp4" type="video/mp4"></video>',
  photo: '<figure><img src="/media/large/7731.jpg" width="1024" height="683" alt=""></figure>',
};

/** Blocks are split by "¶": "@name" is a widget, "T:a=b;c=d" a table, "L:a;b" links, "F:a;b;button" a form. */
export function blocks(text = ''): string {
  return text
    .split('¶')
    .map((b) => b.trim())
    .filter(Boolean)
    .map((b) => {
      const items = b
        .slice(2)
        .split(';')
        .map((item) => item.trim());
      if (b.startsWith('@')) return WIDGETS[b.slice(1)];
      if (b.startsWith('<')) return b;
      if (b.startsWith('T:'))
        return `<table>${items
          .map(
            (r) =>
              `<tr>${r
                .split('=')
                .map((c, i) => (i ? `<td>${c}</td>` : `<th>${c}</th>`))
                .join('')}</tr>`,
          )
          .join('')}</table>`;
      if (b.startsWith('L:'))
        return `<ul>${items.map((l, i) => `<li><a href="/go/${i + 1}">${l}</a></li>`).join('')}</ul>`;
      if (b.startsWith('F:'))
        return `<form method="post">${items
          .slice(0, -1)
          .map((l, i) => `<label>${l} <input name="f${i}"></label>`)
          .join('')}<button>${items.at(-1)}</button></form>`;
      return `<p>${b}</p>`;
    })
    .join('\n');
}

/** A one-page PDF of ASCII lines. */
export function pdf(title: string, lines: string[]): Buffer {
  const quote = (s: string) => `(${s.replace(/[\\()]/g, '\\$&')})`;
  const stream = `BT /F1 11 Tf 56 780 Td 18 TL ${[title, ...lines].map((l) => `${quote(l)} Tj T*`).join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    `<< /Title ${quote(title)} >>`,
  ];
  let out = '%PDF-1.4\n';
  const offsets = objects.map((object, i) => {
    const at = out.length;
    out += `${i + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(at).padStart(10, '0')} 00000 n \n`;
  });
  return Buffer.from(
    `${out}xref\n0 7\n0000000000 65535 f \n${offsets.join('')}trailer\n<< /Size 7 /Root 1 0 R /Info 6 0 R >>\nstartxref\n${out.length}\n%%EOF\n`,
    'latin1',
  );
}
