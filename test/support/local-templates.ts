/** Citation templates for wikis in other languages, with no TemplateData. In each list of names, all are aliases. */

type Field = 'url' | 'title' | 'author' | 'last' | 'first' | 'date' | 'year' | 'site' | 'publisher';

export interface LocalCitation extends Record<Field | 'accessDate' | 'archiveUrl' | 'archiveDate', string[]> {
  /** For each status parameter, its words for a living link, a dead one and, if it has any, a hidden one. */
  statuses: Record<string, [live: string, dead: string, hidden?: string]>;
  words: { retrieved: string; archived: string; original: string };
}

const argument = (names: string[]) => names.reduceRight((rest, name) => `{{{${name}|${rest}}}}`, '');

/** It ignores what it does not know. */
export function inWikitext(spec: LocalCitation) {
  const of = (field: Exclude<keyof LocalCitation, 'statuses' | 'words'>) => argument(spec[field]);
  const ifGiven = (value: string, text: string) => `{{#if:${value}|${text}}}`;
  const says = (at: number) =>
    Object.entries(spec.statuses)
      .flatMap(([name, words]) => (words[at] ? `{{#ifeq:{{{${name}|}}}|${words[at]}|x}}` : []))
      .join('');
  const { retrieved, archived, original } = spec.words;
  const [link, copy] = [of('url'), of('archiveUrl')];
  const dead = `[${copy} ${of('title')}]. ${archived} {{#if:${says(2)}||[${link} ${original}]}}`;
  const living = `[${link} ${of('title')}]. [${copy} ${archived}]`;
  return `<includeonly><cite>${[
    ifGiven(of('author') + of('last'), `${of('author')}${of('last')}, ${of('first')}`),
    ifGiven(of('date') + of('year'), `(${argument([...spec.date, ...spec.year])})`),
    `{{#if:${copy}|{{#if:${says(0)}|${living}|${dead}}} ${of('archiveDate')}|{{#if:${link}|[${link} ${of('title')}]|${of('title')}}}}}.`,
    ifGiven(of('site'), `''${of('site')}''.`),
    ifGiven(of('publisher'), `${of('publisher')}.`),
    ifGiven(of('accessDate'), `${retrieved} ${of('accessDate')}.`),
  ].join(' ')}</cite></includeonly>`;
}

/** It complains of two names for one field, of an unknown status, and of an archive with no date. */
export function inLua(spec: LocalCitation) {
  return `
local spec = mw.text.jsonDecode([==[${JSON.stringify(spec)}]==])
return { show = function(frame)
  local args, faults, said = frame:getParent().args, '', {}
  local function fault(name) faults = faults .. ' <span class="error">' .. name .. '?</span>' end
  for field, names in pairs(spec) do
    for _, name in ipairs(names) do
      if args[name] and args[name] ~= '' then
        if said[field] then fault(name) end
        said[field] = args[name]
      end
    end
  end
  local stance
  for name, words in pairs(spec.statuses) do
    if args[name] and args[name] ~= '' then
      if stance then fault(name) end
      for at, word in ipairs(words) do if word == args[name] then stance = at end end
      if not stance then fault(name) end
    end
  end
  local function link(url, label) return url and '[' .. url .. ' ' .. (label or '') .. ']' or label or '' end
  local function around(before, value, after) return value and before .. value .. after or '' end
  local shown = link(said.url, said.title)
  if said.archiveUrl then
    if not said.archiveDate then fault(spec.archiveDate[1]) end
    shown = stance == 1 and shown .. '. ' .. link(said.archiveUrl, spec.words.archived)
      or link(said.archiveUrl, said.title) .. '. ' .. spec.words.archived .. ' ' .. (stance == 3 and '' or link(said.url, spec.words.original))
  end
  return around('', said.author or said.last, ', ') .. (said.first or '') .. around(' (', said.date or said.year, ') ') .. shown
    .. around(' ', said.archiveDate, '.') .. around(" ''", said.site, "''.") .. around(' ', said.publisher, '.')
    .. around(' ' .. spec.words.retrieved .. ' ', said.accessDate, '.') .. faults
end }`;
}

const ENGLISH_NAMES = {
  url: ['url'],
  title: ['title'],
  author: ['author'],
  last: ['last', 'last1'],
  first: ['first', 'first1'],
  date: ['date'],
  year: ['year'],
  site: ['website', 'work', 'newspaper', 'journal'],
  publisher: ['publisher'],
  accessDate: ['access-date', 'accessdate'],
  archiveUrl: ['archive-url', 'archiveurl'],
  archiveDate: ['archive-date', 'archivedate'],
};

/** Local names beside the English ones. */
export function besideEnglish(own: Partial<LocalCitation> & Pick<LocalCitation, 'words'>): LocalCitation {
  const lists = Object.entries(ENGLISH_NAMES).map(([field, names]) => [
    field,
    [...names, ...((own as any)[field] ?? [])],
  ]);
  const statuses = { 'url-status': ['live', 'dead', 'usurped'], deadurl: ['no', 'yes'], ...own.statuses };
  return { ...own, ...Object.fromEntries(lists), statuses };
}

export const GREEK = besideEnglish({
  date: ['ημερομηνία'],
  words: { retrieved: 'Ανακτήθηκε στις', archived: 'Αρχειοθετήθηκε', original: 'πρωτότυπο' },
});

export const VIETNAMESE = besideEnglish({
  title: ['tiêu đề', 'tựa đề', 'tên bài'],
  author: ['tác giả', 'tác giả 1'],
  last: ['họ', 'họ 1'],
  first: ['tên', 'tên 1'],
  date: ['ngày', 'ngày tháng'],
  year: ['năm'],
  site: ['công trình'],
  publisher: ['nhà xuất bản'],
  accessDate: ['ngày truy cập'],
  archiveUrl: ['url lưu trữ'],
  archiveDate: ['ngày lưu trữ'],
  statuses: { 'url hỏng': ['no', 'yes'] },
  words: { retrieved: 'Truy cập', archived: 'Lưu trữ', original: 'bản gốc' },
});

/** The pages for some templates that all cite in one way. */
export function citationPages(names: string[], spec: LocalCitation, kind: 'wikitext' | 'lua'): Record<string, string> {
  const body = kind === 'lua' ? `{{#invoke:${names[0]}|show}}` : inWikitext(spec);
  return {
    ...(kind === 'lua' && { [`Module:${names[0]}`]: inLua(spec) }),
    ...Object.fromEntries(names.map((name) => [`Template:${name}`, body])),
  };
}
