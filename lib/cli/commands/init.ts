import { existsSync, writeFileSync } from 'node:fs';
import { createContext } from '../../app/context.ts';
import { openScratchStore } from '../../app/local-backend.ts';
import { checkWikimediaContact } from '../../app/wikimedia-contact.ts';
import { DEFAULT_CONFIG_FILE } from '../../config/file.ts';
import { parseConfig } from '../../config/schema.ts';
import { environmentSecrets, wikiSecretName } from '../../config/secrets.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { systemClock } from '../../core/time.ts';
import { referencesAreRare } from '../../wiki/probes.ts';
import type { Run } from '../action.ts';
import { askForContact } from '../backend.ts';
import { printJson, say, terminalReporter } from '../output.ts';
import { configText, type WikiFacts } from './init-file.ts';
import { chooseId } from './init-id.ts';

function addressOf(typed: string): URL {
  const url = URL.parse(typed.includes('://') ? typed : `https://${typed.trim()}`);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new UsageError(`"${typed}" is not the address of a wiki. Give one such as https://en.wikipedia.org`);
}

async function askWiki(url: URL, contact: string | undefined, file: string): Promise<WikiFacts> {
  const wikis = [
    { id: 'new', url: url.href },
    { id: 'root', url: new URL('/api.php', url).href },
  ];
  const config = parseConfig({ contact, wikis });
  checkWikimediaContact(config);
  const store = openScratchStore();
  const context = createContext({
    ...store,
    config,
    secrets: environmentSecrets({}),
    reporter: terminalReporter(),
    clock: systemClock,
    random: Math.random,
  });
  const wiki = context.wikis.get('new');
  try {
    const api = await wiki.api.address();
    const id = await chooseId(api, file, () => context.wikis.get('root').api.address());
    try {
      return { id, api, site: await wiki.site(), referencesAreRare: await referencesAreRare(wiki) };
    } catch (error) {
      say(`Warning: ${messageOf(error)}`);
      return { id, api };
    }
  } finally {
    await context.http.close();
    store.close();
  }
}

function nextSteps(file: string, contact: string | undefined, wiki: WikiFacts | undefined): string[] {
  const command = (words: string): string =>
    `"citekeeper ${words}${file === DEFAULT_CONFIG_FILE ? '' : ` --config ${file}`}"`;
  return [
    !contact && 'No contact was given, so that line is commented out. Put your e-mail address there.',
    !wiki && `Fill in the example under "wikis", or run ${command('init WIKI_URL --force')}.`,
    wiki?.referencesAreRare &&
      'Few articles here have references. To look after other external links too, set "links: all".',
    `Run ${command('doctor')} to test the set-up, and ${command('watch')} to see what the bot would do.`,
    wiki &&
      `To let it edit, make a bot password at Special:BotPasswords, set "username" and "mode: edit", and put the password in ${wikiSecretName(wiki.id, 'PASSWORD')}.`,
  ].filter((step) => typeof step === 'string');
}

export const init: Run<{ media?: boolean; force?: boolean }> = async ([typed], options) => {
  const { config: file = DEFAULT_CONFIG_FILE, media = false, force } = options;
  if (existsSync(file) && !force) throw new UsageError(`${file} already exists. Edit it, or replace it with --force.`);
  const url = typed === undefined ? undefined : addressOf(typed);
  const given = options.contact || process.env.CITEKEEPER_CONTACT;
  const contact = given
    ? parseConfig({ contact: given }, '--contact or CITEKEEPER_CONTACT').contact
    : await askForContact();
  const wiki = url && (await askWiki(url, contact, file));
  try {
    writeFileSync(file, configText(contact, wiki, media), { flag: force ? 'w' : 'wx' });
  } catch (error) {
    throw new UsageError(`${file} cannot be written: ${messageOf(error)}`);
  }
  if (options.json) printJson({ file, id: wiki?.id, api: wiki?.api, name: wiki?.site?.name });
  say(`Wrote ${file}${wiki ? ` for ${wiki.site?.name ?? wiki.api}, in preview mode` : ''}. Next:`);
  for (const [at, step] of nextSteps(file, contact, wiki).entries()) say(`  ${at + 1}. ${step}`);
  return 0;
};
