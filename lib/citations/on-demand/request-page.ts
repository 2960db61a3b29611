import { isSnapshotUrl } from '../../core/archive-urls.ts';
import { ENGLISH, type MessageKey, type Messages } from '../../messages/messages.ts';
import { urlsIn } from '../../wikitext/links.ts';

/** The wikitext of the page where people ask for work: a list, with our answer indented below each line. */

/** A page to be done, or a report on a link. One that is `unclear` is answered with how to word it. */
export type Request = { page: string } | { url?: string; report: 'works' | 'bad-snapshot' | 'unclear' };

export type OpenRequest = Request & { line: string };

const ITEM = /^[*#](?![*#:])/;
const PAGE = /^[*#] *\[\[:?([^[\]{}<>|#\n]{1,255})[^[\]\n]*\]\]/;
const LINK = /\[(?:https?:)?\/\/[^\]]*\]|(?:https?:)?\/\/\S*/gi;
const ANSWER = /^[*#][*#:]/;
/** These must open the line's words, so that "see whether this link works" is no report. */
const WORKS =
  /^(?:(?:this|the) )?(?:(?:link|url|page|site|it) )?(?:still )?(?:works|is (?:still )?(?:alive|live|working|not dead))(?: again| fine| for me)*(?:$| ?[.,;:!(-])/;
const BAD =
  /^(?:(?:this|the) )?(?:(?:(?:capture|snapshot|archive) )?is (?:bad|broken|wrong)|(?:bad|broken|wrong) (?:capture|snapshot|archive))\b(?! ?\?)/;
const SECOND_THOUGHT = /\b(?:no|not|but|dead|gone)\b/;
const MAX_LINE_LENGTH = 2000;

/** The wiki's own phrase for a report, where it is all that stands before or after the address. */
function localReport(line: string, messages: Messages): 'works' | 'bad-snapshot' | undefined {
  const words = line.replace(LINK, ':').replace(/^[*#\s:'"«]+/, '');
  const [phrase = ''] = words.toLowerCase().split(/[:：.,;!。"»]|''|\[\[|~~~|--|—/);
  const says = (key: MessageKey): boolean => phrase.trim() === messages.text(key).toLowerCase();
  return says('request-works') ? 'works' : says('request-bad') ? 'bad-snapshot' : undefined;
}

function requestIn(line: string, messages: Messages): Request | undefined {
  if (!ITEM.test(line) || line.length > MAX_LINE_LENGTH) return undefined;
  const page = PAGE.exec(line)?.[1]?.trim();
  const [url, another] = urlsIn(line);
  // A link to a page ends the words, as the signature's does.
  const words = line
    .replace(PAGE, '')
    .replace(LINK, '')
    .replace(/''+/g, '')
    .replace(/\[\[|~~~/g, '.')
    .replace(/^[^\p{L}]+/u, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
  const isSnapshot = url !== undefined && isSnapshotUrl(url);
  const report = isSnapshot ? 'bad-snapshot' : 'works';
  const local = messages.language === 'en' ? undefined : localReport(line, messages);
  const isClear = isSnapshot ? BAD.test(words) : WORKS.test(words) && !SECOND_THOUGHT.test(words.replace(WORKS, ''));
  if (url && !another && (isClear || local === report)) return { url, report };
  const isMeant = local || BAD.test(words) || WORKS.test(words) || /^[*#] *\[?https?:/i.test(line);
  return isMeant && (url || !page) ? { url, report: 'unclear' } : page ? { page } : undefined;
}

/** Examples in comments and `nowiki` are not requests. Blanking them keeps every line in its place. */
function visibleLines(text: string): string[] {
  const hidden = /<!--[\s\S]*?(?:-->|$)|<(nowiki|pre)>[\s\S]*?(?:<\/\1>|$)/gi;
  return text.replace(hidden, (part) => part.replace(/[^\n]/g, ' ')).split('\n');
}

function openLines(text: string, messages: Messages): (OpenRequest & { at: number })[] {
  const lines = visibleLines(text);
  return lines.flatMap((line, at) => {
    const request = !ANSWER.test(lines[at + 1] ?? '') && requestIn(line.trimEnd(), messages);
    return request ? [{ ...request, line: line.trimEnd(), at }] : [];
  });
}

export function openRequests(text: string, messages: Messages = ENGLISH): OpenRequest[] {
  return openLines(text, messages).map(({ at: _, ...request }) => request);
}

/** The text is unchanged if the request has been answered or removed. */
export function withAnswer(text: string, line: string, answer: string, messages: Messages = ENGLISH): string {
  const places = new Set(openLines(text, messages).flatMap((open) => (open.line === line ? [open.at] : [])));
  return text
    .split('\n')
    .map((written, at) => (places.has(at) ? `${written}\n${line[0]}: ${answer} ~~~~` : written))
    .join('\n');
}
