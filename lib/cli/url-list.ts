import { UsageError } from '../core/errors.ts';
import { visibleAddress } from '../core/invisible.ts';
import { readUrlList } from '../core/url-list.ts';

/** The addresses that a command was given: its arguments, then those of `--from`. */
export async function urlsFrom(args: string[], from?: string): Promise<string[]> {
  const urls = args.map(visibleAddress).concat(from === undefined ? [] : await readUrlList(from));
  if (urls.length > 0) return urls;
  throw new UsageError(
    from === undefined
      ? 'Give at least one URL, or a list with --from FILE.'
      : `There is no URL in ${from === '-' ? 'standard input' : from}.`,
  );
}
