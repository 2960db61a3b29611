import { stringify } from 'yaml';
import { wikiSecretName } from '../../config/secrets.ts';
import { oneLine } from '../../core/text.ts';
import type { SiteInfo } from '../../wiki/client/site.ts';

/** What `init` has learned. A private wiki gives only its address. */
export interface WikiFacts {
  id: string;
  api: string;
  site?: SiteInfo;
  referencesAreRare?: boolean;
}

const EXAMPLE: WikiFacts = { id: 'example', api: 'https://wiki.example.org/w/api.php' };

const scalar = (text: string): string => stringify(text, { lineWidth: 0 }).trim();

function wikiLines({ id, api, site, referencesAreRare }: WikiFacts, media: boolean): string {
  const others = site?.namespaces.filter((namespace) => namespace.isContent && namespace.id !== 0) ?? [];
  const alsoContent = oneLine(others.map((namespace) => `${namespace.id} (${namespace.name})`).join(', '));
  return `wikis:${site ? `\n  # ${oneLine(`${site.name} (language: ${site.language}, ${site.generator})`)}` : ''}
  - id: ${scalar(id)}
    url: ${scalar(api)}

    # preview only shows what would be done. archive also has links captured. edit also edits the wiki.
    mode: preview

    # For edit mode: the name of a bot password, from Special:BotPasswords. The password itself
    # never goes in this file. Set ${wikiSecretName(id, 'PASSWORD')} to it.
    # username: YourBot@citekeeper

    # A trial: editing stops after this many edits. Remove the line once the wiki has approved the bot.
    maxEdits: 50

    # auto learns the wiki's templates and date style. "citekeeper profile" shows what it has learned.
    profile: auto

    # Which links to look after: references, or all, which takes in other external links too.
    ${referencesAreRare ? '# Few articles here have references, so this is likely what you want:\n    # links: all' : '# links: references'}

    # 0 is articles.${alsoContent && ` This wiki also keeps content in ${alsoContent}.`}
    namespaces: [0]

    # Keep the tasks that the bot is approved for. There are also convert-bare, rescue-old,
    # update-moved and repair-archives.
    tasks: [archive-live, rescue-dead, tag-dead, metadata]

    # Also look after the citations that the wiki already has: go through every page this often, in the
    # background. "citekeeper audit" shows what there is to do.
    # sweepEvery: 180d

    wait: 48h      # how long a new link must stay before it is archived
    editGap: 10s   # between two edits
    pageGap: 6h    # between two edits of one page

    # Preserve the videos and audio that people link, on any page. It needs yt-dlp.
    # Preview mode only lists them; archive and edit mode download them.
    media: ${media}`;
}

/** The text of a new citekeeper.yaml. With no wiki, it holds an example that is commented out. */
export function configText(contact: string | undefined, wiki: WikiFacts | undefined, media: boolean): string {
  return `# Citekeeper's settings. Run "citekeeper doctor" after changing them.

# Wikis and archives ask bots for a way to reach their operator. It is sent with every request.
${contact ? `contact: ${scalar(contact)}` : '# contact: you@example.org'}

${wiki ? wikiLines(wiki, media) : wikiLines(EXAMPLE, media).replace(/^(?=.)/gm, '# ')}

# To make new snapshots, set CITEKEEPER_WAYBACK_KEYS to access:secret, from https://archive.org/account/s3.php.
# Without keys, only snapshots that already exist are used.

# The rest shows defaults. Remove the # before a line to change one.

# A link counts as dead after this many failed checks, this far apart, or once its host has been down this long.
# dead: { checks: 3, spacing: 3d, unreachableFor: 30d }

# network:
#   hostGap: 1s    # between two requests to one cited site
#   timeout: 20s
#   allow: []      # private ranges that cited links may point into, such as 10.0.0.0/8
`;
}
