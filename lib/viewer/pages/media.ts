import { html } from 'hono/html';
import { shorten } from '../../core/text.ts';
import { LIST_TITLES, LISTS, mediaList } from '../../media/lists.ts';
import { mediaNotices } from '../../media/status.ts';
import { at } from '../addresses.ts';
import { badRequest, notFound, type ViewerPage } from '../page.ts';
import { card, code, empty, heading, more, notices, outside, pageLink, relative, table, tabs } from '../parts.ts';

const MAX_PLACE_LENGTH = 250;

export const mediaPage: ViewerPage = {
  path: '/media',
  async open({ context, now, params, isPublic }) {
    const list =
      LISTS.find((name) => name === (params.list || LISTS[0])) ?? notFound(`The lists are ${LISTS.join(', ')}.`);
    const from = params.from || undefined;
    if (from && from.length > MAX_PLACE_LENGTH) badRequest('"from" must come from the page before.');
    const [found, blockers] = await Promise.all([mediaList(context.table, list, { from }), mediaNotices(context, now)]);
    const entries = found.entries.map((entry) => ({
      ...entry,
      folder: isPublic || entry.list !== 'preserved' ? undefined : context.blobs.locate(`media/${entry.item}`),
    }));
    const rows = entries.map((entry) => [
      html`<span class="url">${outside(entry.url, shorten(entry.title ?? entry.url, 120))}</span><small>${entry.site} ${entry.kind}</small>`,
      pageLink(entry),
      html`<span class="url">${entry.reason}</span> ${entry.archive && outside(entry.archive, 'archive.org')}${entry.folder && html`<small class="url">${entry.folder}</small>`}`,
      html`<a href="${at('/link', { url: entry.url })}">${relative(entry.at, now)}</a>`,
    ]);
    const none = empty(
      'This list is empty',
      html`Set ${code('media: true')} for a wiki, or run ${code('citekeeper media URL')}.`,
    );
    return {
      title: 'Media',
      json: () => ({ list, entries, next: found.next, notices: blockers }),
      body: () => html`${heading('Media', 'Videos and tracks that the wikis link to. The viewer never serves the files themselves.')}${notices(blockers)}
${tabs(
  'List',
  LISTS.map((name) => [LIST_TITLES[name], at('/media', { list: name }), name === list]),
)}
${card(LIST_TITLES[list], table(['Item', 'Posted on', 'Result', 'When'], rows, none))}${more(found.next && at('/media', { list, from: found.next }), 'Older')}`,
    };
  },
};
