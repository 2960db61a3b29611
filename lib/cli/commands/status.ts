import { readableTime } from '../../core/time.ts';
import { showCount } from '../../jobs/backlog.ts';
import { Priority } from '../../jobs/job.ts';
import { type Overview, overviewOf } from '../../reports/overview.ts';
import { span } from '../../reports/span.ts';
import { type Story, storyOf } from '../../reports/story.ts';
import { openHome } from '../home.ts';
import { print, printJson, say } from '../output.ts';
import type { Run } from '../usage/action.ts';

export const status: Run<object> = async ([subject], options) => {
  const home = await openHome(options, { store: 'any' });
  const now = Date.now();
  try {
    if (subject === undefined) {
      const overview = await overviewOf(home, now);
      if (options.json) printJson(overview);
      else print(overviewLines(overview, now).join('\n'));
      return 0;
    }
    const story = await storyOf(home.table, subject);
    if (!story) say(`Nothing is known of ${subject}. Give an address exactly as the page has it, or a job's id.`);
    else if (options.json) printJson(story);
    else print(storyLines(story, now).join('\n'));
    return story ? 0 : 1;
  } finally {
    home.close();
  }
};

function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd());
}

function overviewLines({ wikis, queues, active, failed, notices }: Overview, now: number): string[] {
  const wikiLines = wikis.flatMap(({ id, mode, feed, trial, held }) => [
    `${id} (${mode} mode): ${feed ? `read up to ${span(now - feed.position)} ago` : 'not read yet'}`,
    ...(trial ? [`  trial: ${trial.used} of ${trial.limit} edits made`] : []),
    ...held.map(({ count, until }) => `  ${showCount(count)} left undone ${until}`),
  ]);
  const rows = queues.map(({ kind, step, group, list, priority, due, later, firstAt }) => [
    `${kind} ${step}${priority >= Priority.background ? ' (background)' : ''}`,
    group,
    list,
    showCount(due),
    showCount(later),
    firstAt > now ? `due in ${span(firstAt - now)}` : `waiting for ${span(now - firstAt)}`,
  ]);
  // A notice or a hold can tell of work that waits outside the queues.
  const isIdle = notices.length === 0 && wikis.every(({ held }) => held.length === 0);
  return [
    ...wikiLines,
    ...(rows.length > 0
      ? ['Waiting:', ...table([['work', 'for', 'list', 'due', 'later', 'first'], ...rows])]
      : [isIdle ? 'Nothing is waiting.' : 'The queues are empty.']),
    ...active.map(({ lane, count }) => `In hand at ${lane}: ${showCount(count)}`),
    ...(failed > 0 ? [`Failed: ${showCount(failed)}. "citekeeper retry" tries them again.`] : []),
    ...notices,
  ];
}

function storyLines({ subject, link, outcomes, jobs }: Story, now: number): string[] {
  return [
    link ? `${subject} was ${link.verdict} on ${readableTime(link.checkedAt)}: ${link.reason}` : subject,
    ...outcomes.flatMap(({ at, name, page, reason, details }) => [
      `  ${readableTime(at)}  ${name}${page ? ` [${page}]` : ''}: ${reason}`,
      ...[details?.evidence ?? []].flat().map((line) => `      ${line}`),
    ]),
    ...jobs.flatMap(({ id, state, step, dueAt, history, data }) => [
      `Job ${id}${data.page ? ` [${data.page}]` : ''} is ${state} at "${step}"${state === 'waiting' && dueAt > now ? `, due on ${readableTime(dueAt)}` : ''}`,
      ...history.map(({ at, text }) => `  ${readableTime(at)}  ${text}`),
    ]),
  ];
}
