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

const listedIn = ({ value }: Param): string[] => value.split(',').map(normalName);

/** By the account's name or the program's, as pywikibot reads a list. */
function namesUs(param: Param, bot: string): boolean {
  return listedIn(param).some((each) => ['all', 'citekeeper', normalName(accountName(bot))].includes(each));
}

function keepsOut(rule: Param, bot: string): boolean {
  const name = rule.name.toLowerCase();
  if (name === 'allow' || name === 'allowscript') return !namesUs(rule, bot);
  if (name === 'deny' || name === 'denyscript') return namesUs(rule, bot);
  return name === 'optout' && listedIn(rule).includes('all');
}

/** An account such as OtherBot, "Citation bot" or "ClueBot NG", and no phrase about bots. */
const BOT_ACCOUNT =
  /^(?!(?:no|any|all|every|the|this|your) |(?:ro|ро)?(?:bot|бот)$)[\p{L}\d][\p{L}\d.-]*(?: [\p{L}\d]*)?(?:bot|бот)(?: ?(?:\d+|[ivx]+|ng))?$|^awb$/u;

/** `{{nobots|ABot,BBot}}` is for those two alone. Anything but such a list may be a reason, and then it is for all. */
function isForOthers([list, another]: Param[], bot: string): boolean {
  if (!list || another || list.named) return false;
  const isOurs = (each: string): boolean => ` ${each} `.includes(` ${normalName(accountName(bot))} `);
  return listedIn(list).every((each) => BOT_ACCOUNT.test(each) && !isOurs(each));
}

function excludes(name: string, rules: () => Param[], { bots, noBots }: Profile, bot: string): boolean {
  const takesRules = name === 'bots' || isOneOf(name, bots);
  const admitsNone = name !== 'bots' && isOneOf(name, noBots);
  const forbids = name === 'nobots' || admitsNone;
  // Where Nobots is a redirect to Bots, so are its other names, and only their lack of rules tells them apart.
  if (takesRules && name !== 'nobots' && (!forbids || rules().some(({ named }) => named)))
    return rules().some((rule) => keepsOut(rule, bot));
  return forbids && !isForOthers(rules(), bot);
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
