import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { parse, type ScalarTag } from 'yaml';
import { messageOf } from '../../core/errors.ts';
import { decodeText } from '../../core/read-text.ts';
import { parseMoment } from './dates.ts';

export type Values = Record<string, unknown>;

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const MAX_FRONT_MATTER_BYTES = 1024 * 1024;
/** Most files show within this whether they have front matter, and where it ends. */
const FIRST_READ = 8192;

/** Where Ruby reads a plain scalar otherwise than YAML 1.2 does. */
const RUBY_SCALARS: ScalarTag[] = [
  { tag: '!ruby-flag', default: true, test: /^(?:yes|no|on|off)$/i, resolve: (text) => /^(?:yes|on)$/i.test(text) },
  {
    // Unquoted and with seconds, a time is in UTC unless it names a zone. Any other is on the site's clock.
    tag: '!ruby-time',
    default: true,
    test: /^\d{4}-\d\d?-\d\d?(?:T|\s+)\d\d?:\d\d:\d\d(?:\.\d*)?$/i,
    resolve: (text) => new Date(parseMoment(text, 'UTC') ?? Number.NaN),
  },
];

/** Its error, like the others here, is a clause for the caller's sentence. */
function textOf(bytes: Buffer): string {
  try {
    return decodeText(bytes, 'it');
  } catch (error) {
    throw new Error(messageOf(error).replace(/\.$/, ''));
  }
}

export function readSmallFile(path: string): string {
  if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 64 MB');
  return textOf(readFileSync(path));
}

export function parseValues(text: string): Values {
  let values: unknown;
  try {
    // Ruby takes a lone carriage return for a line break too.
    values =
      parse(text.replace(/\r\n?/g, '\n'), {
        customTags: RUBY_SCALARS,
        merge: true,
        uniqueKeys: false,
        logLevel: 'error',
      }) ?? {};
  } catch (error) {
    throw new Error(`its YAML is not valid: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}`);
  }
  if (typeof values !== 'object' || Array.isArray(values)) throw new Error('its YAML is not "key: value" lines');
  return values as Values;
}

const buffer = Buffer.allocUnsafe(MAX_FRONT_MATTER_BYTES);

/** One character a byte, since the file may be no text at all, and the read may end within a character. */
function readHead(path: string, length: number): { text: string; isWhole: boolean } {
  const file = openSync(path, 'r');
  try {
    const read = readSync(file, buffer, 0, length, 0);
    return { text: buffer.toString('latin1', 0, read), isWhole: read < length };
  } finally {
    closeSync(file);
  }
}

/** Gives nothing for a file without front matter. Only a post may have a byte order mark before it. */
export function readFrontMatter(path: string, isPost: boolean): Values | undefined {
  for (const length of [FIRST_READ, MAX_FRONT_MATTER_BYTES]) {
    const { text, isWhole } = readHead(path, length);
    const opening = /^(\xef\xbb\xbf)?---[ \t\r]*(?=\n)/.exec(text);
    if (!opening) return undefined;
    if (opening[1] && !isPost) throw new Error('it begins with a byte order mark, so Jekyll makes no page of it');
    const rest = text.slice(opening[0].length) + (isWhole ? '\n' : '');
    const end = rest.search(/\n(?:---|\.\.\.)[ \t\r]*\n/);
    if (end >= 0) return parseValues(textOf(Buffer.from(rest.slice(0, end + 1), 'latin1')));
    if (isWhole) return {};
  }
  throw new Error('its front matter does not end within 1 MB');
}
