import { DAY, SECOND } from '../core/time.ts';
import { earliestOf, type Work } from '../web/work/cited-work.ts';
import { type Clues, type Judged, type Lookup, nearestFirst, type Search } from './search.ts';

export interface DeadQuery extends Clues {
  date: number;
  /** Captures after this time are ignored. */
  before?: number;
  /** The domain has changed hands, and we do not know when. */
  isUsurped?: boolean;
  useIndex: boolean;
}

/** A capture from this long after the date may be of whatever came after the work. */
const LATE = 366 * DAY;

/** The capture of the work nearest before the date, else after it. */
export async function searchForDead(search: Search, query: DeadQuery, now: number): Promise<Lookup> {
  const { before: limit = Number.POSITIVE_INFINITY } = query;
  // An access date names a whole day, and a capture from that day is the best of all.
  const date = Math.min(query.date % DAY === 0 ? query.date + DAY - SECOND : query.date, limit, now);
  const earliest = earliestOf(query.citation ?? {});

  /** A later page counts on its text alone only while nothing shows that the work had gone by then. */
  const workIn = (known: Judged | undefined): Work | undefined => {
    if (!known?.work.isWork || known.time > limit) return undefined;
    const { work, time } = known;
    if (work.isNamed || time <= date || known.fingerprint?.file) return work;
    const hadDied = search.known.some((other) => other.dead && other.time > date && other.time < time);
    return hadDied || (query.isUsurped && time > date + LATE) ? undefined : work;
  };
  const choose = (known: Judged, work: Work): Lookup => {
    const { work: _, ...stored } = known;
    if (known.time <= date && known.nearestUntil !== date) search.record.learn({ ...stored, nearestUntil: date });
    return search.found(known, work);
  };

  for (const known of search.known) {
    const work = known.time <= date && date <= (known.nearestUntil ?? 0) ? workIn(known) : undefined;
    if (work && !work.couldBeBettered) return search.found(known, work);
  }
  if (search.provider.scarceIndex) {
    const nearest = await search.nearest(date);
    if (nearest === null) return search.none();
    const known = nearest === undefined ? undefined : await byPlayback(search, nearest, date);
    if (known && known.time > limit) return search.none('has no capture from before the link died');
    const work = workIn(known);
    if (known && work && !work.couldBeBettered) return choose(known, work);
    if (!query.useIndex) return { found: 'needs-index' };
  }
  // A domain's next owner also serves real pages, so one that is named as the work beats a nearer one that is not.
  let fallback: [Judged, Work] | undefined;
  for (const side of ['before', 'after'] as const) {
    if (side === 'after' && date >= Math.min(limit, now)) break;
    const ours = search.known.filter(({ state }) => state !== 'bad').map(({ time }) => time);
    for (const time of nearestFirst([...(await search.listed(side, date)), ...ours], date)) {
      if (time <= date !== (side === 'before') || time > limit || time < earliest) continue;
      const known = await search.readListed(time);
      const work = workIn(known);
      if (!known || !work) continue;
      if (!work.couldBeBettered && (work.isNamed || !fallback)) return choose(known, work);
      fallback ??= [known, work];
    }
  }
  return fallback ? choose(...fallback) : search.none();
}

/** The first choice, where playback alone proves which that is. A capture names the one before it. */
async function byPlayback(search: Search, nearest: number, date: number): Promise<Judged | undefined> {
  const known = await search.read(nearest);
  if (nearest <= date || known?.previous === null) return known;
  return known?.previous !== undefined && known.previous <= date ? search.read(known.previous) : undefined;
}
