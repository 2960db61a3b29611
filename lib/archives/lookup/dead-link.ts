import { DAY, SECOND } from '../../core/time.ts';
import { earliestOf, Strength, type Work, YEAR } from '../../web/work/cited-work.ts';
import { type Judged, type Lookup, type MatchHints, nearestFirst, type Search } from './search.ts';

export interface DeadQuery extends MatchHints {
  date: number;
  /** Snapshots after this time are ignored. */
  before?: number;
  /** The domain has changed hands, and we do not know when. */
  isUsurped?: boolean;
  useIndex: boolean;
}

/** No other snapshot need be read. */
const isEnough = ({ strength }: Work): boolean => strength === Strength.named || strength === Strength.plain;

/** The snapshot of the work nearest before the date, else after it. */
export async function searchForDead(search: Search, query: DeadQuery, now: number): Promise<Lookup> {
  const { before: limit = Number.POSITIVE_INFINITY } = query;
  // An access date names a whole day, and a snapshot from that day is the best of all.
  const date = Math.min(query.date % DAY === 0 ? query.date + DAY - SECOND : query.date, limit, now);
  const earliest = earliestOf(query.citation ?? {});

  /** A later page counts on its text alone only while nothing shows that the work had gone by then. */
  const workIn = (known: Judged | undefined): Work | undefined => {
    if (!known?.work.isWork || known.time > limit) return undefined;
    const { work, time } = known;
    if (work.strength >= Strength.titled || time <= date) return work;
    const hadDied = search.known.some((other) => other.dead && other.time > date && other.time < time);
    return hadDied || (query.isUsurped && time > date + YEAR) ? undefined : work;
  };
  const choose = (known: Judged, work: Work): Lookup => {
    const { work: _, ...stored } = known;
    if (known.time <= date && known.nearestUntil !== date) search.record.learn({ ...stored, nearestUntil: date });
    return search.found(known, work);
  };

  for (const known of search.known) {
    const work = known.time <= date && date <= (known.nearestUntil ?? 0) ? workIn(known) : undefined;
    if (work && isEnough(work)) return search.found(known, work);
  }
  if (search.provider.scarceIndex) {
    const nearest = await search.nearest(date);
    if (nearest === null) return search.none();
    const known = nearest === undefined ? undefined : await byPlayback(search, nearest, date);
    if (known && known.time > limit) return search.none('has no snapshot from before the link died');
    const work = workIn(known);
    if (known && work && isEnough(work)) return choose(known, work);
    if (!query.useIndex) return { found: 'needs-index' };
  }
  // A domain's next owner serves real pages too, and so does a signpost, so stronger evidence beats a nearer snapshot.
  let best: [Judged, Work] | undefined;
  for (const side of ['before', 'after'] as const) {
    if (side === 'after' && date >= Math.min(limit, now)) break;
    const ours = search.known.filter(({ state }) => state !== 'bad').map(({ time }) => time);
    for (const time of nearestFirst([...(await search.listed(side, date)), ...ours], date)) {
      if (time <= date !== (side === 'before') || time > limit || time < earliest) continue;
      const known = await search.readListed(time);
      const work = workIn(known);
      if (!known || !work) continue;
      const mayReplace = side === 'before' || work.strength === Strength.named;
      if (!best || (mayReplace && work.strength > best[1].strength)) best = [known, work];
      if (isEnough(best[1])) return choose(...best);
    }
  }
  return best ? choose(...best) : search.none();
}

/** The first choice, where playback alone proves which that is. A snapshot names the one before it. */
async function byPlayback(search: Search, nearest: number, date: number): Promise<Judged | undefined> {
  const known = await search.read(nearest);
  if (nearest <= date || known?.previous === null) return known;
  return known?.previous !== undefined && known.previous <= date ? search.read(known.previous) : undefined;
}
