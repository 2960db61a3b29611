import { z } from 'zod';
import type { RenderQuery } from '../client/rendering.ts';
import { shaped } from '../client/replies.ts';
import { TEMPLATE_NAMESPACE } from '../client/site.ts';
import { askOptional, nameOf } from './templates.ts';

/** A twin is a template that has a language link to one of the English Wikipedia's. */

const ENGLISH_NAMES = {
  web: ['Cite web', 'Cite news'],
  citations: ['Cite book', 'Cite journal', 'Citation'],
  archiveLink: ['Webarchive'],
  deadTag: ['Dead link'],
  footnotes: ['Efn', 'Refn'],
  shortFootnotes: ['Sfn'],
  ignore: ['Cbignore'],
  deletion: ['Db', 'Db-meta', 'Delete', 'Article for deletion', 'Proposed deletion', 'Copyvio'],
  inUse: ['In use', 'Under construction'],
  bots: ['Bots'],
  noBots: ['Nobots'],
  unfit: ['Usurped'],
};

export type Twins = Partial<Record<keyof typeof ENGLISH_NAMES, string[]>>;

const linksReply = z.object({
  query: z.object({ langbacklinks: z.array(z.object({ ns: z.int(), title: z.string() })).default([]) }).prefault({}),
});

async function linkedTo(query: RenderQuery, params: Record<string, string>): Promise<{ ns: number; title: string }[]> {
  const reply = await askOptional(() => query({ action: 'query', list: 'langbacklinks', lbllang: 'en', ...params }));
  return shaped(linksReply, reply ?? {}).query.langbacklinks;
}

export async function findTwins(query: RenderQuery): Promise<Twins> {
  if ((await linkedTo(query, { lbllimit: '1' })).length === 0) return {};
  const twins: Record<string, string[]> = {};
  for (const [part, names] of Object.entries(ENGLISH_NAMES)) {
    for (const name of names) {
      const pages = await linkedTo(query, { lbltitle: `Template:${name}`, lbllimit: '50' });
      const templates = pages.filter(({ ns }) => ns === TEMPLATE_NAMESPACE).map(({ title }) => nameOf(title));
      // A manual's subpage has its template's links. One outside `noinclude` spreads to every page that uses the template.
      const [twin, another] = templates.filter((each) => !templates.some((other) => each.startsWith(`${other}/`)));
      if (twin && !another) twins[part] = [...(twins[part] ?? []), twin];
    }
  }
  return twins;
}
