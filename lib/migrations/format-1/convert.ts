import pMap from 'p-map';
import { checkedForm } from '../../citations/check-record.ts';
import type { EditRecord } from '../../citations/safety/edit-records.ts';
import type { Trial } from '../../citations/safety/trial.ts';
import type { LoggedEvent } from '../../core/events.ts';
import { groupBy } from '../../core/group-by.ts';
import { DAY, isoDay, startOfDay } from '../../core/time.ts';
import { EventLog, ownerOf } from '../../events/event-log.ts';
import { SearchIndex } from '../../events/search-index.ts';
import { JobStore } from '../../jobs/job-store.ts';
import { Jobs } from '../../jobs/jobs.ts';
import { countsOf, totalOf } from '../../reports/tally.ts';
import type { DayTotals } from '../../reports/totals.ts';
import { emptyDay } from '../../reports/totals.ts';
import { allEntries, updateRow } from '../../storage/rows.ts';
import { Index, Rows } from '../../storage/schema.ts';
import type { Key, NewRow, Row } from '../../storage/table.ts';
import type { MigrationStore } from '../migrate.ts';
import { convertJob } from './jobs.ts';
import { adoptEdit, adoptIntent, adoptLinks, type PageStore } from './pages.ts';
import {
  type OldBudget,
  type OldCheck,
  type OldEdit,
  type OldJob,
  type OldLink,
  type OldRollUp,
  pageJobIdFor,
} from './shapes.ts';
import { withResendsAsRetries } from './uploads.ts';
import { convertSiteRun, convertStash, type OldSiteRun, type OldStash } from './windows.ts';

type AnyRow = NewRow<unknown>;

/** What becomes of a row: it stays as it is, gets new data under its key, or has been carried elsewhere and goes. */
type Fate = 'stays' | AnyRow | 'goes';

const ROLL_UP: Key<OldRollUp> = { pk: 'roll-up', sk: '-' };
const PARTITIONS_AT_ONCE = 32;
const LINK_JOBS = 'job#link:';

/**
 * Converts rows of format 1. Each is told by its key and its shape, and what replaces it is written before it goes.
 * So any step can be repeated, and rows of today's format pass untouched.
 */
export class Format1 {
  private readonly pages: PageStore;
  private readonly search: SearchIndex;

  constructor(
    private readonly store: MigrationStore,
    private readonly options: { isRescan?: boolean } = {},
  ) {
    const { table, clock, reporter } = store;
    this.search = new SearchIndex(table, clock);
    const events = new EventLog(table, clock, reporter, this.search);
    this.pages = {
      ...store,
      jobs: new Jobs(new JobStore({ table, clock, reporter, owner: 'migration' }), table, events, clock),
    };
  }

  /** For rows of this store. */
  replace(rows: Row<unknown>[]): Promise<void> {
    const { table } = this.store;
    return this.convert(rows, async (row, fate) => {
      if (fate === 'stays') return;
      if (await (fate === 'goes' ? table.delete(row, row.version) : table.put(fate, row.version))) return;
      // A worker of the earlier release has changed it meanwhile.
      const changed = await table.get(row);
      if (changed) await this.replace([changed]);
    });
  }

  /** For rows of an export. */
  import(rows: AnyRow[]): Promise<void> {
    return this.convert(rows, async (row, fate) => {
      if (fate !== 'goes') await this.store.table.put(fate === 'stays' ? row : fate);
    });
  }

  /** Call once every row is converted. The logs go on from where format 1 had brought them. */
  async finish(): Promise<void> {
    const { table } = this.store;
    const old = (await table.get(ROLL_UP))?.data;
    if (!old) return;
    if (old.pending) await this.resumeBatch(old.batches, old.pending);
    const reached = startOfDay(Math.min(...old.cursors.map((place) => Number.parseInt(place, 10))));
    await updateRow(table, Rows.rollUp(), (open = reached) => ({ data: Math.min(open, reached) }));
    await table.delete(ROLL_UP);
  }

  private async convert<Each extends AnyRow>(
    rows: Each[],
    settle: (row: Each, fate: Fate) => Promise<void>,
  ): Promise<void> {
    // A page's rows go together, since they all change one job.
    const groups = groupBy(rows, ({ pk, sk }) =>
      pk.startsWith(LINK_JOBS) || pk.startsWith('edit#') ? pk : `${pk} ${sk}`,
    );
    const convertGroup = async ([name, group]: [string, Each[]]): Promise<void> => {
      const areLinks = name.startsWith(LINK_JOBS);
      if (areLinks)
        await adoptLinks(
          this.pages,
          group.map(({ data }) => data as OldJob<OldLink>),
        );
      for (const row of group) await settle(row, areLinks ? 'goes' : await this.fateOf(row));
    };
    await pMap(groups, convertGroup, { concurrency: PARTITIONS_AT_ONCE });
  }

  private async fateOf(row: AnyRow): Promise<Fate> {
    const { pk, data } = row;
    const [kind, name = ''] = pk.split(/#(.*)/s);
    switch (kind) {
      case 'job':
        return this.job(row as NewRow<OldJob>);
      case 'budget':
        return this.budget(name, row as NewRow<OldBudget>);
      case 'link':
        return this.check(row as NewRow<{ record?: OldCheck }>);
      case 'story':
        return this.event(row as NewRow<LoggedEvent>);
      case 'titles': {
        const mention = { ...(data as { url: string; wiki: string; page: string }), job: '', kind: '', step: '' };
        await this.search.add([mention], ownerOf(mention));
        return 'goes';
      }
      case 'edit':
        if (!this.options.isRescan) await adoptEdit(this.pages, data as EditRecord);
        return 'stays';
      case 'trial':
        return { ...row, data: { ...(data as Trial), open: (data as Trial).open.map(pageJobIdFor) } };
      case 'totals': {
        // Each event was a row, and becomes a group of one.
        const day = data as DayTotals;
        return name === 'days' ? { ...row, data: { groups: totalOf(countsOf(day.outcomes)), ...day } } : 'stays';
      }
      case 'capture-stashes':
        return convertStash(this.store, row as NewRow<OldStash>);
      case 'site-runs':
        return convertSiteRun(row as NewRow<OldSiteRun>);
      case 'waiters':
        return data === 0 ? 'goes' : 'stays';
      case 'roll-up':
        return name ? 'goes' : 'stays';
      default:
        return kind === 'mention' || kind === 'metrics' || kind === 'missing-rechecks' ? 'goes' : 'stays';
    }
  }

  private async job({ data: job, index }: NewRow<OldJob>): Promise<Fate> {
    if (job.kind === 'edit') {
      await adoptIntent(this.pages, job as OldJob<unknown> as OldJob<OldEdit>);
      return 'goes';
    }
    // A worker of the earlier release files a job that is converted already under a name that it lacks.
    return job.lane || index?.pk.endsWith('#undefined') ? convertJob(withResendsAsRetries(job)) : 'stays';
  }

  private async budget(name: string, { data, expiresAt }: NewRow<OldBudget>): Promise<Fate> {
    const { nextAt, plannedUntil: scheduledUntil, turn: roundRobin, day, recent } = data;
    const { failures, pauses, reason, stopped, suspects: failedSubjects, slots: holders } = data;
    const { writtenAt = Math.max(nextAt, scheduledUntil, pauses.at(-1)?.until ?? 0) - DAY } = data;
    const rows: (AnyRow | false)[] = [
      nextAt + scheduledUntil > 0 && {
        ...Rows.rateLimiter(name),
        data: { nextAt, scheduledUntil, roundRobin, day, recent, writtenAt },
      },
      Boolean(stopped || pauses.length > 0) && {
        ...Rows.breaker(name),
        data: { failures, pauses, reason, stopped, failedSubjects, writtenAt },
      },
      Object.keys(holders).length > 0 && { ...Rows.semaphore(name), data: { holders, writtenAt } },
    ];
    // What the new release has written since then stands.
    for (const row of rows)
      if (row) await this.store.table.put({ ...row, expiresAt }, this.options.isRescan ? null : undefined);
    return 'goes';
  }

  private async check({ data: { record }, expiresAt }: NewRow<{ record?: OldCheck }>): Promise<Fate> {
    if (!record) return 'goes';
    const { strikes: failures, nextStrikeAt: nextFailureAt, wall: barrier, ...kept } = record;
    const data = { ...kept, url: checkedForm(record.url), failures, nextFailureAt, barrier };
    // Spellings of one address had a record each.
    await updateRow(this.store.table, Rows.check(data.url), (other) =>
      other && other.checkedAt >= data.checkedAt ? undefined : { data, expiresAt },
    );
    return 'goes';
  }

  /** It keeps its place in its day, which the logs know it by. */
  private async event({ sk, index, expiresAt, data }: NewRow<LoggedEvent>): Promise<Fate> {
    const { name, reason, details, url, at, ...about } = data;
    const job = pageJobIdFor(about.job);
    const source = { ...about, job, kind: job === about.job ? about.kind : 'page', url };
    const [counts = '', report] = name === 'site-run' ? reason.split(' Report: ') : [reason];
    const event = { name, reason: counts, details: report ? { ...details, report } : details };
    await this.search.add([source], ownerOf(source));
    const place = index && { pk: Index.events(isoDay(at)), sk: index.sk };
    await this.store.table.put<unknown>({
      ...Rows.events(ownerOf(source), sk),
      index: place,
      expiresAt,
      data: { ...source, at, events: [event] },
    });
    return 'goes';
  }

  /** A batch that was cut short keeps its number, so that its file is written again and not twice. */
  private async resumeBatch(batch: number, { first, last, ids }: NonNullable<OldRollUp['pending']>): Promise<void> {
    const { table } = this.store;
    const day = isoDay(Number.parseInt(first, 10));
    const pending: Key<never>[] = [];
    for await (const { index, row } of allEntries(table, Index.events(day), { from: first, to: last }))
      if (ids.includes(index.sk.slice(-16))) pending.push({ pk: row.pk, sk: row.sk });
    await updateRow(table, Rows.dayTotals(day), (stored = emptyDay(day)) =>
      stored.batch >= batch
        ? undefined
        : { data: { ...stored, batch: batch - 1, pending, pendingUpTo: stored.upTo > last ? stored.upTo : last } },
    );
  }
}
