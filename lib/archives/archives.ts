import { archiveKeys } from '../config/secrets.ts';
import { RetryLater } from '../core/errors.ts';
import { HOUR } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import { backOff } from '../jobs/transitions.ts';
import type { Table } from '../storage/table.ts';
import type { Page } from '../web/page.ts';
import { type Fingerprint, resembles } from '../web/verdict/fingerprint.ts';
import type { Citation, Identification } from '../web/work/cited-work.ts';
import { arquivo } from './arquivo.ts';
import { type DeadQuery, searchForDead } from './dead-link.ts';
import { Unanswered } from './endpoint.ts';
import { type LivingQuery, searchForLiving } from './living-link.ts';
import { secrecyOf } from './privacy.ts';
import {
  archivedForm,
  type Capture,
  captureAt,
  type Provider,
  type ProviderName,
  withoutTracking,
} from './provider.ts';
import { CaptureRecord } from './records.ts';
import { type Clues, type Lookup, Search } from './search.ts';
import { wayback } from './wayback.ts';

export type { Capture, DeadQuery, LivingQuery, Lookup };

const PROVIDERS: Record<ProviderName, (context: Context, patient?: boolean) => Provider> = { wayback, arquivo };

/** The look-ups under way in this process. A second one of the same link waits, and then finds the first's answers. */
const underWay = new WeakMap<Table, Map<string, Promise<unknown>>>();

export function waybackKeys({ secrets }: Context): Promise<string | undefined> {
  return archiveKeys(secrets, 'CITEKEEPER_WAYBACK_KEYS');
}

/** Finds captures that exist. "Could not ask" throws `RetryLater`, and is never taken for "none". */
export class Archives {
  constructor(
    private readonly context: Context,
    /** A `patient` caller sleeps for its turn, however far off that is. */
    private readonly options: { patient?: boolean } = {},
  ) {}

  async findForDead(url: string, query: DeadQuery): Promise<Lookup> {
    const secrecy = await secrecyOf(this.context, url);
    if (secrecy) return { found: 'none', reason: secrecy };
    const lookup = await this.searchArchives(url, query);
    const plain = withoutTracking(url);
    return lookup.found === 'none' && plain !== url ? this.searchArchives(plain, query) : lookup;
  }

  async findForLiving(url: string, query: LivingQuery): Promise<Lookup> {
    const { config, clock } = this.context;
    const secrecy = await secrecyOf(this.context, url);
    if (secrecy) return { found: 'none', reason: secrecy };
    return this.inWayback(url, query, (search) =>
      searchForLiving(search, query, clock.now(), config.wayback.reuseWithin),
    );
  }

  /** For each citation of a link, whether a capture that was made for the link is the work. */
  identify(url: string, { time }: Capture, citations: Citation[]): Promise<Identification[]> {
    return this.withRecord(url, async (record) => {
      const answers: Identification[] = [];
      for (const citation of citations) {
        const judged = await new Search(this.provider('wayback'), record, url, { citation }).read(time);
        answers.push(judged?.work ?? { isWork: false, reason: 'It does not play' });
      }
      return answers;
    });
  }

  /** Runs any search of the Wayback Machine, and keeps what it learns. */
  inWayback<Result>(url: string, clues: Clues, work: (search: Search) => Promise<Result>): Promise<Result> {
    return this.withRecord(url, (record) => work(new Search(this.provider('wayback'), record, url, clues)));
  }

  async read(capture: Capture): Promise<Page> {
    const played = await this.provider(capture.provider).play(capture.original, capture.time);
    if (played.served === 'page' && played.time === capture.time) return played.page;
    throw new RetryLater(`The capture ${capture.url} does not play now`, this.context.clock.now() + HOUR);
  }

  /** Whether a capture in our records is of the same page as the one with this fingerprint. */
  async resembles(url: string, time: number, living: Fingerprint): Promise<boolean> {
    const { captures } = await CaptureRecord.load(this.context, url);
    return captures.some((known) => known.time === time && known.fingerprint && resembles(known.fingerprint, living));
  }

  async canCapture(): Promise<boolean> {
    return (await waybackKeys(this.context)) !== undefined;
  }

  /** The newest capture in our own records. It may not have been read, so it is not for citing. */
  async latestKnown(url: string): Promise<Capture | undefined> {
    const { captures } = await CaptureRecord.load(this.context, url);
    const [latest] = captures.filter(({ state }) => state !== 'bad').sort((a, b) => b.time - a.time);
    return latest && captureAt(latest.provider, latest.original ?? url, latest.time);
  }

  /** Records a capture as unread. `url` is the link that was asked for, where that redirected to the original. */
  async remember({ provider, time, original }: Capture, url: string = original): Promise<void> {
    const record = await CaptureRecord.load(this.context, url);
    if (record.find(provider, time)) return;
    record.learn({ provider, time, state: 'unread', original: original === url ? undefined : original });
    await record.save();
  }

  private searchArchives(url: string, query: DeadQuery): Promise<Lookup> {
    const { config, clock } = this.context;
    return this.withRecord(url, async (record) => {
      const reasons: string[] = [];
      for (const name of config.arquivo.enabled ? (['wayback', 'arquivo'] as const) : (['wayback'] as const)) {
        const search = new Search(this.provider(name), record, url, query);
        const lookup = await searchForDead(search, query, clock.now());
        if (lookup.found !== 'none') return lookup;
        reasons.push(lookup.reason);
      }
      return { found: 'none', reason: reasons.join('; ') };
    });
  }

  private provider(name: ProviderName): Provider {
    return PROVIDERS[name](this.context, this.options.patient);
  }

  private async withRecord<Result>(url: string, work: (record: CaptureRecord) => Promise<Result>): Promise<Result> {
    const lines = underWay.get(this.context.table) ?? new Map<string, Promise<unknown>>();
    underWay.set(this.context.table, lines);
    const link = archivedForm(url);
    const start = (): Promise<Result> => this.recorded(url, work);
    const mine = lines.get(link)?.then(start, start) ?? start();
    lines.set(link, mine);
    try {
      return await mine;
    } finally {
      if (lines.get(link) === mine) lines.delete(link);
    }
  }

  private async recorded<Result>(url: string, work: (record: CaptureRecord) => Promise<Result>): Promise<Result> {
    const record = await CaptureRecord.load(this.context, url);
    try {
      const result = await work(record);
      if ((result as Partial<Lookup> | undefined)?.found !== 'needs-index') record.unanswered = 0;
      return result;
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      throw new RetryLater(error.message, this.context.clock.now() + backOff(++record.unanswered));
    } finally {
      await record.save();
    }
  }
}
