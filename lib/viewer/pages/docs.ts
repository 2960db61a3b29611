import { html } from 'hono/html';
import { OUTCOMES } from '../../core/events.ts';
import { shutoffTitle } from '../../wiki/client/editing.ts';
import { onWiki } from '../addresses.ts';
import type { ViewerPage } from '../page.ts';
import { badge, card, code, heading, outside, table } from '../parts.ts';

const MEANINGS = Object.fromEntries(Object.entries(OUTCOMES).map(([name, [, meaning]]) => [name, meaning]));

const ROUTES = {
  '/search?q=': 'A URL or its start, a host, the start of a page title, or an id',
  '/link?url=': "A link's whole history",
  '/log?day=&wiki=&outcome=': "A day's events",
  '/trial?wiki=&last=': 'The last edits; /trial.txt gives them as wikitext',
  '/feed/WIKI.atom': 'Saved and pending edits, for a feed reader',
  '/queue, /claims': 'Browser captures that wait, and those under way',
  '/item/ID': 'One browser capture. Add /outlinks or /requisites for a URL a line, ending in EOF',
};

export const docsPage: ViewerPage = {
  path: '/docs',
  async open({ context }) {
    const stops = context.config.wikis.flatMap(({ id, mode }) =>
      mode === 'edit' ? [{ wiki: id, page: shutoffTitle(context.wikis.get(id)) }] : [],
    );
    return {
      title: 'About',
      json: () => ({ outcomes: MEANINGS, routes: ROUTES, shutoffPages: stops }),
      body: () => html`${heading('About this viewer', 'Citekeeper keeps the links that a wiki cites alive: it checks them, gets them archived and writes the archive into the citation. This viewer shows its work, and can change nothing.')}
${
  stops.length > 0 &&
  card(
    'To stop the bot, write a reason on its shut-off page',
    table(
      ['Wiki', 'Page'],
      stops.map(({ wiki, page }) => [wiki, outside(onWiki(context.config, wiki, page), page)]),
    ),
  )
}
${card(
  'What the outcomes mean',
  table(
    ['Outcome', 'Meaning'],
    Object.entries(MEANINGS).map(([name, meaning]) => [badge(name), meaning]),
  ),
)}
${card(
  'For scripts',
  table(
    ['Path', 'Gives'],
    Object.entries(ROUTES).map(([path, gives]) => [code(path), gives]),
  ),
  html`Add ${code('.json')} to a page's path, or send ${code('Accept: application/json')}`,
)}`,
    };
  },
};
