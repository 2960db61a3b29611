import { z } from 'zod';
import { messageOf } from '../core/errors.ts';
import type { Finding } from '../jobs/feature.ts';
import { shutoffReason, shutoffTitle } from './client/editing.ts';
import { renderOutage } from './client/rendering.ts';
import { quoted, shaped } from './client/replies.ts';
import { readRevisions, WITH_TEXT } from './client/revisions.ts';
import { PRIVATE_WIKI, type Wiki } from './wiki.ts';

type Verdict = [level: Finding['level'], message: string];

const rightsReply = z.object({
  query: z.object({
    userinfo: z.object({
      rights: z.array(z.string()),
      blockid: z.int().optional(),
      blockreason: z.string().default(''),
      blockpartial: z.boolean().optional(),
    }),
  }),
});

async function reach(wiki: Wiki): Promise<Verdict[]> {
  await wiki.api.startAfresh();
  return [['ok', `MediaWiki answers at ${await wiki.api.address()}`]];
}

async function login(wiki: Wiki): Promise<Verdict[]> {
  if (await wiki.api.login()) return [['ok', `Logged in as ${wiki.botName}`]];
  return [['ok', `No account is needed in ${wiki.config.mode} mode`]];
}

async function clocks({ api: { transport } }: Wiki): Promise<Verdict[]> {
  return transport.clockWarning ? [['failure', transport.clockWarning]] : [];
}

async function namespaces(wiki: Wiki): Promise<Verdict[]> {
  const known = (await wiki.site()).namespaces.map(({ id }) => id);
  const unknown = wiki.config.namespaces.filter((id) => !known.includes(id));
  if (unknown.length === 0) return [];
  return [
    ['failure', `The wiki has no namespace ${unknown.join(' or ')}. Choose "namespaces" from ${known.join(', ')}.`],
  ];
}

async function rights(wiki: Wiki): Promise<Verdict[]> {
  const { botName, config } = wiki;
  const reply = await wiki.api.read({ meta: 'userinfo', uiprop: 'rights|blockinfo' });
  const { rights, blockid, blockreason, blockpartial } = shaped(rightsReply, reply).query.userinfo;
  const hasCaptchas = (await wiki.site()).extensions.includes('ConfirmEdit');
  const grant = (name: string): string => `Give its bot password the grant "${name}" at Special:BotPasswords.`;
  const needs: [right: string, isNeeded: boolean, ...Verdict][] = [
    ['edit', true, 'failure', `may not edit. ${grant('Edit existing pages')}`],
    [
      'bot',
      true,
      'warning',
      `has no bot flag, so its edits fill recent changes. Ask for the bot group. ${grant('High-volume (bot) access')}`,
    ],
    ['skipcaptcha', hasCaptchas, 'warning', 'may be asked for captchas, which pause editing. Ask for the bot group.'],
    [
      'createpage',
      Boolean(config.logs || config.requests),
      'warning',
      `cannot create its own pages. ${grant('Create, edit, and move pages')}`,
    ],
  ];
  const verdicts = needs
    .filter(([right, isNeeded]) => isNeeded && !rights.includes(right))
    .map(([, , level, message]): Verdict => [level, `${botName} ${message}`]);
  if (blockid !== undefined) {
    const message = `${botName} is blocked: ${quoted(blockreason)}. Take it up with the wiki's administrators.`;
    verdicts.unshift([blockpartial ? 'warning' : 'failure', message]);
  }
  return verdicts.length > 0 ? verdicts : [['ok', `${botName} may edit, and has the bot flag`]];
}

async function privacy(wiki: Wiki): Promise<Verdict[]> {
  return (await wiki.sharesLinks()) ? [] : [['warning', PRIVATE_WIKI]];
}

async function profile(wiki: Wiki): Promise<Verdict[]> {
  const outage = await renderOutage(wiki.api, wiki.id);
  if (outage) return [['failure', outage.message]];
  wiki.requireTried(await wiki.profile());
  return [['ok', 'The profile is ready']];
}

async function shutoff(wiki: Wiki): Promise<Verdict[]> {
  const reason = await shutoffReason(wiki);
  return [reason ? ['warning', reason] : ['ok', `Anyone can stop the bot by writing on ${shutoffTitle(wiki)}`]];
}

/** What `doctor` says of a wiki. Each check needs the ones before it, so the first error ends the list. */
export async function probeWiki(wiki: Wiki): Promise<Finding[]> {
  const verdicts: Verdict[] = [];
  try {
    const checks = [
      reach,
      clocks,
      login,
      namespaces,
      privacy,
      profile,
      ...(wiki.config.mode === 'edit' ? [rights, shutoff] : []),
    ];
    for (const check of checks) verdicts.push(...(await check(wiki)));
  } catch (error) {
    verdicts.push(['failure', messageOf(error)]);
  }
  return verdicts.map(([level, message]) => ({ subject: `wiki ${wiki.id}`, level, message }));
}

const SAMPLE = 20;
const RARE_SHARE = 1 / 4;

const randomReply = z.object({ query: z.object({ random: z.array(z.object({ id: z.int() })) }) });

/** Whether few of some random articles have a footnote. A wiki with no articles yet goes by whether it could. */
export async function referencesAreRare(wiki: Wiki): Promise<boolean> {
  const { read } = wiki.api;
  const { random } = shaped(randomReply, await read({ list: 'random', rnnamespace: 0, rnlimit: SAMPLE })).query;
  if (random.length === 0) return !(await wiki.site()).extensions.includes('Cite');
  const articles = await readRevisions(read, { pageids: random.map(({ id }) => id), ...WITH_TEXT });
  return articles.filter(({ text = '' }) => /<ref[\s>]/i.test(text)).length < articles.length * RARE_SHARE;
}
