import { isAbsolute, relative, resolve } from 'node:path';
import bytes from 'bytes';
import { type Exported, exportTo } from '../../app/backup/export.ts';
import { type ImportOptions, importFrom } from '../../app/backup/import.ts';
import { hasLocalStore } from '../../app/local-backend.ts';
import { UsageError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import type { ExitStatus, Run } from '../action.ts';
import { configOf } from '../backend.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';

const NEEDS = { store: 'kept', verify: true, anyAddress: true } as const;

function report(verb: string, { problems, ...totals }: Exported, json?: boolean): ExitStatus {
  problems.forEach(say);
  if (json) printJson(totals);
  else print(`${verb} ${plural(totals.rows, 'record')} and ${plural(totals.files, 'file')} (${bytes(totals.bytes)}).`);
  return problems.length > 0 ? 1 : 0;
}

function checkPlaces(dataDir: string, folder: string): void {
  if (!hasLocalStore(dataDir)) {
    throw new UsageError(
      `There is no store in ${dataDir}, so there is nothing to export. Check dataDir in the config.`,
    );
  }
  const path = relative(resolve(dataDir, 'files'), resolve(folder));
  if (!path.startsWith('..') && !isAbsolute(path)) {
    throw new UsageError(`${folder} is among the stored files, so it would copy itself. Name another folder.`);
  }
}

export const exportState: Run<object> = async ([folder = ''], options) => {
  if (!options.stack) checkPlaces(configOf(options).dataDir, folder);
  return withContext(options, NEEDS, async (context) =>
    report('Exported', await exportTo(context, folder), options.json),
  );
};

export const importState: Run<ImportOptions> = ([folder = ''], options) =>
  withContext(options, NEEDS, async (context) => {
    const imported = await importFrom(context, folder, options);
    if (imported) return report('Imported', imported, options.json);
    say('This export has been imported here already. Nothing was changed.');
    return 0;
  });
