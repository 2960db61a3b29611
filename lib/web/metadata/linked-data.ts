import { tidy } from './words.ts';

/** What a page's JSON-LD says about the page. */
export interface LinkedData {
  headlines: string[];
  authors: string[];
  /** Those said to be persons and not organisations. */
  people: string[];
  published?: string;
  /** The work is an article or the like. A mere web page's date is often the day its template was made. */
  isWork: boolean;
  modified?: string;
  sites: string[];
  publishers: string[];
}

type Thing = Record<string, unknown>;

const MAX_JSON = 500_000;
const MAX_THINGS = 500;
const MAX_SUBJECTS = 6;
const MAX_STRINGS = 20;
const WORK = /Article|Posting|Report|Recipe|^Review|HowTo|Blog$|CreativeWork|Episode|Thesis|Chapter|^Book$/i;
const PAGE = /Page$|VideoObject/i;

export function linkedDataOf(blocks: string[]): LinkedData {
  const things = thingsIn(blocks);
  if (things.length === 0) return { headlines: [], authors: [], people: [], isWork: false, sites: [], publishers: [] };
  const byId = new Map(things.filter((thing) => thing.name).map((thing) => [thing['@id'], thing]));
  const namesOf = (value: unknown): string[] =>
    listOf(value).flatMap((item) => {
      if (!isThing(item)) return stringsOf(item);
      const { name, givenName, familyName } = item.name || !item['@id'] ? item : (byId.get(item['@id']) ?? item);
      return name ? stringsOf(name) : stringsOf(stringsOf([givenName, familyName]).join(' '));
    });
  const ofType = (type: RegExp): Thing[] =>
    things.filter((thing) => stringsOf(thing['@type']).some((name) => type.test(name)));
  const found = ofType(WORK);
  // Many works with different headlines make a list of other pages.
  const works = new Set(found.flatMap((work) => stringsOf(work.headline))).size > 3 ? [] : found;
  const subjects = [...works, ...ofType(PAGE)].slice(0, MAX_SUBJECTS);
  const first = (key: string): string | undefined => subjects.flatMap((thing) => stringsOf(thing[key]))[0];
  return {
    headlines: works.slice(0, 2).flatMap((work) => stringsOf(work.headline ?? work.name)),
    authors: subjects.map((thing) => namesOf(thing.author ?? thing.creator)).find((names) => names.length) ?? [],
    people: namesOf([...subjects.flatMap((thing) => listOf(thing.author)), ...things].filter(isPerson)),
    published: first('datePublished') ?? first('dateCreated') ?? first('uploadDate'),
    isWork: works.some((work) => work.datePublished),
    modified: first('dateModified'),
    sites: namesOf(ofType(/^WebSite$/i)),
    publishers: namesOf([...subjects.flatMap((thing) => listOf(thing.publisher)), ...ofType(/Organization$/i)]),
  };
}

function thingsIn(blocks: string[]): Thing[] {
  const things = blocks.flatMap((block) => listOf(parsed(block)).filter(isThing)).slice(0, MAX_THINGS);
  for (const thing of things) {
    const inner = [thing['@graph'], thing.mainEntity].flatMap(listOf).filter(isThing);
    things.push(...inner.slice(0, MAX_THINGS - things.length));
  }
  return things;
}

/** Sites wrap the JSON in comments, break lines inside its strings and leave commas before its brackets. */
function parsed(block: string): unknown {
  if (block.length > MAX_JSON) return undefined;
  const bare = block.replace(/<!\[CDATA\[|\]\]>/g, '').replace(/\p{Cc}/gu, ' ');
  const json = bare.slice(bare.search(/[[{]/), Math.max(bare.lastIndexOf('}'), bare.lastIndexOf(']')) + 1);
  try {
    return JSON.parse(json.replace(/,\s*(?=[\]}])/g, ''));
  } catch {
    return undefined;
  }
}

function isThing(value: unknown): value is Thing {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isPerson(value: unknown): boolean {
  return isThing(value) && stringsOf(value['@type']).includes('Person');
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value.slice(0, MAX_THINGS) : [value];
}

function stringsOf(value: unknown): string[] {
  return listOf(value)
    .slice(0, MAX_STRINGS)
    .map((item) => (isThing(item) ? item['@value'] : item))
    .map((item) => (typeof item === 'string' ? tidy(item) : ''))
    .filter(Boolean);
}
