import { z } from 'zod';
import { RetryLater } from '../../core/errors.ts';
import type { RenderQuery } from '../client/rendering.ts';
import { inBatches, shaped } from '../client/replies.ts';
import { askOptional, readTexts } from './templates.ts';

/** Picks articles that show how a wiki cites. The choice is not random, so a profile changes only when the wiki does. */

const ARTICLES = 60;
const AT_ONCE = 30;

const LONG = { list: 'allpages', apnamespace: '0', apfilterredir: 'nonredirects', apmaxsize: '300000' };
/** Those with archive links first, then long ones, which have many references. A small wiki gives all that it has. */
const LISTS: Record<string, string>[] = [
  { list: 'exturlusage', euquery: 'web.archive.org', euprotocol: 'https', eunamespace: '0', eulimit: '500' },
  { ...LONG, apminsize: '30000', aplimit: `${ARTICLES}` },
  { ...LONG, aplimit: `${ARTICLES}` },
];

const listReply = z.object({ query: z.record(z.string(), z.unknown()).default({}) });
const pageRows = z.array(z.object({ title: z.string() })).default([]);

async function titlesToRead(query: RenderQuery): Promise<string[]> {
  const titles = new Set<string>();
  for (const params of LISTS) {
    const reply = await askOptional(() => query({ action: 'query', ...params }));
    const most = params.list === 'allpages' ? ARTICLES : (ARTICLES * 2) / 3;
    for (const { title } of shaped(pageRows, shaped(listReply, reply ?? {}).query[params.list ?? '']))
      if (titles.size < most) titles.add(title);
    if (titles.size === ARTICLES) break;
  }
  return [...titles];
}

export async function readArticles(query: RenderQuery): Promise<string[]> {
  const texts: string[] = [];
  for (const batch of inBatches(await titlesToRead(query), AT_ONCE)) {
    try {
      texts.push(...(await readTexts(query, batch)).values());
    } catch (error) {
      // One revision that the wiki cannot load must not keep it from having a profile.
      if (error instanceof RetryLater) throw error;
    }
  }
  return texts;
}
