import { de } from './de.ts';
import { en } from './en.ts';
import { es } from './es.ts';
import { fr } from './fr.ts';
import { BLANK_STYLE, plain } from './plain.ts';
import type { CitationStyle, LinkNote, Profile } from './profile-types.ts';

export type { CitationStyle, LinkNote, Profile };

export const PROFILES: Record<'en' | 'de' | 'fr' | 'es' | 'plain', Profile> = { en, de, fr, es, plain };

export type ProfileName = keyof typeof PROFILES;

export interface ProfileOverrides extends Partial<Omit<Profile, 'name' | 'citations' | 'archiveLink' | 'deadTag'>> {
  base: ProfileName | 'auto';
  citations?: Record<string, Partial<CitationStyle>>;
  archiveLink?: Partial<LinkNote>;
  deadTag?: Partial<LinkNote>;
}

/** A wiki's `profile` in the config. */
export type ProfileSetting = ProfileName | 'auto' | ProfileOverrides;

export function baseOf(setting: ProfileSetting): ProfileName | 'auto' {
  return typeof setting === 'string' ? setting : setting.base;
}

/** Lays the operator's overrides, if any, over a profile. A list replaces the base's list. */
export function withOverrides(profile: Profile, setting: ProfileSetting): Profile {
  if (typeof setting === 'string') return profile;
  const { base: _, citations = {}, archiveLink, deadTag, ...rest } = setting;
  const styles = Object.entries(citations).map(([key, style]) => [
    key,
    { ...BLANK_STYLE, ...profile.citations[key], ...style },
  ]);
  return {
    ...profile,
    ...rest,
    // The operator's styles come first, and so win a template that two styles name.
    citations: { ...Object.fromEntries(styles), ...profile.citations, ...Object.fromEntries(styles) },
    archiveLink: { ...profile.archiveLink, ...archiveLink },
    deadTag: { ...profile.deadTag, ...deadTag },
  };
}

/** With no wiki to ask, `auto` is `plain`, which writes nothing that a wiki could lack. */
export function resolveProfile(setting: ProfileSetting): Profile {
  const base = baseOf(setting);
  return withOverrides(PROFILES[base === 'auto' ? 'plain' : base], setting);
}

/** Templates and headings that give a language away, a group for each of `GUESSES`. */
const SIGNS =
  /(?:\{\{|==) *(?:(cite |reflist|references *=)|(internetquelle|literatur\b|webarchiv\b|toter link|einzelnachweise)|(lien (?:web|brisé|archive)|ouvrage|références|notes et références)|(cita (?:noticia|publicación)|enlace roto|listaref|referencias|cita (?:web|libro)[^{}]{0,400}(?:título|fechaacceso)))/gi;
const GUESSES = [en, de, fr, es];

/** For a file with no wiki. English when in doubt. */
export function guessProfile(text: string): Profile {
  const votes = GUESSES.map(() => 0);
  for (const match of text.matchAll(SIGNS)) {
    const guess = match.findLastIndex(Boolean) - 1;
    // Other wikis use the English templates too, while the reverse is rare.
    votes[guess] = (votes[guess] ?? 0) + (guess === 0 ? 1 : 2);
  }
  return GUESSES[votes.indexOf(Math.max(...votes))] ?? en;
}
