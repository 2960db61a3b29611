import { UsageError } from '../core/errors.ts';
import type { Key } from './table.ts';

/** Raise this, with a tested migration in `lib/migrations/`, whenever stored rows or files change shape. */
export const FORMAT_VERSION = 2;

export interface StoredFormat {
  version: number;
  /** Set while the rows are being brought to `version`: the scan's place, and when a second scan is due. */
  migration?: { after?: Key; rescanAt?: number };
}

export function refuseNewerFormat(version: number, where: string): void {
  if (version > FORMAT_VERSION) {
    throw new UsageError(
      `${where} is in format ${version}, and this Citekeeper reads up to format ${FORMAT_VERSION}. Upgrade Citekeeper.`,
    );
  }
}
