import { z } from 'zod';
import { baseLanguage } from '../../messages/catalog.ts';
import { messagesFor, type Wording } from '../../messages/messages.ts';
import { ISO } from '../../wikitext/profiles/plain.ts';
import {
  baseOf,
  PROFILES,
  type Profile,
  type ProfileSetting,
  profileOfLanguage,
  withOverrides,
} from '../../wikitext/profiles/profile.ts';
import type { RenderQuery } from '../client/rendering.ts';
import { shaped } from '../client/replies.ts';
import { fallbackCodes, TEMPLATE_NAMESPACE } from '../client/site.ts';
import { type Lessons, unique } from './lessons.ts';
import { learnLinkTemplates, wrapsLinks } from './link-templates.ts';
import { withAllRedirects } from './redirects.ts';
import { studyWiki } from './study.ts';

const { en, de, fr, es, plain } = PROFILES;
/** These were written from the wikis' own manuals. The others are confirmed against the wiki, as `auto` is. */
const TRUSTED = [en, de, fr, es, plain];

const siteReply = z.object({
  query: z.object({
    general: z.object({
      lang: z.string().default('en'),
      fallback: fallbackCodes,
      servername: z.string().default(''),
      server: z.string().optional(),
      articlepath: z.string().default('/$1'),
      scriptpath: z.string().default(''),
    }),
    namespaces: z.record(z.string(), z.object({ name: z.string().optional() })).default({}),
    namespacealiases: z.array(z.object({ id: z.number(), alias: z.string() })).default([]),
  }),
});

export interface Learned {
  profile: Profile;
  /** The shipped profile that it started from. */
  shipped: Profile | undefined;
  /** Absent if that one was taken at its word. */
  lessons?: Lessons;
}

/**
 * A wiki's profile. A trusted one is taken at its word for what it writes, and learns only other names to read.
 * Otherwise only the templates and parameters that the wiki proves to have are written. Without `triesOut` nothing is
 * rendered, and the profile is good only for reading.
 */
export async function learnProfile(
  config: Wording & { profile: ProfileSetting },
  query: RenderQuery,
  { triesOut = true } = {},
): Promise<Learned> {
  const siteinfo = await query({ action: 'query', meta: 'siteinfo', siprop: 'general|namespaces|namespacealiases' });
  const { general, namespaces: all, namespacealiases } = shaped(siteReply, siteinfo).query;
  const aliases = namespacealiases.filter(({ id }) => id === TEMPLATE_NAMESPACE).map(({ alias }) => alias);
  const namespaces = unique([all[TEMPLATE_NAMESPACE]?.name ?? 'Template', ...aliases, 'Template']);
  const messages = messagesFor({ language: general.lang, fallbacks: general.fallback }, config);
  const language = baseLanguage(general.lang);
  const base = baseOf(config.profile);
  const shipped = base === 'auto' ? profileOfLanguage(language) : PROFILES[base];
  const isTrusted =
    TRUSTED.some((each) => each === shipped) && (base !== 'auto' || general.servername === `${language}.wikipedia.org`);
  const { profile: found, lessons } =
    shipped && isTrusted
      ? { profile: shipped, lessons: undefined }
      : await studyWiki(query, { language, namespaces, own: shipped }, triesOut);

  const paths = [general.articlepath.replace(/[?$].*/, ''), `${general.scriptpath}/`];
  const learned: Profile = {
    ...found,
    ...((lessons || shipped === en || shipped === plain || config.messages) && {
      archivedLabel: messages.text('label-archived'),
    }),
    ...(shipped === plain && language !== 'en' && { dateFormats: [ISO] }),
    // What these make of an address differs from copy to copy, so they are tried on the large Wikipedias too.
    ...((base === 'auto' || lessons) && {
      linkTemplates: await learnLinkTemplates(query, unique([shipped ?? en, en, de, fr, es]), triesOut),
    }),
    ownAddresses: general.server ? unique(paths.map((path) => general.server + path)) : [],
  };
  const profile = await withAllRedirects(query, withOverrides(learned, config.profile));
  const usurpedLink = (await wrapsLinks(query, profile.usurpedLink, triesOut)) ? profile.usurpedLink : '';
  return {
    profile: { ...profile, usurpedLink, namespaces: unique([...namespaces, ...profile.namespaces]) },
    shipped,
    lessons,
  };
}
