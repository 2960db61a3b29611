import { isOneOf, normalName } from '../../wikitext/parse/templates.ts';
import type { LinkNote, Profile } from '../../wikitext/profiles/profile.ts';
import type { RenderQuery } from '../client/rendering.ts';
import { GUARDS, MARKERS } from './guards.ts';
import { unique } from './lessons.ts';
import { findRedirects, findTemplates, type WikiTemplate } from './templates.ts';

/** Under every profile, the wiki's redirects to a template count as that template. */

type Found = Map<string, WikiTemplate>;

function namesIn(profile: Profile): string[] {
  const { citations, linkTemplates, archiveLink, deadTag } = profile;
  const parts = [...Object.values(citations), ...Object.values(linkTemplates), archiveLink, deadTag];
  const lists = parts.map(({ templates }) => templates);
  return [...lists, ...MARKERS.map((marker) => profile[marker])].flat();
}

function aliasesOf(names: string[], found: Found): string[] {
  const templates = names.flatMap((name) => found.get(normalName(name)) ?? []);
  return unique([...names, ...templates.flatMap(({ name, redirects }) => [name, ...redirects])]);
}

/** A short name need not be the note's: on some wikis {{Dead}} is about a character. */
function sureNames({ templates }: LinkNote): string[] {
  return templates.filter((name, at) => at === 0 || name.length > 'Dead'.length);
}

/** Reads every name that leads to one of the profile's templates, and writes what it wrote before. */
function withRedirects(profile: Profile, found: Found): Profile {
  const widened = <Part extends { templates: string[] }>(part: Part): Part => ({
    ...part,
    templates: aliasesOf(part.templates, found),
  });
  const styles = Object.entries(profile.citations).map(([key, style]) => [
    key,
    { ...widened(style), describes: aliasesOf(style.describes, found) },
  ]);
  const note = (part: LinkNote): LinkNote => ({
    ...part,
    templates: unique([...aliasesOf(sureNames(part), found), ...part.templates]),
  });
  return {
    ...profile,
    ...Object.fromEntries(MARKERS.map((marker) => [marker, aliasesOf(profile[marker], found)])),
    citations: Object.fromEntries(styles),
    linkTemplates: Object.fromEntries(Object.entries(profile.linkTemplates).map(([key, link]) => [key, widened(link)])),
    archiveLink: note(profile.archiveLink),
    deadTag: note(profile.deadTag),
  };
}

/** The parser follows a redirect to a redirect, and no further. */
const REDIRECT_HOPS = 2;

export async function withAllRedirects(query: RenderQuery, given: Profile): Promise<Profile> {
  const profile = withRedirects(given, await findTemplates(query, namesIn(given)));
  const asked = new Set<string>();
  for (let hop = 0; hop < REDIRECT_HOPS; hop++) {
    const tags = sureNames(profile.deadTag);
    const names = [...GUARDS.flatMap((guard) => profile[guard]), ...tags].filter((name) => !asked.has(name));
    for (const name of names) asked.add(name);
    const further = [...(await findRedirects(query, names))];
    const redirectsTo = (list: string[]): string[] =>
      further.flatMap(([target, redirects]) => (isOneOf(target, list) ? redirects : []));
    for (const guard of GUARDS) profile[guard] = unique([...profile[guard], ...redirectsTo(profile[guard])]);
    profile.deadTag.templates = unique([...profile.deadTag.templates, ...redirectsTo(tags)]);
  }
  return profile;
}
