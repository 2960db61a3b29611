import { Cache } from '../../core/cache.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { WebContext } from '../context.ts';
import { siteOf } from './address.ts';
import { alike, likenessOf, type Sight } from './sight.ts';
import type { Signal } from './signals.ts';
import type { Visitor } from './visitor.ts';

/** What a site last sent for a link. */
interface Reply {
  at: number;
  sight: Sight;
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

/** Tells our own network's trouble from a site's, by what unrelated sites answer. */
export class NetworkHealth {
  private readonly replies = new Map<string, Reply>();
  private readonly silentSinceReply = new Set<string>();
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly askedWitnesses: Cache<Promise<boolean | undefined>>;
  private witnesses?: Promise<Witness[]>;

  constructor(private readonly context: Pick<WebContext, 'table' | 'clock'>) {
    this.askedWitnesses = new Cache(context.clock, PROOF_LASTS);
  }

  /** Notes how the first request for a link ends. */
  async watch(url: URL, looking: Promise<Sight>): Promise<Sight> {
    const noting = looking.then(
      (sight) => this.note(url, sight),
      () => this.silentSinceReply.size < UNRELATED && this.silentSinceReply.add(siteOf(url)),
    );
    this.underWay.add(noting);
    await noting;
    this.underWay.delete(noting);
    return looking;
  }

  /** Keeps a few living pages of different sites in the store. It writes a few times a day. */
  async noteAlive(url: URL): Promise<void> {
    const { table, clock } = this.context;
    const isNeeded = (known: Witness[]): boolean => {
      const fresh = known.filter(({ at }) => Math.abs(clock.now() - at) < DAY);
      return fresh.length < UNRELATED && fresh.every((each) => siteOf(new URL(each.url)) !== siteOf(url));
    };
    const before = this.loadWitnesses();
    this.witnesses = before.then(async (known) => {
      if (!isNeeded(known)) return known;
      const row = await updateRow(table, Rows.networkWitnesses(), (stored = []) => {
        const others = stored.filter((each) => siteOf(new URL(each.url)) !== siteOf(url));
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
  async works(url: URL, visitor: Visitor): Promise<boolean | undefined> {
    const hasProof = (): boolean => this.othersThan(url, PROOF_LASTS).length > 0;
    await this.untilOthersReply(hasProof);
    if (hasProof()) return true;
    return this.askedWitnesses.share(siteOf(url), async () => {
      const sights = await this.askWitnesses(url, visitor);
      return sights.some(Boolean) || (sights.length > 1 ? false : undefined);
    });
  }

  /** Whether several sites have given no answer since the last one that did. */
  isSilent(): boolean {
    return this.silentSinceReply.size >= UNRELATED;
  }

  /** Whether unrelated sites give this very page, as they do behind a portal, and whether any gives another. */
  async compare(sight: Sight, visitor: Visitor): Promise<Signal[]> {
    const likeness = likenessOf(sight);
    const isSame = (other: Sight): boolean => alike(likenessOf(other), likeness);
    // A portal lets its own site through.
    const recent = (span: number): Sight[] =>
      this.othersThan(sight.requested, span).flatMap(({ sight: other }) =>
        siteOf(other.requested) !== siteOf(sight.final) ? [other] : [],
      );
    const differs = (): boolean => recent(PROOF_LASTS).some((other) => !isSame(other));
    await this.untilOthersReply(differs);
    const witnesses = differs()
      ? []
      : (await this.askWitnesses(sight.requested, visitor)).flatMap((each) => each ?? []);
    const same = [...recent(REPLY_LASTS), ...witnesses].filter(isSame).map(({ requested }) => siteOf(requested));
    const signals: Signal[] = differs() || !witnesses.every(isSame) ? ['others-differ'] : [];
    return new Set(same).size + 1 >= UNRELATED ? [...signals, 'others-same'] : signals;
  }

  private note(url: URL, sight: Sight): void {
    this.silentSinceReply.clear();
    const site = siteOf(url);
    this.replies.delete(site);
    this.replies.set(site, { at: this.context.clock.now(), sight });
    if (this.replies.size > SITES) this.replies.delete(this.replies.keys().next().value ?? '');
  }

  private othersThan(url: URL, span: number): Reply[] {
    const [own, since] = [siteOf(url), this.context.clock.now() - span];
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

  private async askWitnesses(url: URL, visitor: Visitor): Promise<(Sight | undefined)[]> {
    const others = (await this.loadWitnesses())
      .map((witness) => new URL(witness.url))
      .filter((witness) => siteOf(witness) !== siteOf(url));
    const sights: (Sight | undefined)[] = [];
    for (const witness of others) sights.push(await visitor.tryLook(witness));
    return sights;
  }
}
