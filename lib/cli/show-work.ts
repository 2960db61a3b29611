import type { ShownEdit } from '../citations/drafts.ts';
import type { LoggedEvent } from '../core/events.ts';
import { print, printJson, say } from './output.ts';

export function showEdit(edit: ShownEdit, json: boolean | undefined): void {
  const state = edit.revisionId === undefined ? 'not saved' : `saved as revision ${edit.revisionId}`;
  const notes = edit.provisional.map(({ url, reason }) => `# ${url}: ${reason}`);
  if (json) printJson({ type: 'edit', saved: edit.revisionId !== undefined, ...edit });
  else print([`# ${edit.page} (${state}): ${edit.summary}`, ...notes, edit.diff, ''].join('\n'));
}

export function showEvent(event: LoggedEvent, json: boolean | undefined): void {
  const subject = [event.page && `[${event.page}]`, event.url].filter(Boolean).join(' ');
  if (json) printJson({ type: 'outcome', ...event, at: new Date(event.at).toISOString() });
  else say(`${event.name.padEnd(8)} ${subject || event.job}: ${event.reason}`);
}
