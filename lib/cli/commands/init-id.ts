import { parse } from 'tldts';
import { hasLocalStore, openLocalStore } from '../../app/local-backend.ts';
import { otherAddress } from '../../app/wiki-addresses.ts';
import { loadConfig } from '../../config/file.ts';
import { parseConfig } from '../../config/schema.ts';
import { digest } from '../../core/text.ts';
import { isSameWiki, isWikimedia } from '../../wiki/address.ts';

const MAX_LENGTH = 40;
const MARK_LENGTH = 6;

const marked = (id: string, api: string): string =>
  `${id.slice(0, MAX_LENGTH - MARK_LENGTH - 1)}-${digest(api).slice(0, MARK_LENGTH)}`;

/** Such as `en-wikipedia` or `starwars-fandom-de`. Wikis on one host differ in their port or their folder. */
export function idOf(api: string, { namesFolder = true } = {}): string {
  const { hostname, port, pathname } = new URL(api);
  const { subdomain, domainWithoutSuffix } = parse(hostname);
  const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const host = wordsIn(`${subdomain ?? ''}.${domainWithoutSuffix ?? ''}`).filter((word) => !/^(www|m)$/.test(word));
  const folder = namesFolder ? pathname.slice(0, pathname.lastIndexOf('/')) : '';
  const id = [host.join('-') || 'wiki', ...wordsIn(`${port}${folder}`)].join('-');
  const losesNothing = id.length <= MAX_LENGTH && /^(?:\/[a-z][a-z\d]*)*$/.test(folder);
  return losesNothing ? id : marked(id, api);
}

function idInFile(file: string, api: string): string | undefined {
  try {
    return loadConfig(file).wikis.find(({ url }) => isSameWiki(url, api))?.id;
  } catch {
    // The file is missing, or is being replaced because it is broken.
    return undefined;
  }
}

/** Every new config shares the default store. */
async function isTaken(id: string, url: string): Promise<boolean> {
  const { dataDir } = parseConfig({});
  if (!hasLocalStore(dataDir)) return false;
  const store = await openLocalStore(dataDir);
  return Boolean(await otherAddress(store.table, id, { url }).finally(store.close));
}

/** A wiki keeps the id that it has in the file being replaced, and with that its stored work. */
export async function chooseId(api: string, file: string, apiAtRoot: () => Promise<string>): Promise<string> {
  const kept = idInFile(file, api);
  if (kept) return kept;
  // Most wikis live in /w, which is worth naming only if the host has another at its root.
  const isUsual =
    new URL(api).pathname === '/w/api.php' && (isWikimedia(api) || (await apiAtRoot().catch(() => api)) === api);
  const id = idOf(api, { namesFolder: !isUsual });
  return (await isTaken(id, api)) ? marked(id, api) : id;
}
