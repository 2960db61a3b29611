import { html } from 'hono/html';
import type { HostFlag, HostFlagEntry } from '../../web/hosts.ts';
import type { Html, ViewerPage } from '../page.ts';
import { card, code, empty, heading, hostLink, relative, table } from '../parts.ts';

const MAX_HABITS = 300;

const HABITS: Record<HostFlag, [holds: string, doesNotHold: string]> = {
  'blocks-us': ['Blocks the bot', 'Does not block the bot'],
  'archive-refuses': ['The archive cannot capture it', 'The archive can capture it'],
  'soft-404': ['Answers 200 for missing pages', 'Answers truthfully for missing pages'],
};

export function habitTable(habits: HostFlagEntry[], now: number, ifEmpty?: Html): Html {
  const rows = habits.map(({ host, habit, holds, reason, until }) => [
    hostLink(host),
    HABITS[habit][holds ? 0 : 1],
    html`<span class="url">${reason}</span>`,
    until ? relative(until, now) : 'never',
  ]);
  return table(['Host', 'Habit', 'Reason', 'Forgotten'], rows, ifEmpty);
}

export const hostsPage: ViewerPage = {
  path: '/hosts',
  async open({ context, now }) {
    const habits = await context.hosts.list(MAX_HABITS);
    const none = empty(
      'No problem hosts are known',
      html`The bot learns them as it works. ${code('citekeeper hosts')} sets one by hand.`,
    );
    return {
      title: 'Problem hosts',
      json: () => ({ habits }),
      body: () => html`${heading('Problem hosts', 'Sites that block the bot, that the archive cannot capture, or that hide their missing pages.')}
${card('Habits', habitTable(habits, now, none), habits.length === MAX_HABITS && `the first ${MAX_HABITS}: search for any other host`)}`,
    };
  },
};
