import type { Profile } from '../profiles/profile.ts';
import { readMarkup } from './markup.ts';
import { isOneOf, normalName, type Param, paramsOf, templateName, writtenName } from './templates.ts';

export interface PageNotices {
  deletion: boolean;
  inUse: boolean;
  /** `{{bots}}` or `{{nobots}}` keeps this bot out. */
  excluded: boolean;
}

/** The account's name, without the `@app` of a bot password. */
export function accountName(bot: string): string {
  return bot.replace(/@.*/, '');
}

function keepsOut({ name, value }: Param, bot: string): boolean {
  const listed = value.split(',').map(normalName);
  const named = listed.some((each) => ['all', 'citekeeper', normalName(accountName(bot))].includes(each));
  const rule = name.toLowerCase();
  return rule === 'allow' ? !named : rule === 'deny' ? named : rule === 'optout' && listed.includes('all');
}

function excludes(name: string, rules: () => Param[], { bots, noBots }: Profile, bot: string): boolean {
  const takesRules = name === 'bots' || isOneOf(name, bots);
  const admitsNone = name !== 'bots' && isOneOf(name, noBots);
  if (name === 'nobots' || !takesRules) return name === 'nobots' || admitsNone;
  // Where Nobots is a redirect to Bots, so are its other names, and only their lack of rules tells them apart.
  return rules().some((rule) => keepsOut(rule, bot)) || (admitsNone && rules().length === 0);
}

export function pageNotices(text: string, profile: Profile, bot: string): PageNotices {
  const markup = readMarkup(text);
  const marks = { deletion: false, inUse: false, excluded: false };
  for (const node of markup.nodes) {
    if (node.kind !== 'template') continue;
    const name = templateName(writtenName(markup, node), profile.namespaces);
    marks.deletion ||= isOneOf(name, profile.deletion);
    marks.inUse ||= isOneOf(name, profile.inUse);
    marks.excluded ||= excludes(name, () => paramsOf(markup, node), profile, bot);
  }
  return marks;
}
