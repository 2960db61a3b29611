import { shorten } from '../core/text.ts';
import { type Fix, workKey } from '../wikitext/fixes.ts';
import type { CitedLink } from '../wikitext/links.ts';
import type { CitedCapture } from '../wikitext/revival.ts';

export type Reading = Pick<CitedLink, 'accessDate' | 'date' | 'title'> & Pick<Fix, 'work'>;

/** What a page says about one URL, as far as it matters for choosing a capture. */
export interface Cited {
  /** The same URL can be cited for different works, or for what it said on different days. Each gets its own capture. */
  readings: Reading[];
  /** Uses that are open to nothing but the removal of our dead-link tag. */
  tagged?: Reading[];
  /** The distinct titles of its uses. */
  titles?: string[];
  deadTag?: 'ours' | 'theirs';
  bare?: boolean;
  lacksMetadata?: boolean;
  /** A catalogue, a resolver, a sister project or the wiki itself: it gets no archive while it works. */
  catalogue?: true;
  /** A person has said that the address no longer shows the work, so nothing may be taken from the living page. */
  unfit?: true;
  /** The capture that we cited when the link was dead. All that is left to do is to revive the link if it returns. */
  rescued?: CitedCapture;
  /** The capture that stayed when we revived the link. All that is left to do is to put it forward if the link dies again. */
  revived?: CitedCapture;
}

export const MAX_URL_LENGTH = 4000;
const MAX_READINGS = 30;
const MAX_TITLES = 5;
const MAX_TITLE_LENGTH = 200;

export function byUrl(links: CitedLink[]): Map<string, CitedLink[]> {
  const grouped = new Map<string, CitedLink[]>();
  for (const link of links) grouped.get(link.url)?.push(link) ?? grouped.set(link.url, [link]);
  return grouped;
}

/** Given every use of one URL on a page, either what there is to work on or why there is nothing. */
export function eligibility(uses: CitedLink[], scope: 'references' | 'all'): { cited: Cited } | { reason: string } {
  const sieves: [(link: CitedLink) => boolean, string][] = [
    [() => true, 'The link has been removed from the page'],
    [(link) => link.url.length <= MAX_URL_LENGTH, `The address is longer than ${MAX_URL_LENGTH} characters`],
    [(link) => /^(https?:)?\/\//i.test(link.url), 'It is not a web address'],
    [(link) => !link.isArchive, 'The link is itself an archive'],
    [(link) => link.reference || scope === 'all', 'It is an external link, not a reference'],
    [(link) => !link.archived, 'The citation already has an archive'],
    [(link) => !link.ignored, 'The citation is marked to be left alone by bots'],
    [(link) => link.editable, 'The link stands where no archive can safely be added'],
  ];
  let left = uses;
  for (const [keeps, reason] of sieves) {
    left = left.filter(keeps);
    if (left.length === 0) return { reason };
  }
  const tags = left.map((link) => link.deadTag);
  return {
    cited: {
      ...workCited(left, uses),
      deadTag: tags.includes('theirs') ? 'theirs' : tags.every((tag) => tag === 'ours') ? 'ours' : undefined,
      bare: left.some((link) => link.bare) || undefined,
      lacksMetadata: left.some((link) => link.lacksMetadata) || undefined,
      catalogue: left.every((link) => link.catalogue) || undefined,
    },
  };
}

/** A use with no title cites what another use of its URL names. */
function readingsOf(some: CitedLink[], all: CitedLink[]): Reading[] {
  const named = all.find(({ title }) => title);
  return [...new Map(some.map((link) => [workKey(link), link]))].slice(0, MAX_READINGS).map(([work, link]) => {
    const like = link.title ? link : named;
    const title = like?.title && shorten(like.title, MAX_TITLE_LENGTH);
    return { accessDate: link.accessDate ?? like?.accessDate, date: link.date ?? like?.date, title, work };
  });
}

/** The work that some uses of a URL cite, with what any use says of it. */
function workCited(some: CitedLink[], all: CitedLink[]): Pick<Cited, 'readings' | 'titles' | 'unfit'> {
  const titlesOf = (uses: CitedLink[]): string[] =>
    uses.flatMap(({ title }) => (title ? shorten(title, MAX_TITLE_LENGTH) : []));
  const titles = [...new Set(titlesOf([...some, ...all]))].slice(0, MAX_TITLES);
  return {
    readings: readingsOf(some, all),
    titles: titles.length > 0 ? titles : undefined,
    unfit: all.some((link) => link.unfit) || undefined,
  };
}

const isOpen = (link: CitedLink, scope: 'references' | 'all'): boolean =>
  !link.ignored && (link.reference || scope === 'all');

/** Our tags stay ours to take back, whatever has become of the URL's other uses. */
export function taggedOf(uses: CitedLink[], scope: 'references' | 'all'): Cited | undefined {
  const ours = uses.filter((link) => link.deadTag === 'ours' && isOpen(link, scope));
  if (ours.length === 0) return undefined;
  const { readings, ...work } = workCited(ours, uses);
  return { ...work, readings: [], tagged: readings, deadTag: 'ours' };
}

/** Given every use of one URL on a page, what there is to recheck of our rescue or revival, if anything. */
export function recheckOf(uses: CitedLink[], scope: 'references' | 'all'): Cited | undefined {
  const open = uses.filter((link) => isOpen(link, scope));
  for (const state of ['rescued', 'revived'] as const) {
    // Each capture may show another work, and the newest is the likeliest to be the one that returns.
    const [capture] = open.flatMap((link) => link[state] ?? []).sort((a, b) => b.time - a.time);
    if (!capture) continue;
    const cited = workCited(
      open.filter((link) => link[state]?.time === capture.time),
      uses,
    );
    if (state === 'revived' || !cited.unfit)
      return { ...cited, [state]: capture, tagged: taggedOf(uses, scope)?.tagged };
  }
  return undefined;
}

/** Whether a plan for the one still fits the other. */
export function citesSameWorks(planned: Cited, present: Cited): boolean {
  const works = ({ readings }: Cited): string => String(readings.map(({ work }) => work).sort());
  return works(planned) === works(present);
}

/** The links of a page that there is something to do for. */
export function eligibleLinks(links: CitedLink[], scope: 'references' | 'all'): { url: string; cited: Cited }[] {
  return [...byUrl(links)].flatMap(([url, uses]) => {
    const found = eligibility(uses, scope);
    return 'cited' in found ? [{ url, cited: found.cited }] : [];
  });
}

/** A wiki shows `//host/path` with its own scheme, which is HTTPS nearly everywhere. */
export function absolute(url: string): string {
  return url.startsWith('//') ? `https:${url}` : url;
}
