import type { Context } from '../context.ts';
import { messageOf } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { readableTime } from '../core/time.ts';
import { combine, type Feature, type Finding } from '../jobs/feature.ts';
import { pausedUntil } from '../limits/circuit-breaker.ts';
import { Rows } from '../storage/schema.ts';
import { type Key, newVersion, type Row, type Table } from '../storage/table.ts';
import { createContext } from './context.ts';
import { resumable } from './pause.ts';
import { refuseChangedAddresses } from './wiki-addresses.ts';
import { checkWikimediaContact } from './wikimedia-contact.ts';

/** Probes have limits of their own: they must run while the bot is paused, and their failures must not pause it. */
function scratchTable(): Table {
  const rows = new Map<string, Row<unknown>>();
  const table: Pick<Table, 'get' | 'put'> = {
    get: async <Data>({ pk }: Key) => rows.get(pk) as Row<Data> | undefined,
    async put(row) {
      const written = { ...row, version: newVersion() };
      rows.set(row.pk, written);
      return written;
    },
  };
  return table as Table;
}

async function probeStore({ table, clock }: Context): Promise<Finding[]> {
  await table.put({ ...Rows.doctor(), data: 0, expiresAt: clock.now() });
  return [{ subject: 'store', level: 'ok', message: 'It can be read and written' }];
}

async function probeStops({ config, breakers, clock }: Context): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const name of resumable(config)) {
    const state = await breakers.state(name);
    const { stopped, reason } = state;
    if (pausedUntil(state) <= clock.now()) continue;
    const span = stopped ? `since ${readableTime(stopped.since)}` : `until ${readableTime(pausedUntil(state))}`;
    const message = `Paused ${span}; "citekeeper resume" starts it again. ${stopped?.reason ?? reason}`;
    findings.push({ subject: name, level: 'warning', message });
  }
  return findings;
}

async function probeConfig(context: Context): Promise<Finding[]> {
  const { config } = context;
  const subject = 'config';
  if (!config.contact) {
    const message = 'No contact is set, so no wiki or archive was asked. Run "citekeeper init", or give --contact.';
    return [{ subject, level: 'failure', message }];
  }
  checkWikimediaContact(config);
  await refuseChangedAddresses(context);
  const watched = config.wikis.map(({ id, mode }) => `${id} (${mode} mode)`);
  if (config.sites.length > 0) watched.push(plural(config.sites.length, 'site'));
  if (watched.length === 0) {
    return [{ subject, level: 'warning', message: 'It names no wiki. Run "citekeeper init WIKI_URL" to add one.' }];
  }
  return [{ subject, level: 'ok', message: watched.join(', ') }];
}

/** Runs every probe at once. One that throws is a failure, and hides no other's findings. */
export async function examine(context: Context, featuresOf: (context: Context) => Feature[]): Promise<Finding[]> {
  const attempt = (subject: string, probe: () => Promise<Finding[]>): Promise<Finding[]> =>
    probe().catch((error: unknown) => [{ subject, level: 'failure', message: messageOf(error) }]);
  const ofConfig = await attempt('config', () => probeConfig(context));
  const mayAsk = ofConfig.every(({ level }) => level !== 'failure');
  const probes = mayAsk ? combine(featuresOf(createContext({ ...context, limitsTable: scratchTable() }))).probes : [];
  const findings = await Promise.all([
    attempt('store', async () => [...(await probeStore(context)), ...(await probeStops(context))]),
    ...probes.map((probe) => attempt('probe', async () => probe())),
  ]);
  return [...ofConfig, ...findings.flat()];
}
