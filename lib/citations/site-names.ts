import type { Context } from '../context.ts';
import { digest } from '../core/text.ts';
import { DAY } from '../core/time.ts';
import { identityOf } from '../core/url.ts';
import { updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import { carriesManyPublications } from '../web/metadata/shared-hosts.ts';
import { isRealValue, keyOf, tidy } from '../web/metadata/words.ts';

export interface Names {
  site?: string;
  publisher?: string;
}

export interface TypedNames extends Names {
  url: string;
}

/** A name is `''` when the page leaves it out, and `MIXED` when the page's citations disagree. */
export type Vote = [voter: string, site: string, publisher: string];

const MIXED = '*';
const VOTES_KEPT = 12;
const MIN_VOTES = 3;
const MIN_SHARE = 0.9;
const MAX_NAME = 80;
const READS_PER_LOAD = 12;
const WRITES_PER_LOAD = 3;
// Sites are renamed and sold, so each host is learnt afresh in time.
const KEPT_FOR = 365 * DAY;

/** The site names and publishers that editors typed for each host. */
export class SiteNames {
  constructor(private readonly context: Pick<Context, 'table' | 'clock' | 'random'>) {}

  /** Takes a few of the page's hosts at random, so a load costs the same however many it cites. */
  async learn(source: string, citations: TypedNames[]): Promise<void> {
    const drawn = [...votesOf(source, citations)]
      .map(([host, vote]) => ({ host, vote, lot: this.context.random() }))
      .sort((a, b) => a.lot - b.lot)
      .slice(0, READS_PER_LOAD);
    let writes = 0;
    for (const { host, vote } of drawn) {
      if ((await this.cast(host, vote)) && ++writes === WRITES_PER_LOAD) return;
    }
  }

  async consensus(url: string): Promise<Names> {
    const host = votingHost(url);
    const votes = (host && (await this.context.table.get(Rows.siteNames(host)))?.data) || [];
    const site = agreedName(votes.map((vote) => vote[1]));
    const publisher = agreedName(votes.map((vote) => vote[2]));
    const repeatsSite = site && publisher && nameKey(site) === nameKey(publisher);
    return { ...(site && { site }), ...(publisher && !repeatsSite && { publisher }) };
  }

  /** Keeps the voters with the lowest digests: a fair sample, which changes ever more seldom as pages add up. */
  private async cast(host: string, vote: Vote): Promise<boolean> {
    let changed = false;
    await updateRow(this.context.table, Rows.siteNames(host), (votes = []) => {
      const data = [...votes.filter(([voter]) => voter !== vote[0]), vote]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .slice(0, VOTES_KEPT);
      changed = JSON.stringify(data) !== JSON.stringify(votes);
      return changed ? { data, expiresAt: this.context.clock.now() + KEPT_FOR } : undefined;
    });
    return changed;
  }
}

function votingHost(url: string): string | undefined {
  const host = identityOf(url).host;
  return host && !carriesManyPublications(host) ? host : undefined;
}

function votesOf(source: string, citations: TypedNames[]): Map<string, Vote> {
  const typed = new Map<string, { sites: string[]; publishers: string[] }>();
  for (const { url, site = '', publisher = '' } of citations) {
    const host = votingHost(url);
    if (!host) continue;
    const names = typed.get(host) ?? { sites: [], publishers: [] };
    names.sites.push(plainName(site, host));
    names.publishers.push(plainName(publisher, host));
    typed.set(host, names);
  }
  const votes = new Map<string, Vote>();
  for (const [host, { sites, publishers }] of typed) {
    const vote: Vote = [digest(`${host} ${source}`).slice(0, 8), pageChoice(sites), pageChoice(publishers)];
    if (vote[1] || vote[2]) votes.set(host, vote);
  }
  return votes;
}

/** The name as readers see it. The bare host is what tools fill in, so it is nobody's choice. */
function plainName(typed: string, host: string): string {
  const name = tidy(typed)
    .replace(/\[\[(?:[^[\]|]*\|)?([^[\]|]*)\]\]/g, '$1')
    .replace(/'{2,}/g, '');
  const usable = isRealValue(name) && name.length <= MAX_NAME && !/[[\]{}<>|]|:\/\//.test(name);
  return usable && name.replace(/^www\./, '') !== host ? name : '';
}

function nameKey(name: string): string {
  return keyOf(name.replace(/^the /i, ''));
}

function pageChoice(names: string[]): string {
  const given = names.filter(Boolean);
  return new Set(given.map(nameKey)).size > 1 ? MIXED : (given[0] ?? '');
}

/** Nearly all who give the name give the same one, and at least half of the voters give it. */
function agreedName(names: string[]): string | undefined {
  const given = names.filter(Boolean);
  const count = (name: string): number => given.filter((other) => other === name).length;
  return given
    .toSorted((a, b) => count(b) - count(a))
    .find((name) => {
      const backers = given.filter((other) => nameKey(other) === nameKey(name)).length;
      return name !== MIXED && backers >= Math.max(MIN_VOTES, MIN_SHARE * given.length, names.length / 2);
    });
}
