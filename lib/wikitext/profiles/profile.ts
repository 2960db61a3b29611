import { isDeepStrictEqual } from 'node:util';
import { baseLanguage } from '../../messages/catalog.ts';
import { ar } from './ar.ts';
import { de } from './de.ts';
import { en } from './en.ts';
import { es } from './es.ts';
import { fr } from './fr.ts';
import { it } from './it.ts';
import { ja } from './ja.ts';
import type { ProfileName } from './names.ts';
import { nl } from './nl.ts';
import { pl } from './pl.ts';
import { BLANK_LINK, BLANK_STYLE, plain } from './plain.ts';
import type { Calendar, CitationStyle, LinkNote, LinkTemplate, Profile, StatusWords } from './profile-types.ts';
import { pt } from './pt.ts';
import { ru } from './ru.ts';
import { sv } from './sv.ts';
import { uk } from './uk.ts';
import { zh } from './zh.ts';

export type { Calendar, CitationStyle, LinkNote, LinkTemplate, Profile, ProfileName, StatusWords };

export const PROFILES: Record<ProfileName, Profile> = { en, de, fr, es, ar, it, ja, nl, pl, pt, ru, sv, uk, zh, plain };

export function profileOfLanguage(code: string): Profile | undefined {
  return Object.values(PROFILES).find(({ name }) => name === baseLanguage(code));
}

export interface ProfileOverrides
  extends Partial<Omit<Profile, 'name' | 'citations' | 'linkTemplates' | 'archiveLink' | 'deadTag'>> {
  base: ProfileName | 'auto';
  citations?: Record<string, Partial<CitationStyle>>;
  linkTemplates?: Record<string, Partial<LinkTemplate>>;
  archiveLink?: Partial<LinkNote>;
  deadTag?: Partial<LinkNote>;
}

/** A wiki's `profile` in the config. */
export type ProfileSetting = ProfileName | 'auto' | ProfileOverrides;

export function baseOf(setting: ProfileSetting): ProfileName | 'auto' {
  return typeof setting === 'string' ? setting : setting.base;
}

/** The operator's entries come first, and so win a template that two entries name. */
function overlaid<Entry>(
  base: Record<string, Entry>,
  given: Record<string, Partial<Entry>> | undefined,
  blank: Entry,
): Record<string, Entry> {
  const own = Object.fromEntries(
    Object.entries(given ?? {}).map(([key, entry]) => [key, { ...blank, ...base[key], ...entry }]),
  );
  return { ...own, ...base, ...own };
}

/** Lays the operator's overrides, if any, over a profile. A list replaces the base's list. */
export function withOverrides(profile: Profile, setting: ProfileSetting): Profile {
  if (typeof setting === 'string') return profile;
  const { base: _, citations, linkTemplates, archiveLink, deadTag, ...rest } = setting;
  return {
    ...profile,
    ...rest,
    unfit: [...(rest.unfit ?? profile.unfit), ...(rest.usurpedLink ? [rest.usurpedLink] : [])],
    citations: overlaid(profile.citations, citations, BLANK_STYLE),
    linkTemplates: overlaid(profile.linkTemplates, linkTemplates, BLANK_LINK),
    archiveLink: { ...profile.archiveLink, ...archiveLink },
    deadTag: { ...profile.deadTag, ...deadTag },
  };
}

/** With no wiki to ask, `auto` is `plain`, which writes nothing that a wiki could lack. */
export function resolveProfile(setting: ProfileSetting): Profile {
  const base = baseOf(setting);
  return withOverrides(PROFILES[base === 'auto' ? 'plain' : base], setting);
}

function differences<Entry extends object>(entry: Entry, base: Entry): Partial<Entry> {
  const keys = Object.keys(entry) as (keyof Entry)[];
  const own = keys.filter((key) => !isDeepStrictEqual(entry[key], base[key]));
  return Object.fromEntries(own.map((key) => [key, entry[key]])) as Partial<Entry>;
}

/** The overrides that make `plain` into this profile, on a wiki of any language. */
export function asOverrides(profile: Profile): ProfileOverrides {
  const { name: _, ownAddresses: __, ...own } = differences(profile, plain);
  const { archivedLabel, dateFormats, citations, linkTemplates } = profile;
  const unread = Object.keys(plain.linkTemplates).map((key) => [key, { templates: [] }]);
  return {
    base: 'plain',
    ...own,
    archivedLabel,
    dateFormats,
    citations: Object.fromEntries(
      Object.entries(citations).map(([key, style]) => [key, differences(style, BLANK_STYLE)]),
    ),
    linkTemplates: { ...Object.fromEntries(unread), ...linkTemplates },
  };
}
