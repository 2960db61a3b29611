import bytes from 'bytes';
import { UsageError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { isItemName, isPurged } from '../../limits/file-quota.ts';
import type { Run } from '../action.ts';
import { print, printJson } from '../output.ts';
import { withContext } from '../session.ts';

export const purge: Run<{ force?: boolean }> = ([item = ''], options) =>
  withContext(options, { store: 'existing' }, async (context) => {
    if (!isItemName(item))
      throw new UsageError(`"${item}" is not an item's id: that is its folder's name in media/ or captures/.`);
    const quota = context.fileQuota;
    const files = await quota.filesOf(item);
    if (files.length === 0 && !options.force && !(await isPurged(context.table, item))) {
      throw new UsageError(`No files are stored for ${item}. Check the id, or add --force to block it all the same.`);
    }
    await quota.purge(item);
    const size = files.reduce((sum, file) => sum + file.size, 0);
    if (options.json) printJson({ purged: item, files: files.length, bytes: size });
    else print(`Deleted ${plural(files.length, 'file')} (${bytes(size)}). ${item} will not be stored again.`);
    return 0 as const;
  });
