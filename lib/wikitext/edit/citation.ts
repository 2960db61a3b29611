import { defaultFormat, formatDate } from '../parse/dates.ts';
import type { CitationStyle, Profile } from '../profiles/profile.ts';
import { escapeText, escapeUrl, isAddress } from './escape.ts';
import { formatTemplate, type Layout, type ParamSetting, USUAL_LAYOUT } from './layout.ts';
import { type CitationMetadata, metadataSettings, publicationDate } from './metadata.ts';

/** The style whose first described template makes new citations. */
export function webStyle(profile: Profile): CitationStyle | undefined {
  return Object.values(profile.citations).find(({ describes, title }) => describes.length > 0 && title.length > 0);
}

export function templateCitation(name: string, settings: ParamSetting[], layout: Layout): string {
  return formatTemplate(
    name,
    settings.flatMap(([[param], value]) => (param ? [[param, value]] : [])),
    layout,
  );
}

/** `address` and `date` are wikitext already. */
export function handwrittenCitation(
  address: string,
  { title, authors = [], site }: CitationMetadata,
  date: string,
): string {
  const link = title ? `[${address} ${escapeText(title)}]` : `[${address}]`;
  const names = authors.filter((name) => name !== site).map(escapeText);
  return [names.join(', '), link, site && site !== title && !isAddress(site) ? `''${escapeText(site)}''` : '', date]
    .filter(Boolean)
    .join(', ');
}

/** A new citation, for a person who has read the source today. */
export function formatCitation(source: CitationMetadata & { url: string }, profile: Profile, now: number): string {
  const style = webStyle(profile);
  const format = defaultFormat(profile, style?.dateFormats);
  const address = escapeUrl(source.url);
  const date = publicationDate(source.date, format, profile, now);
  if (!style) return handwrittenCitation(address, source, date);
  const described = metadataSettings(style, source, date);
  const leads = ([[name = '']]: ParamSetting): boolean => style.authorFirst && style.author.includes(name);
  const settings: ParamSetting[] = [
    ...described.filter(leads),
    [style.url, address],
    ...described.filter((setting) => !leads(setting)),
    [style.accessDate, formatDate(now, format, profile)],
  ];
  return templateCitation(style.describes[0] ?? '', settings, USUAL_LAYOUT);
}
