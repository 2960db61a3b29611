import { DAY, HOUR } from '../../core/time.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import type { Key, Row } from '../../storage/table.ts';
import type { WebContext } from '../../web/context.ts';
import type { Fingerprint } from '../../web/verdict/fingerprint.ts';
import type { Observation } from '../../web/work/observation.ts';
import { archivedForm, type ProviderName } from '../providers/provider.ts';

/** A snapshot that we know of. */
export interface SnapshotInfo {
  provider: ProviderName;
  time: number;
  /** Where a snapshot that we asked for ended up, if the link redirected. */
  original?: string;
  /** `good`: it shows a real page or file. Whether that is the cited work is decided for each citation. */
  state: 'unread' | 'good' | 'bad';
  /** When the state was set. */
  at: number;
  /** Why it is bad. */
  reason?: string;
  /** It shows that the page was gone. */
  dead?: boolean;
  /** What it showed, if the site answered with a page or a file. */
  seen?: Observation;
  fingerprint?: Fingerprint;
  /** The snapshot before it, or null for the first. */
  previous?: number | null;
  /** No other good snapshot lies between it and this time. */
  nearestUntil?: number;
}

/** What an archive said to one question. */
export interface Answer {
  at: number;
  times: number[];
  /** For a time, those of other snapshots with the same content. One of them may play where it does not. */
  twins?: Record<number, number[]>;
  /** Why there are none. */
  reason?: string;
}

export interface KnownSnapshots {
  captures: SnapshotInfo[];
  answers: Record<string, Answer>;
  unanswered?: number;
}

/** A snapshot can turn up at any time, so "none" must not last. */
const KEEP_ANSWERS = HOUR;
const KEEP_BAD = 30 * DAY;
/** Of each state, and of answers. It bounds the row of a link that is captured again and again. */
const MAX_ENTRIES = 60;

const idOf = ({ provider, time }: Pick<SnapshotInfo, 'provider' | 'time'>): string => `${provider}${time}`;

/** All that we know of one link's snapshots: one row, read once and written once for a look-up. */
export class SnapshotRecord {
  private readonly learned = new Map<string, SnapshotInfo>();
  private readonly answered: Record<string, Answer> = {};
  /** Look-ups in a row that got no answer. */
  unanswered: number;

  private constructor(
    private readonly context: WebContext,
    private readonly key: Key<KnownSnapshots>,
    private readonly row: Row<KnownSnapshots> | undefined,
  ) {
    this.unanswered = row?.data.unanswered ?? 0;
  }

  static async load(context: WebContext, url: string): Promise<SnapshotRecord> {
    const key = Rows.snapshots(archivedForm(url));
    return new SnapshotRecord(context, key, await context.table.get(key));
  }

  get captures(): SnapshotInfo[] {
    return this.merged(this.row?.data).captures;
  }

  find(provider: ProviderName, time: number): SnapshotInfo | undefined {
    return this.captures.find((known) => known.provider === provider && known.time === time);
  }

  answerTo(question: string): Answer | undefined {
    return this.merged(this.row?.data).answers[question];
  }

  learn(known: Omit<SnapshotInfo, 'at'>): SnapshotInfo {
    const dated = { ...known, at: this.context.clock.now() };
    this.learned.set(idOf(known), dated);
    return dated;
  }

  learnAnswer(question: string, answer: Omit<Answer, 'at'>): Answer {
    const dated = { ...answer, at: this.context.clock.now() };
    this.answered[question] = dated;
    return dated;
  }

  /** Writes only if there is something new. */
  async save(): Promise<void> {
    const news = this.learned.size + Object.keys(this.answered).length;
    if (news === 0 && this.unanswered === (this.row?.data.unanswered ?? 0)) return;
    const change = (current: KnownSnapshots | undefined): { data: KnownSnapshots; expiresAt?: number } => {
      const data = { ...this.merged(current), unanswered: this.unanswered || undefined };
      const lasts = data.captures.some(({ state }) => state !== 'bad');
      return { data, expiresAt: lasts ? undefined : this.context.clock.now() + KEEP_BAD };
    };
    await updateRow(this.context.table, this.key, change, this.row ?? null);
  }

  private merged(stored: KnownSnapshots | undefined): KnownSnapshots {
    const now = this.context.clock.now();
    const all = new Map(stored?.captures.map((known) => [idOf(known), known]));
    for (const [id, known] of this.learned) if (known.state !== 'unread' || !all.has(id)) all.set(id, known);
    const newestFirst = [...all.values()].sort((a, b) => b.at - a.at || b.time - a.time);
    const captures = (['good', 'unread', 'bad'] as const).flatMap((wanted) =>
      newestFirst
        .filter(({ state, at }) => state === wanted && (state !== 'bad' || Math.abs(now - at) < KEEP_BAD))
        .slice(0, MAX_ENTRIES),
    );
    const answers = Object.entries({ ...stored?.answers, ...this.answered }).filter(
      ([, { at }]) => Math.abs(now - at) < KEEP_ANSWERS,
    );
    return { captures, answers: Object.fromEntries(answers.slice(-MAX_ENTRIES)) };
  }
}
