import { byFrequency } from '../../core/group-by.ts';
import { ISO } from './plain.ts';
import { PROFILES, type Profile, type ProfileName } from './profile.ts';

/** Tells a file's wiki from its text, where there is no wiki to ask. */

const { en } = PROFILES;

/** For a language with no profile: the English templates, which many wikis have copied, but no English word. */
export const ENGLISH_ABROAD: Profile = {
  ...en,
  archivedLabel: '',
  deadTag: { ...en.deadTag, write: { bot: '$bot' } },
  dateFormats: [ISO],
  dateTemplates: {},
};

/** Common words that the language's neighbours lack. */
const WORDS: [ProfileName, string][] = [
  ['en', 'the and of with which from'],
  ['de', 'und ist wurde von mit eine'],
  ['fr', 'est une dans pour avec les et'],
  ['es', 'y los fue las sus'],
  ['it', 'della che è dei nel gli'],
  ['nl', 'het een werd zijn voor'],
  ['pl', 'w się jest przez oraz'],
  ['pt', 'em uma não com são foi'],
  ['sv', 'och är att från för'],
];
const LANGUAGE_OF_WORD = new Map(WORDS.flatMap(([name, list]) => list.split(' ').map((word) => [word, name] as const)));

/** A script, with letters that the language needs, and letters of the script's other languages. */
const SCRIPTS: [ProfileName, RegExp, RegExp?][] = [
  ['ja', /[ぁ-ヿ]/g],
  ['zh', /\p{sc=Han}/gu, /[ぁ-ヿ가-힣]/g],
  ['uk', /[їєі]/g, /[ўыәқ]/g],
  ['ru', /[ыэ]/g, /[ўіәқөү]/g],
  ['ar', /[ةي]/g, /[پچژگیک]/g],
];

/** Templates, parameters and headings that give a language away, for a file with little prose. */
const SIGNS: [ProfileName, string][] = [
  ['en', 'cite |reflist|references *=|external links'],
  ['de', 'internetquelle|literatur\\b|webarchiv\\b|toter link|einzelnachweise'],
  ['fr', 'lien (?:web|brisé|archive)|ouvrage|références|notes et références'],
  [
    'es',
    'cita (?:noticia|publicación|(?:web|libro)[^{}]{0,400}(?:título|fechaacceso))|enlace roto|listaref|referencias',
  ],
  [
    'it',
    'cita (?:news|pubblicazione|(?:web|libro)[^{}]{0,400}(?:titolo|accesso))|collegament[oi] (?:interrotto|esterni)',
  ],
  ['nl', 'citeer |dode link|externe links? *='],
  ['pl', 'cytuj|martwy link|przypisy'],
  ['pt', 'citar (?:web|jornal|livro|periódico)|ligação inativa|referências|ligações externas'],
  ['sv', '(?:webb|tidnings|bok|tidskrifts)ref|död länk|källor|externa länkar'],
  ['ru', 'книга|статья|недоступная ссылка|примечания'],
  ['uk', 'недоступне посилання|примітки'],
  ['ja', 'cite (?:web|news)2|リンク切れ|脚注 *=|外部リンク'],
  ['zh', '[参參]考(?:资料|資料|文獻)|外部(?:链接|連結)'],
  ['ar', 'استشهاد|وصلة مكسورة|مراجع'],
];
const ANY_SIGN = new RegExp(`(?:\\{\\{|==) *(?:${SIGNS.map(([, signs]) => `(${signs})`).join('|')})`, 'gi');

const PROSE_LENGTH = 1200;
const MAX_LINES = 50;
/** Prose of this length that shows no language that we know is in another. */
const TELLING_LENGTH = 300;

/** The start of the running text. Citations, links and quotations are often in other languages. */
function proseOf(text: string): string {
  let [prose, lines] = ['', 0];
  for (const [line] of text.matchAll(/^(?:''|\[\[(?![^\]|\n]{0,100}:)|\p{L}).{20,2000}/gmu)) {
    prose += `${line.replace(/<ref[^>]*\/>|<ref.*?(?:<\/ref>|$)|\{\{.*?(?:\}\}|$)|\[?\w+:\/\/[^\]\n]*|\[\[[^\]|]*\||<[^>]*>/g, '')} `;
    if (prose.length > PROSE_LENGTH || ++lines === MAX_LINES) break;
  }
  return prose.toLowerCase();
}

function languageOf(prose: string): ProfileName | undefined {
  const count = (letters: RegExp | undefined): number => (letters && prose.match(letters)?.length) || 0;
  const [latin, other] = [count(/[a-z]+/g), count(/[^\P{L}\p{sc=Latin}]/gu)];
  if (other > 2 * latin) return SCRIPTS.find(([, own, foreign]) => count(own) > other / 150 + 4 * count(foreign))?.[0];
  const words = prose.split(/[\s,.]+/);
  const votes = words.flatMap((word) => LANGUAGE_OF_WORD.get(word) ?? []);
  const [name] = byFrequency(votes);
  const hits = votes.filter((vote) => vote === name).length;
  return hits >= 3 && hits > words.length / 40 ? name : undefined;
}

function signsIn(text: string): ProfileName[] {
  return [...text.matchAll(ANY_SIGN)].flatMap((match) => {
    const [name = 'en'] = SIGNS[match.findLastIndex(Boolean) - 1] ?? [];
    // Other wikis use the English templates too, while the reverse is rare.
    return name === 'en' ? [name] : [name, name];
  });
}

/** By its prose, or else its templates. English when there is too little of either. */
export function guessProfile(text: string): Profile {
  const prose = proseOf(text);
  const language = languageOf(prose);
  if (language === 'en' && prose.length >= TELLING_LENGTH) return en;
  const signs = signsIn(text);
  const [signed = 'en'] = byFrequency(signs);
  // Neighbouring languages share words, but not templates.
  const name = signed === 'en' || (language && language !== 'en' && signs.includes(language)) ? language : signed;
  if (name) return PROFILES[name];
  const isForeign = prose.length >= TELLING_LENGTH || /[^\P{L}\p{sc=Latin}]{4}/u.test(prose);
  return isForeign && !/^==+ *(?:references|external links|see also|notes) *=/im.test(text) ? ENGLISH_ABROAD : en;
}
