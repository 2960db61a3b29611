import type { ShownEdit } from '../citations/drafts.ts';
import type { LoggedEvent } from '../core/events.ts';
import { print, printJson, say } from './output.ts';

export function showEdit(edit: ShownEdit, json: boolean | undefined): void {
  const state = edit.revisionId === undefined ? 'not saved' : `saved as revision ${edit.revisionId}`;
  const notes = edit.provisional.map(({ url, reason }) => `# ${url}: ${reason}`);
  if (json) printJson({ type: 'edit', saved: edit.revisionId !== undefined, ...edit });
  else print([`# ${edit.page} (${state}): ${edit.summary}`, ...notes, edit.diff, ''].join('\n'));
}

export function showEvent(outcome: LoggedEvent, json: boolean | undefined): void {
  const subject = [outcome.page && `[${outcome.page}]`, outcome.url].filter(Boolean).join(' ');
  if (json) printJson({ type: 'outcome', ...outcome, at: new Date(outcome.at).toISOString() });
  else say(`${outcome.name.padEnd(8)} ${subject || outcome.job}: ${outcome.reason}`);
}
