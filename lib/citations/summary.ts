import { groupBy } from '../core/group-by.ts';
import { shorten } from '../core/text.ts';
import { ENGLISH, type Messages } from '../messages/messages.ts';
import { MAX_SUMMARY, shutoffTitle } from '../wiki/client/editing.ts';
import type { Wiki } from '../wiki/wiki.ts';

const ORDER = [
  'archived',
  'rescued',
  'tagged',
  'untagged',
  'revived',
  'moved',
  'repaired',
  'converted',
  'metadata',
  'undone',
] as const;

type Counted<Kind = (typeof ORDER)[number]> = { url: string; actions: readonly Kind[] };

/** How many links had each thing done to them. */
export function countActions<Kind extends string>(changes: Counted<Kind>[]): Map<Kind, number> {
  const done = changes.flatMap(({ url, actions }) => actions.map((action) => ({ url, action })));
  const byAction = [...groupBy(done, ({ action }) => action)];
  return new Map(byAction.map(([action, links]) => [action, new Set(links.map(({ url }) => url)).size]));
}

/** "Archived 2 links, tagged 1 dead link". */
export function describeCounts(
  counts: Partial<Record<(typeof ORDER)[number], number>>,
  messages: Messages = ENGLISH,
): string {
  const parts = ORDER.flatMap((action) => {
    const count = counts[action];
    return count ? [messages.text(`summary-${action}`, count)] : [];
  });
  return messages.list(parts).replace(/^./, (first) => first.toUpperCase());
}

export function describeChanges(changes: Counted[], messages: Messages = ENGLISH): string {
  // A link that has lost its tag along with its address is one link, and does not work again.
  const told = changes.map((change) =>
    change.actions.includes('moved') ? { ...change, actions: ['moved'] as const } : change,
  );
  return describeCounts(Object.fromEntries(countActions<(typeof ORDER)[number]>(told)), messages);
}

export const diffLink = (messages: Messages, revisionId: number): string =>
  `[[Special:Diff/${revisionId}|${messages.text('diff')}]]`;

const [USER, USER_TALK] = [2, 3];

/** A title with its namespace named as the wiki names it. */
export async function localTitle(wiki: Wiki, title: string): Promise<string> {
  const { namespaces } = await wiki.site();
  return title.replace(/^User( talk)?(?=:)/, (canonical, talk) => {
    return namespaces.find(({ id }) => id === (talk ? USER_TALK : USER))?.name ?? canonical;
  });
}

/** Every summary leads a reader to what the bot is, where to report a wrong edit, and how to stop it. */
export async function signedSummary(wiki: Wiki, text: string, wording = '$changes'): Promise<string> {
  const messages = await wiki.messages();
  const targets = [
    [`User:${wiki.botName}`, 'summary-about'],
    [wiki.config.reportPage ?? `User talk:${wiki.botName}`, 'summary-report'],
    [shutoffTitle(wiki), 'summary-stop'],
  ] as const;
  const links = await Promise.all(
    targets.map(async ([title, label]) => `[[${await localTitle(wiki, title)}|${messages.text(label)}]]`),
  );
  const signature = ` (Citekeeper: ${messages.list(links)})`;
  const [before = '', after = ''] = wording.includes('$changes') ? wording.split('$changes') : [`${wording}: `];
  const rest = after + signature;
  return before + shorten(text, Math.max(1, MAX_SUMMARY - before.length - rest.length)) + rest;
}

export async function editSummary(wiki: Wiki, changes: Counted[]): Promise<string> {
  return signedSummary(wiki, describeChanges(changes, await wiki.messages()), wiki.config.summary);
}
