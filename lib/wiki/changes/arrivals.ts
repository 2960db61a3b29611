import { defineWorker, type JobKind, type Worker } from '../../jobs/job.ts';
import { readRevisions, WITH_TEXT } from '../client/revisions.ts';
import { readService } from '../limits.ts';
import type { Wiki, WikiContext } from '../wiki.ts';
import { type EditObserver, REREAD_AFTER, tell } from './change-batches.ts';

/** A page that came into a namespace with no edit: by a move, an import or an undeletion. */
export interface Arrival {
  pageId: number;
  time: number;
  namespace: number;
  /** The namespace that it was moved from. */
  from?: number;
}

type Data = Arrival & { wiki: string };

const route = { pool: 'validate', queue: ({ wiki }: Data) => readService(wiki) } as const;
const arrivalKind: JobKind<Data, 'read' | 'reread'> = {
  name: 'arrival',
  first: 'read',
  steps: { read: route, reread: route },
};

/** The observers that could not see the page before. */
function newTo(wiki: Wiki, observers: EditObserver[], { namespace, from }: Arrival): EditObserver[] {
  return observers.filter(
    (observer) => observer.wants(wiki.config, namespace) && (from === undefined || !observer.wants(wiki.config, from)),
  );
}

export async function enqueueArrival(
  wiki: Wiki,
  observers: EditObserver[],
  rcid: number,
  arrival: Arrival,
  options: { priority: number; reopen: boolean },
): Promise<void> {
  if (newTo(wiki, observers, arrival).length === 0) return;
  await wiki.context.jobs.enqueue(arrivalKind, `${wiki.id}:${rcid}`, { ...arrival, wiki: wiki.id }, options);
}

/** Shows the page as it stands, as if one edit had created it. False if it is not where it arrived. */
async function show(wiki: Wiki, observers: EditObserver[], arrival: Arrival): Promise<boolean> {
  const [current] = await readRevisions(wiki.query, { pageids: arrival.pageId, ...WITH_TEXT });
  if (current?.text === undefined) return false;
  const { pageId, title, namespace, id: revisionId, text: after } = current;
  // An undeleted revision is older than the arrival, and a link from a later edit must not have its wait cut short.
  const time = Math.max(arrival.time, current.time);
  const edit = {
    wiki,
    pageId,
    title,
    namespace,
    revisionId,
    time,
    before: '',
    after,
    isRevert: false,
    isArrival: true,
  };
  await tell(newTo(wiki, observers, { ...arrival, namespace }), { ...edit, earlierTexts: async () => [] });
  return namespace === arrival.namespace;
}

export function arrivalsWorker(context: WikiContext, observers: EditObserver[]): Worker {
  return defineWorker(arrivalKind, {
    async read({ data }) {
      const isThere = await show(context.wikis.get(data.wiki), observers, data);
      return isThere ? { end: 'done' } : { next: 'reread', at: context.clock.now() + REREAD_AFTER };
    },
    async reread({ data }) {
      await show(context.wikis.get(data.wiki), observers, data);
      return { end: 'done' };
    },
  });
}
