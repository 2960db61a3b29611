import { tmpdir } from 'node:os';
import ipaddr from 'ipaddr.js';
import type { Config } from '../config/schema.ts';
import { isWebSource } from '../config/sites.ts';

/** Where our own words and programs' errors are kept. Addresses, titles and wikitext are left as they are. */
const PROSE = new Set(['reason', 'evidence', 'note', 'message', 'report', 'text', 'error', 'warning', 'ending']);

/** Only these first folders make a path a file's: a reason can also quote the path of a web page. */
const ROOTS = 'home|Users|root|tmp|var|usr|opt|srv|mnt|media|etc|private|data|app|nix|snap|run|Volumes';
const PATH = String.raw`(?<![^\s"'\x60(\[=])(?:/(?:${ROOTS})/|[A-Za-z]:\\|~/|s3://|file://)`;
const REST_OF_PATH = String.raw`(?:[^\s"'\x60)\]]*[^\s"'\x60)\].,:;])?`;
const IP_ADDRESS = /(?<![\w.])(?:\d{1,3}(?:\.\d{1,3}){3}|(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4})(?!\w|\.\d)/gi;

const literal = (text: string): string => text.replace(/[^\w/]/g, (sign) => (sign < '\x80' ? `\\${sign}` : sign));

function hideIfPrivate(address: string): string {
  if (ipaddr.isValid(address)) return ipaddr.process(address).range() === 'unicast' ? address : '[address]';
  // Node's errors put the port straight after an IPv6 address.
  const [, host = ''] = /^(.+):\d+$/.exec(address) ?? [];
  return host && ipaddr.IPv6.isValid(host) ? hideIfPrivate(host) : address;
}

/** A site's source, less the operator's folders and any token in its address. */
export function publicSource(source: string): string {
  const url = isWebSource(source) ? URL.parse(source) : null;
  return url ? url.origin + url.pathname : (source.split(/[\\/]/).findLast(Boolean) ?? '');
}

export type Redactor = <Data>(record: Data) => Data;

/** Copies records for strangers to read, without the paths and network addresses of the operator's machines. */
export function redactorFor({ dataDir, sites, network }: Config): Redactor {
  const sources = sites.map(({ source }) => source);
  const folders = [
    dataDir,
    ...sources.filter((source) => !isWebSource(source)),
    process.cwd(),
    process.env.HOME ?? '',
    tmpdir(),
  ]
    .filter((folder) => /^(\/|[a-z]:\\)./i.test(folder))
    .sort((a, b) => b.length - a.length)
    .map((folder) => `(?<![\\w/])${literal(folder)}(?!\\w)`);
  const paths = new RegExp(`(?:${[...folders, PATH].join('|')})${REST_OF_PATH}`, 'g');
  const names = sources.filter(isWebSource).map((source): [string, string] => [source, publicSource(source)]);
  if (network.proxy) names.push([new URL(network.proxy).hostname, '[proxy]']);

  const hide = (text: string): string =>
    names
      .reduce((rest, [name, shown]) => rest.replaceAll(name, () => shown), text)
      .replace(paths, '[path]')
      .replace(IP_ADDRESS, hideIfPrivate);

  const copy = (value: unknown, isProse: boolean, isSite: boolean): unknown => {
    if (typeof value === 'string') return isProse ? hide(value) : value;
    if (Array.isArray(value)) return value.map((each) => copy(each, isProse, isSite));
    if (typeof value !== 'object' || value === null) return value;
    // The `url` of a site's job, and of its events, is its source.
    const ofSite = isSite || ('kind' in value && value.kind === 'site');
    const kept = Object.entries(value).filter(([key]) => !(ofSite && key === 'url'));
    return Object.fromEntries(kept.map(([key, each]) => [key, copy(each, PROSE.has(key), ofSite)]));
  };
  return <Data>(record: Data): Data => copy(record, false, false) as Data;
}
