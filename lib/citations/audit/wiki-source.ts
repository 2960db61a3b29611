import { RetryLater } from '../../core/errors.ts';
import { articleCount, everyPage, type PageList, randomPages } from '../../wiki/client/lists.ts';
import { inBatches } from '../../wiki/client/replies.ts';
import { learnProfile } from '../../wiki/profile/learn.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import { isWorthWaiting, MAX_FRUITLESS_WAITS } from './patience.ts';
import type { Source, SourcePart } from './source.ts';

/** Where a reading stands: where in the list, and how many pages came before. */
type Position = [from: string | null, listed: number];

/** A wiki's pages, read through its API. */
export async function openWiki(wiki: Wiki, namespaces: number[], signal: AbortSignal): Promise<Source> {
  const { clock } = wiki.context;
  const startedAt = clock.now();
  const { name, server, articlePath, api } = await wiki.site();

  async function patiently<Result>(request: () => Promise<Result>): Promise<Result> {
    for (let waits = 0; ; waits++) {
      try {
        return await request();
      } catch (error) {
        const waitsItOut = error instanceof RetryLater && isWorthWaiting(clock, startedAt, error.at);
        if (!waitsItOut || waits === MAX_FRUITLESS_WAITS || signal.aborted) throw error;
        await clock.sleep(error.at - clock.now(), signal);
      }
    }
  }

  function textsOf(pages: PageList['pages']): Promise<SourcePart> {
    return patiently(async () => {
      const part: SourcePart = { pages: [], unreadable: 0 };
      for (const read of await Promise.allSettled(pages.map(({ id }) => wiki.pageById(id)))) {
        if (read.status === 'rejected' && read.reason instanceof RetryLater) throw read.reason;
        if (read.status === 'rejected') part.unreadable++;
        else if (read.value?.isWikitext && !read.value.isRedirect) part.pages.push(read.value);
      }
      return part;
    });
  }

  async function* read(resumeAt?: string): AsyncGenerator<SourcePart> {
    const articles = namespaces.join() === '0' ? await patiently(() => articleCount(wiki)) : undefined;
    let [from, listed]: Position = resumeAt ? JSON.parse(resumeAt) : ['', 0];
    while (from !== null) {
      const { pages, next }: PageList = await patiently(() => everyPage(wiki, from ?? '', namespaces));
      for (const batch of inBatches(pages)) {
        listed += batch.length;
        yield { ...(await textsOf(batch)), share: articles && listed <= articles ? listed / articles : undefined };
      }
      from = next ?? null;
      yield { pages: [], unreadable: 0, resumeAt: JSON.stringify([from, listed] satisfies Position) };
    }
  }

  async function* readAtRandom(): AsyncGenerator<SourcePart> {
    let from: string | undefined;
    do {
      const { pages, next } = await patiently(() => randomPages(wiki, from, namespaces));
      for (const batch of inBatches(pages)) yield await textsOf(batch);
      from = next;
    } while (from !== undefined);
  }

  // Trying templates out only matters for writing them.
  const { profile } = await patiently(() => learnProfile(wiki.config, wiki.query, { triesOut: false }));
  return {
    kind: 'wiki',
    name,
    origin: new URL(server).host,
    pageUrl: server + articlePath,
    identity: api,
    bot: wiki.botName,
    profileFor: () => profile,
    read,
    readAtRandom,
  };
}
