import { Cache } from '../../core/cache.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { WebContext } from '../context.ts';
import { domainOf } from './address.ts';
import { type FetchResult, isSimilar, signatureOf } from './fetch-result.ts';
import type { FetchSession } from './fetch-session.ts';
import type { Signal } from './signals.ts';

/** What a site last sent for a link. */
interface RecentFetch {
  at: number;
  fetched: FetchResult;
}

/** A page that was alive, and so can show later whether we still reach the web. */
export interface Witness {
  url: string;
  at: number;
}

/** Each holds a whole page. */
const SITES = 8;
const REPLY_LASTS = 10 * MINUTE;
const PROOF_LASTS = MINUTE;
/** Two sites may share an owner or a fault. This many do not by chance. */
const UNRELATED = 3;
const WITNESS_LASTS = 30 * DAY;

/** Tells our own network's failures from a site's, by what unrelated sites answer. */
export class NetworkHealth {
  private readonly replies = new Map<string, RecentFetch>();
  private readonly silentSinceReply = new Set<string>();
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly askedWitnesses: Cache<Promise<boolean | undefined>>;
  private witnesses?: Promise<Witness[]>;

  constructor(private readonly context: Pick<WebContext, 'table' | 'clock'>) {
    this.askedWitnesses = new Cache(context.clock, PROOF_LASTS);
  }

  /** Notes how the first request for a link ends. */
  async watch(url: URL, fetching: Promise<FetchResult>): Promise<FetchResult> {
    const noting = fetching.then(
      (fetched) => this.note(url, fetched),
      () => this.silentSinceReply.size < UNRELATED && this.silentSinceReply.add(domainOf(url)),
    );
    this.underWay.add(noting);
    await noting;
    this.underWay.delete(noting);
    return fetching;
  }

  /** Keeps a few living pages of different sites in the store. It writes a few times a day. */
  async noteAlive(url: URL): Promise<void> {
    const { table, clock } = this.context;
    const isNeeded = (known: Witness[]): boolean => {
      const fresh = known.filter(({ at }) => Math.abs(clock.now() - at) < DAY);
      return fresh.length < UNRELATED && fresh.every((each) => domainOf(new URL(each.url)) !== domainOf(url));
    };
    const before = this.loadWitnesses();
    this.witnesses = before.then(async (known) => {
      if (!isNeeded(known)) return known;
      const row = await updateRow(table, Rows.networkWitnesses(), (stored = []) => {
        const others = stored.filter((each) => domainOf(new URL(each.url)) !== domainOf(url));
        const data = [{ url: url.href, at: clock.now() }, ...others].slice(0, UNRELATED);
        return isNeeded(stored) ? { data, expiresAt: clock.now() + WITNESS_LASTS } : undefined;
      });
      return row?.data ?? known;
    });
    await this.witnesses.catch((error: unknown) => {
      this.witnesses = undefined;
      throw error;
    });
  }

  /** Whether other sites answer us now. Gives nothing if there are none to ask. */
  async works(url: URL, session: FetchSession): Promise<boolean | undefined> {
    const hasProof = (): boolean => this.othersThan(url, PROOF_LASTS).length > 0;
    await this.untilOthersReply(hasProof);
    if (hasProof()) return true;
    return this.askedWitnesses.share(domainOf(url), async () => {
      const results = await this.askWitnesses(url, session);
      return results.some(Boolean) || (results.length > 1 ? false : undefined);
    });
  }

  /** Whether several sites have given no answer since the last one that did. */
  isSilent(): boolean {
    return this.silentSinceReply.size >= UNRELATED;
  }

  /** Whether unrelated sites give this very page, as they do behind a portal, and whether any gives another. */
  async compare(fetched: FetchResult, session: FetchSession): Promise<Signal[]> {
    const signature = signatureOf(fetched);
    const isSame = (other: FetchResult): boolean => isSimilar(signatureOf(other), signature);
    // A portal lets its own site through.
    const recent = (span: number): FetchResult[] =>
      this.othersThan(fetched.requested, span).flatMap(({ fetched: other }) =>
        domainOf(other.requested) !== domainOf(fetched.final) ? [other] : [],
      );
    const differs = (): boolean => recent(PROOF_LASTS).some((other) => !isSame(other));
    await this.untilOthersReply(differs);
    const witnesses = differs()
      ? []
      : (await this.askWitnesses(fetched.requested, session)).flatMap((each) => each ?? []);
    const same = [...recent(REPLY_LASTS), ...witnesses].filter(isSame).map(({ requested }) => domainOf(requested));
    const signals: Signal[] = differs() || !witnesses.every(isSame) ? ['others-differ'] : [];
    return new Set(same).size + 1 >= UNRELATED ? [...signals, 'others-same'] : signals;
  }

  private note(url: URL, fetched: FetchResult): void {
    this.silentSinceReply.clear();
    const site = domainOf(url);
    this.replies.delete(site);
    this.replies.set(site, { at: this.context.clock.now(), fetched });
    if (this.replies.size > SITES) this.replies.delete(this.replies.keys().next().value ?? '');
  }

  private othersThan(url: URL, span: number): RecentFetch[] {
    const [own, since] = [domainOf(url), this.context.clock.now() - span];
    return [...this.replies].flatMap(([site, reply]) => (site !== own && reply.at >= since ? [reply] : []));
  }

  /** The links that are being fetched beside this one will tell, so the first to come back waits for them. */
  private async untilOthersReply(isEnough: () => boolean): Promise<void> {
    const waiting = new Set(this.underWay);
    for (const reply of waiting) void reply.then(() => waiting.delete(reply));
    while (waiting.size > 0 && !isEnough()) await Promise.race(waiting);
  }

  private loadWitnesses(): Promise<Witness[]> {
    return this.witnesses ?? this.context.table.get(Rows.networkWitnesses()).then((row) => row?.data ?? []);
  }

  private async askWitnesses(url: URL, session: FetchSession): Promise<(FetchResult | undefined)[]> {
    const others = (await this.loadWitnesses())
      .map((witness) => new URL(witness.url))
      .filter((witness) => domainOf(witness) !== domainOf(url));
    const results: (FetchResult | undefined)[] = [];
    for (const witness of others) results.push(await session.tryFetch(witness));
    return results;
  }
}
