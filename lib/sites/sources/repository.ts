import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { messageOf, UsageError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { readSmallFile } from '../jekyll/files.ts';
import { type JekyllPage, jekyllPages } from '../jekyll/pages.ts';
import { type JekyllSettings, readJekyllSettings } from '../jekyll/settings.ts';
import type { SourceChoice } from '../list-pages.ts';
import type { Listing } from '../listing.ts';
import { type ManifestEntry, parseManifest, within, withoutAddress } from './manifest.ts';

const MANIFESTS = ['pages.json', '_data/pages.json', 'assets/data/pages.json', '_site/pages.json'];

interface Manifest {
  name: string;
  entries: ManifestEntry[];
}

/** The manifest's pages, and then those that only front matter knows. Gives the path at which the site lives. */
export function readRepository({ source, url, all }: SourceChoice, listing: Listing, now: number): string {
  const settings = readJekyllSettings(source);
  const manifest = findManifest(source, listing);
  const base = baseOf(source, settings, url, manifest);
  const pages = jekyllPages(settings, now, (text) => listing.note(text));
  const published = pages.filter((page) => page.published);
  const listed = manifest ? addManifest(manifest, pages, base, listing) : new Map<string, string>();
  const byDate = !all && published.some((page) => page.created);
  let passedOver = 0;
  for (const { path, file, created, lastmod } of published) {
    const known = listed.get(placeOf(base + path));
    if (known || created || !byDate) listing.add(known ?? base + path, file, lastmod);
    else passedOver++;
  }
  if (passedOver > 0)
    listing.note(`Passed over ${plural(passedOver, 'page')} without "created:". --all takes them too.`);
  const hidden = pages.length - published.length;
  if (hidden > 0) listing.note(`Left out ${plural(hidden, 'page')} as unpublished or dated in the future.`);
  return new URL(base).pathname;
}

/** Manifests spell a page's address with another host, scheme or ending than Jekyll does. */
function placeOf(address: string): string {
  return percentDecoded(URL.parse(address)?.pathname ?? address).replace(/(?:\/index)?\.html$|\/$/, '');
}

function findManifest(folder: string, listing: Listing): Manifest | undefined {
  for (const name of MANIFESTS.filter((each) => existsSync(join(folder, each)))) {
    try {
      const text = readSmallFile(join(folder, name));
      // With front matter, it is the template from which Jekyll makes the manifest.
      if (text.startsWith('---')) continue;
      const entries = parseManifest(text);
      if (entries.some(({ address }) => address)) return { name, entries };
      listing.note(`${name} was passed over: it holds no address.`);
    } catch (error) {
      listing.note(`${name} was passed over: ${messageOf(error)}.`);
    }
  }
  return undefined;
}

/** Gives the address that was listed for each place. */
function addManifest(manifest: Manifest, pages: JekyllPage[], base: string, listing: Listing): Map<string, string> {
  const byPlace = new Map<string, JekyllPage>();
  const byTitle = new Map<string | undefined, JekyllPage[]>();
  for (const page of pages) {
    if (page.published || !byPlace.has(placeOf(base + page.path))) byPlace.set(placeOf(base + page.path), page);
    if (page.title && !byTitle.get(page.title)?.push(page)) byTitle.set(page.title, [page]);
  }
  const listed = new Map<string, string>();
  const add = (address: string, lastmod: number | undefined): void => {
    if (byPlace.get(placeOf(address))?.published === false) return;
    listed.set(placeOf(address), address);
    listing.add(address, manifest.name, lastmod);
  };
  for (const { address, lastmod } of manifest.entries) if (address) add(within(base, address), lastmod);
  let filled = 0;
  for (const [position, entry] of manifest.entries.entries()) {
    if (entry.address) continue;
    const page = byTitle.get(entry.title)?.find(({ path }) => !listed.has(placeOf(base + path)));
    if (page) {
      add(base + page.path, entry.lastmod);
      filled++;
    } else {
      listing.note(`${manifest.name}: ${withoutAddress(entry, position)}, and no further page has its title.`);
    }
  }
  const gaps = filled > 0 ? ` Front matter gave the address of ${filled} that had none.` : '';
  listing.note(`${manifest.name} has ${plural(manifest.entries.length, 'entry', 'entries')}.${gaps}`);
  return listed;
}

function customDomain(file: string): string {
  try {
    return existsSync(file) ? readSmallFile(file).trim() : '';
  } catch (error) {
    throw new UsageError(`${file} cannot be read: ${messageOf(error)}.`);
  }
}

/** `url` and `baseurl` together, without a final slash. A given address that has a path stands for both. */
function baseOf(folder: string, { url, baseurl }: JekyllSettings, given?: string, manifest?: Manifest): string {
  if (given && new URL(given).pathname !== '/') return given.replace(/\/+$/, '');
  const listed = manifest?.entries.find(({ address }) => /^https?:\/\//i.test(address ?? ''))?.address;
  const site = given || url || URL.parse(listed ?? '')?.origin || customDomain(join(folder, 'CNAME'));
  const full = /^https?:\/\//i.test(site) ? site : `https://${site.replace(/^\/\//, '')}`;
  if (!site || !URL.canParse(full)) {
    throw new UsageError(
      `${folder} has no _config.yml with a valid "url:". Give the site's address, as in --url https://example.org.`,
    );
  }
  return `${full.replace(/\/+$/, '')}/${baseurl.replace(/^\/+/, '')}`.replace(/\/+$/, '');
}
