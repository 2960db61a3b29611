import { hostname } from 'node:os';
import type { Config } from '../config/schema.ts';
import { UsageError } from '../core/errors.ts';
import { shorten } from '../core/text.ts';
import { MINUTE } from '../core/time.ts';
import { VERSION } from '../core/version.ts';
import { allRows, updateRow } from '../storage/rows.ts';
import { Rows } from '../storage/schema.ts';
import type { Table } from '../storage/table.ts';

/** The pipeline that `capture.lambda` deploys. It starts every minute, so the end of a run is no stop. */
export const LAMBDA_PIPELINE = 'lambda';

/** Three missed heartbeats. */
export const SILENT_AFTER: number = 3 * MINUTE;

export interface PipelineIdentity {
  name: string;
  provider?: string;
  region?: string;
}

export interface PipelineRow extends PipelineIdentity {
  version?: string;
  /** Absent for a name that items were pinned to, and that no worker has used yet. */
  lastSeen?: number;
  /** The last heartbeat of each process that works under this name. */
  beats: Record<string, number>;
}

export interface Pipeline extends Omit<PipelineRow, 'beats'> {
  alive: boolean;
}

export interface PipelineContext {
  table: Table;
  config: Config;
}

export async function knownPipelines({ table, config }: PipelineContext, now: number): Promise<Pipeline[]> {
  const pipelines: Pipeline[] = [];
  for await (const { data } of allRows<PipelineRow>(table, Rows.pipeline('').pk)) {
    const { beats, ...pipeline } = data;
    const times = config.capture.lambda && data.name === LAMBDA_PIPELINE ? [data.lastSeen ?? 0] : Object.values(beats);
    pipelines.push({ ...pipeline, alive: times.some((at) => now - at < SILENT_AFTER) });
  }
  return pipelines;
}

/** The pipelines that may take an item with this pin, or with none. */
export function eligible(pipelines: Pipeline[], pin: string | undefined): Pipeline[] {
  return pipelines.filter(({ name }) => pin === undefined || name === pin);
}

/** Makes a name known, so that the items pinned to it are listed. */
export async function notePipeline(table: Table, name: string): Promise<void> {
  await table.put({ ...Rows.pipeline(name), data: { name, beats: {} } }, null);
}

export async function recordHeartbeat(
  table: Table,
  identity: PipelineIdentity,
  beat: { owner: string; at: number; isLast?: boolean },
): Promise<void> {
  await updateRow(table, Rows.pipeline(identity.name), (row) => {
    const others = Object.entries(row?.beats ?? {}).filter(
      ([owner, at]) => owner !== beat.owner && beat.at - at < SILENT_AFTER,
    );
    const beats = Object.fromEntries(beat.isLast ? others : [...others, [beat.owner, beat.at]]);
    return { data: { ...identity, version: VERSION, lastSeen: beat.at, beats } };
  });
}

/** The name of a pipeline or a stash, in the one spelling that is stored. */
export function plainName(what: 'pipeline' | 'stash', text: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(text)) return text.toLowerCase();
  throw new UsageError(`"${shorten(text, 70)}" cannot name a ${what}. Use up to 64 letters, digits, dots and dashes.`);
}

/** This machine's name as a pipeline. */
export function ownPipeline({ capture }: Config, given?: string): string {
  return plainName(
    'pipeline',
    given ??
      capture.pipeline ??
      hostname()
        .replace(/[^\w.-]/g, '-')
        .slice(0, 64),
  );
}
