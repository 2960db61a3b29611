import { type CaptureItem, isOver, itemLink, readItem, statusOfItem, waitingItems } from '../capture/items.ts';
import { eligible, knownPipelines, SILENT_AFTER } from '../capture/pipelines.ts';
import { shownUrl } from '../capture-commands/reports.ts';
import type { Context } from '../context.ts';
import { plural } from '../core/text.ts';
import { Rows } from '../storage/schema.ts';
import { linesOf } from './speaker.ts';

/** Says whether the lines arrived. */
export type Deliver = (lines: string[]) => Promise<boolean>;

const AT_ONCE = 5;
const ITEMS_LOOKED_AT = 100;

function completionLines({ config, clock }: Context, item: CaptureItem): string[] {
  const { id, url, queuedBy } = item;
  const { state, note } = statusOfItem(item, clock.now());
  const result = state === 'done' ? 'has finished.' : `has failed (${note}).`;
  const text = `Your capture ${id} of ${shownUrl(url)} ${result} ${itemLink(config, id) ?? ''}`;
  return linesOf(queuedBy, text.trim(), state === 'done' ? undefined : 'failed');
}

/** Tells a channel's requesters of their items' ends. A notice stays in the table until the server has taken it. */
export async function tellCompletions(context: Context, audience: string, deliver: Deliver): Promise<boolean> {
  const { table } = context;
  for (;;) {
    const notices = await table.query<string>(Rows.captureNotice(audience, '').pk, { limit: AT_ONCE });
    if (notices.length === 0) return true;
    const items = await Promise.all(notices.map(({ data }) => readItem(table, data)));
    const lines = items.flatMap((item) => (item && isOver(item.status) ? completionLines(context, item) : []));
    if (!(await deliver(lines))) return false;
    for (const notice of notices) await table.delete(notice);
  }
}

/** Tells requesters, once for each outage, that the pipelines which could take their items have fallen silent. */
export async function tellStranded(context: Context, audience: string, deliver: Deliver): Promise<void> {
  const { table, clock } = context;
  const pipelines = await knownPipelines(context, clock.now());
  for (const pin of [undefined, ...pipelines.map(({ name }) => name)]) {
    const able = eligible(pipelines, pin);
    const lastSeen = Math.max(0, ...able.map((pipeline) => pipeline.lastSeen ?? 0));
    // A restart is no outage.
    if (lastSeen === 0 || able.some(({ alive }) => alive) || clock.now() - lastSeen < SILENT_AFTER) continue;
    const told = Rows.outageNotice(audience, pin ?? '-');
    if ((await table.get<number>(told))?.data === lastSeen) continue;
    // Those who asked later were told in the reply.
    const nicks = (await waitingItems(table, pin, ITEMS_LOOKED_AT))
      .filter((item) => item.audience === audience && item.queuedAt < lastSeen + SILENT_AFTER)
      .map(({ queuedBy }) => queuedBy);
    const outage = pin ? `The pipeline ${pin} is not alive` : 'No pipeline is alive';
    const lines = [...new Set(nicks)].flatMap((nick) => {
      const count = nicks.filter((other) => other === nick).length;
      return linesOf(nick, `${outage}, so ${plural(count, 'capture')} of yours must wait.`);
    });
    if (lines.length === 0 || (await deliver(lines))) await table.put({ ...told, data: lastSeen });
  }
}
