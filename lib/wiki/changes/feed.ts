import type { Feature } from '../../jobs/feature.ts';
import { limitsOf } from '../limits.ts';
import { probeWiki } from '../probes.ts';
import type { WikiContext } from '../wiki.ts';
import { arrivalsWorker } from './arrivals.ts';
import { changesWorker, type EditObserver } from './change-batches.ts';
import { Poller } from './poll.ts';

export { type FeedStatus, feedStatus } from './poll.ts';
export { newestEdits } from './recent-changes.ts';
export type { SeenEdit } from './seen-edits.ts';
export type { EditObserver };

export interface FeedOptions {
  observers: EditObserver[];
  /** The time to read from, even if the stored cursor is past it. */
  since?: number;
}

/** Shows the observers every edit of every configured wiki, at least once. */
export function wikisFeature(context: WikiContext, { observers, since }: FeedOptions): Feature {
  const wikis = context.config.wikis.map(({ id }) => context.wikis.get(id));
  return {
    workers: [changesWorker(context, observers), arrivalsWorker(context, observers)],
    queues: wikis.flatMap(({ config }) => Object.values(limitsOf(config))),
    tasks: (observers.length > 0 ? wikis : []).map((wiki) => {
      const poller = new Poller(wiki, observers, since);
      return { name: `poll ${wiki.id}`, run: (stop) => poller.poll(stop) };
    }),
    probes: wikis.map((wiki) => () => probeWiki(wiki)),
  };
}
