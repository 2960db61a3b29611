const WIKIMEDIA =
  /(^|\.)(wiki(pedia|books|data|functions|media|news|quote|source|versity|voyage)|wiktionary|mediawiki)\.org$/;
const FANDOM = /\.(fandom\.com|wikia\.(com|org))$/;
const SCRIPT = /^(.*?)\/(?:api|index|rest|load)\.php(?:\/|$)/;
const USUAL_FOLDERS = ['/w', '', '/wiki', '/mediawiki'];
/** Deeper folders are parts of a page's title. */
const MAX_DEPTH = 2;

export function isWikimedia(address: string): boolean {
  return WIKIMEDIA.test(new URL(address).hostname);
}

/** Where api.php may be: one group for each folder that could be the wiki's own, the deepest first. */
function candidateGroups(address: string): string[][] {
  const { origin, hostname, pathname } = new URL(address);
  if (WIKIMEDIA.test(hostname)) return [[`https://${hostname.replace(/(^|\.)m\./, '$1')}/w/api.php`]];
  const scriptFolder = SCRIPT.exec(pathname)?.[1];
  if (scriptFolder !== undefined) return [[`${origin}${scriptFolder}/api.php`]];
  if (FANDOM.test(hostname)) {
    return [[`${origin}${/^\/[a-z]{2,3}(-[a-z]+)*(?=\/|$)/.exec(pathname)?.[0] ?? ''}/api.php`]];
  }

  const [beforeTitle = ''] = pathname.split(/\/wiki(?:\/|$)/);
  const parts = beforeTitle.split('/').filter(Boolean).slice(0, MAX_DEPTH);
  // On a farm, each folder is a wiki, so the deepest one is asked first.
  const roots = [...parts.map((_, at) => `/${parts.slice(0, at + 1).join('/')}`).reverse(), ''];
  return roots.map((root) => USUAL_FOLDERS.map((folder) => `${origin}${root}${folder}/api.php`));
}

/** Where api.php may be, likeliest first, given any address of a wiki. Pages are no help: some hosts challenge bots there. */
export function apiCandidates(address: string): string[] {
  return [...new Set(candidateGroups(address).flat())];
}

function placesOf(address: string): string[] {
  return (candidateGroups(address)[0] ?? []).map((candidate) => {
    const { hostname, port, pathname } = new URL(candidate);
    const host = hostname.replace(/^(?:www|m)\.|\.$/g, '').replace(/^localhost$/, '127.0.0.1');
    return `${host}:${port}${pathname.replace(/\/+/g, '/')}`;
  });
}

/** Whether two addresses are spellings of one wiki's, as far as can be told without asking it. */
export function isSameWiki(one: string, other: string): boolean {
  const places = placesOf(one);
  return placesOf(other).some((place) => places.includes(place));
}
