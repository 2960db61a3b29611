import { memoize } from '../memoize.ts';
import { hasCommonGivenName } from './given-names.ts';
import { alternationOf, isRealValue, keyOf, tidy, wordPattern } from './words.ts';

const BY = alternationOf('by von par por di door av af przez');
const DEED =
  alternationOf(`written posted published submitted created authored reported reporting words text texte story article
  post guest_post review analysis geschrieben veröffentlicht verfasst erstellt gepostet eingestellt publiziert
  (?:ein_|eine_)?(?:gast)?(?:beitrag|artikel|kommentar|bericht|analyse|kolumne|reportage|essay|glosse|rezension|interview)
  écrit publié rédigé posté propos_recueillis escrito publicado postado scritto pubblicato a_cura geschreven geplaatst
  skrevet skrivet napisane`);
const TITLE =
  alternationOf(`authors? author\\(s\\) autor(?:in|en|a|e|es|/in|:in)? auteure?s? autrice verfasser(?:in)? texte? texto
  tekst teksti testo text_(?:und|&)_(?:fotos?|bilder) words redakteur(?:in)? interview forfatter författare szerző yazar
  penulis автор текст 作者 记者 著者`);

/** Words that introduce an author, at the start of a text. */
export const LEAD_IN: RegExp = new RegExp(
  `^\\W{0,3}(?:(?:(?:${DEED} )?${BY}|${DEED} d[ae])(?: ?: ?| |$)|${TITLE} ?(?:[:：] ?|$))`,
  'iu',
);
/** The same, later in a line. */
export const LATER_LEAD_IN: RegExp = new RegExp(
  `(?:(?<=[\\d|·•/,.)–—-] ?|uhr |[ap]m )${alternationOf('by von par por door di av')}:? |(?<!\\p{L})(?:${DEED} ${BY}:? |${TITLE} ?: ?))`,
  'iu',
);
const FIELD =
  alternationOf(`senior staff chief contributing managing freelance associate assistant deputy executive guest news
  political content product community marketing tech technology technical software science business health sports? web`);
export const ROLE: RegExp =
  wordPattern(`(?:${FIELD.replaceAll(' ', '_')}_){0,3}${alternationOf(`writer reporter editor correspondent
  contributor columnist journalist manager director analyst specialist strategist engineer officer president`)}
  \\p{L}*(?:redakteur|korrespondent|sprecher|referent)(?:in)? journalistin journaliste periodista ceo (?:co-)?founder head_of`);
/** A credit to the newsroom that names nobody. */
export const COLLECTIVE: RegExp = new RegExp(
  `^${alternationOf(`staff team (?:the_)?editors (?:staff_)(?:writers?|reporters?|reports?) editorial(?:_(?:team|staff|board))?
    (?:online-|die_)?redaktion (?:la_)?r[eé]dac?[tcç]i?[oóã][no] redazione`)}$`,
  'iu',
);

const OPENING =
  /^(?:(?:about|meet) the authors?|über (?:den|die) autor(?:in)?|about|über|(?:(?:view |see )?all|more|alle|weitere) (?:posts|articles|stories|beiträge|artikel) (?:by|from|von)|authors?|autor(?:in)?|(?:von )?unsere[mr] \p{L}+):? /iu;
const ENDING = new RegExp(
  `[|•·»«✉©]|(?<![\\p{L}\\d])\\d|(?:^| )(?:@|https?:|[–—-] )|\\S+@| ${alternationOf(`on am in at um le el il op für for pour para from aus
    is ist est unter under posted published updated veröffentlicht aktualisiert publié publicado follow`)}(?: |:|$)|\\p{L}+ ?:`,
  'u',
);
const TRAILER =
  /(?:^| )(?:On|In|Posted|Published|Updated|Last|Follow|Share|Veröffentlicht|Aktualisiert|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,?|(?:Mon|Diens|Donners|Frei|Sams|Sonn)tag,?|Mittwoch,?|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|[ey]|ust|t|t?ember|ober)?\.?(?= \d))(?: .*|$)/u;
const AND = /\s*(?:[,;/&+、،]|\s(?:and|und|et|y|e|en|och|og|i|и|sowie|with|mit|avec)\s)\s*/iu;
const HONORIFIC = /^(?:(?:Prof|Dr|Mag|Dipl\.-\p{L}+|med|phil|rer|nat|Mrs?|Ms)\.? )+/u;
const DEGREE = /,? (?:Ph\.?D|M\.?D|M\.?Sc|B\.?Sc|MBA|MPH|RDN?|RN|CPA|CFA|CFP|LL\.M|M\.A|Esq)\b\.?/g;
const PARTICLE = /^(?:v[ao]n|v\.|de[lnrs]?|della|d[aiou]s?|l[ae]|te[nr]|zu[mr]?|al|el|bin|ibn|af)$/;
const NOBODY = new RegExp(
  `^${alternationOf(`admin\\w* administrat\\p{L}+ webmaster root (?:super_?)?user\\d* guest gast anonym\\p{L}* unbekannt editor writer
    redakteur(?:in)? authors? autor(?:in|en|a)? auteur by von par por name home blog news info kontakt contact (?:e-)?mail
    share teilen follow folgen more mehr profile? about über twitter facebook instagram linkedin website wordpress joomla
    typo3 de en posted published written updated last on am in and und contributors? comments? the der die das`)}$`,
  'iu',
);
const PLACE =
  /^(?:(?:Em|Aus|From) .+|(?:Bad|Sankt|St\.|San|Santa|S[ãa]o|New|Los|Las|Tel|Buenos|Hong) \p{L}+|Rio de Janeiro)$/iu;
const GROUP =
  wordPattern(`the news team staff desk press presse media group inc ltd llc gmbh ag kg e\\.v \\p{L}*redaktion
  rédaction redacción redação editorial editors? \\p{L}*zeitung \\p{L}*verlag magazine? journal times daily online digital radio
  tv blog university universität institute? foundation stiftung \\p{L}*verband \\p{L}*verein agency agentur agence
  marketing store shop company studios? solutions services? network department ministry \\p{L}*ministerium stadt
  collective labs? software systems technologies consulting partners association society council center centre reuters diario deutsche[rs]?`);
/** What fills a byline for want of a name: an account, a role, or the fact that the piece was paid for. */
const PLACEHOLDER_NAME =
  wordPattern(`authors? aut(?:eur|or|ore|rice)(?:in|e|a|s|es)? gast(?:autor|beitrag|schreiber|blogger)\\p{L}* guest invit[ée]e? invitad[oa]
  convidad[oa] ospite admin administra\\p{L}+ amministra\\p{L}+ beheerder webmaster moderator user usu[aá]rio utente utilisateur
  benutzer anonym\\p{L}* an[oóô]nim[oa] unknown unbekannt\\p{L}* inconnu desconocido sconosciuto sponsor\\p{L}* gesponsert\\p{L}*
  patrocinad[oa] advert\\p{L}+ anzeige publi(?:cit[ée]|cidad|reportage) promoted content contenu contenido conteúdo
  автор администратор гость реклама`);
/** The names that forms and templates are filled with. */
const SAMPLE_NAME =
  wordPattern(`(?:john|jane|jon|j\\.)_(?:\\p{L}\\._)?(?:doe|roe) doe,_(?:john|jane|j\\.) richard_roe (?:john|jane)_q\\.?_(?:public|citizen)
  (?:joe|fred)_(?:bloggs|blow|schmoe) muster(?:mann|frau) (?:max|hans|peter|maria)_muster otto_normal\\p{L}* lieschen_müller
  (?:ola|kari)_nordmann jan_modaal meikäläinen fulan[oa] mengan[oa] pinco_pallino пупкин (?:first|last|sur|vor|nach)_?name
  lorem ipsum example test dummy placeholder 张三 張三 李四 홍길동`);
const NEWSROOM =
  wordPattern(`r[eé]da[ckzçg]\\p{L}{3,} newsroom bureau wire équipe equip[eo] toimitus uredništvo szerkesztőség
  редакц\\p{L}+ committee consortium office police church school college library museum hospital`);
const NOT_IN_A_NAME =
  wordPattern(`read more view all posts? articles? comments? share follow subscribe click our your this
  about profile minutes? mehr alle beiträge artikel kommentare? lesen zum uhr fotos? photos? images? bild getty
  privacy cookies? login bio newsletter autoren authors`);

/** The names in a byline or an author tag, without its lead-in, dates, places and job titles. */
export const namesIn: (byline: string) => string[] = memoize(readNames);

function readNames(byline: string): string[] {
  const text = tidy(byline);
  if (!isRealValue(text) || /^(?:https?:|www\.|\/)/.test(text)) return [];
  const opened = text.replace(OPENING, '');
  // "Di" and "Von" also begin surnames.
  const bare = (/^(?:Di|Von) \p{L}+, \p{L}+$/u.test(opened) ? opened : opened.replace(LEAD_IN, ''))
    .replace(OPENING, '')
    .replace(/ ?[([][^()[\]]*[)\]]/g, '')
    .replace(DEGREE, '')
    .replace(TRAILER, '');
  const list = (bare.split(ENDING)[0] ?? '').trim();
  if (isInverted(list)) return [list];
  const names = (list.includes(';') ? list.split(';') : list.split(AND)).map(plainName).filter(isName);
  // After a person come places, employers and posts, which are mostly single words.
  const people = names.filter(isPersonal);
  return distinct(people.length ? people : names.slice(0, 1));
}

/** Shaped like a person's full name. */
export const isPersonal: (name: string) => boolean = memoize(looksPersonal);

function looksPersonal(name: string): boolean {
  if (/^[\p{sc=Han}\p{sc=Hangul}]{2,4}$/u.test(name)) return true;
  const words = name.split(/,? /).filter((word) => !PARTICLE.test(word));
  const capitalised = words.every((word) => /^(?:d['’]|[ae]l-)?[\p{Lu}\p{Lo}][\p{L}\p{M}'’.-]*$/u.test(word));
  return (
    words.length >= 2 &&
    words.length <= 4 &&
    capitalised &&
    !GROUP.test(name) &&
    !NEWSROOM.test(name) &&
    !isPlaceholderName(name) &&
    !ROLE.test(name) &&
    !PLACE.test(name) &&
    !/\.[a-z]{2}/.test(name)
  );
}

/** The same for "Ann Lee" and "LEE, Ann". */
export function nameKey(name: string): string {
  return name
    .split(/[\s,._-]+/)
    .map(keyOf)
    .sort()
    .join('');
}

export function distinct(names: string[]): string[] {
  return [...new Map(names.map((name) => [nameKey(name), name])).values()];
}

/** "Guest" is also a family name, so it stands after a person's given name. */
function isPlaceholderName(name: string): boolean {
  return SAMPLE_NAME.test(name) || PLACEHOLDER_NAME.test(hasCommonGivenName(name) ? name.replace(/ Guest$/, '') : name);
}

function isInverted(name: string): boolean {
  const inverted = /^(?:\p{Ll}+ )*\p{Lu}[\p{L}'’-]+, \p{Lu}[\p{L}.-]*(?: \p{Lu}\.?)*$/u.test(name);
  return inverted && isPersonal(name) && !/, \p{Lu}{3,}$/u.test(name);
}

function plainName(piece: string, at: number): string {
  const name = piece.replace(/^[^\p{L}]+/u, '').replace(HONORIFIC, '');
  const role = ROLE.exec(name);
  if (role && at > 0) return '';
  const before = name.slice(0, role?.index).trim();
  const kept = before.includes(' ') ? before : name;
  return kept.replace(/[\s,:*†(–—-]+$|(?<=\p{L}{3})\.$/u, '').replace(/(?<=\p{L} \p{L}+)\d+$/u, '');
}

function isName(name: string): boolean {
  if (name.length < 2 || name.length > 60 || !isRealValue(name) || /[{}<>[\]=?!"]/.test(name)) return false;
  const words = name.split(' ');
  const plain = words.filter((word) => /^\p{Ll}/u.test(word) && !PARTICLE.test(word)).length;
  return (
    words.length <= 5 &&
    (plain <= 1 || words.length <= 3) &&
    !NOBODY.test(name) &&
    !NOT_IN_A_NAME.test(name) &&
    !isPlaceholderName(name)
  );
}
