/** The wikitext of the page where people ask for work: `* [[Title]]`, with our answer indented below. */

export interface OpenRequest {
  title: string;
  line: string;
}

const REQUEST = /^[*#] *\[\[:?([^[\]{}<>|#\n]{1,255})[^[\]\n]*\]\]/;
const ANSWER = /^[*#][*#:]/;

/** Examples in comments and `nowiki` are not requests. Blanking them keeps every line in its place. */
function visibleLines(text: string): string[] {
  const hidden = /<!--[\s\S]*?(?:-->|$)|<(nowiki|pre)>[\s\S]*?(?:<\/\1>|$)/gi;
  return text.replace(hidden, (part) => part.replace(/[^\n]/g, ' ')).split('\n');
}

function openLines(text: string): (OpenRequest & { at: number })[] {
  const lines = visibleLines(text);
  return lines.flatMap((line, at) => {
    const title = REQUEST.exec(line)?.[1]?.trim();
    return title && !ANSWER.test(lines[at + 1] ?? '') ? [{ title, line: line.trimEnd(), at }] : [];
  });
}

export function openRequests(text: string): OpenRequest[] {
  return openLines(text).map(({ title, line }) => ({ title, line }));
}

/** The text is unchanged if the request has been answered or removed. */
export function withAnswer(text: string, line: string, answer: string): string {
  const places = new Set(openLines(text).flatMap((open) => (open.line === line ? [open.at] : [])));
  return text
    .split('\n')
    .map((written, at) => (places.has(at) ? `${written}\n${line[0]}: ${answer} ~~~~` : written))
    .join('\n');
}
