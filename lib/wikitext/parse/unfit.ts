import { parseArchiveUrl } from '../../core/archive-urls.ts';
import { looseUrl } from './binding.ts';
import type { Citation, ParsedPage } from './page.ts';
import { isOneOf, normalName } from './templates.ts';

/** Also in templates whose parameters the profile does not know. */
const USUAL_STATUS = /^(url[-_ ]?status|dead-?url)$/i;

function isMarked({ profile, roles }: ParsedPage, { template, params, urls, ours, unfit }: Citation): boolean {
  if (unfit || urls.some(({ parent }) => roles.get(parent)?.unfit)) return true;
  if (ours?.action === 'rescued' && ours.ownsStatus && template?.style?.archiveUrl.length) return false;
  const style = template?.style;
  return params.some(
    ({ name, value }) =>
      value !== '' &&
      (USUAL_STATUS.test(name) || style?.status.includes(name) || style?.formerStatus.includes(name)) &&
      (isOneOf(normalName(value), profile.unfitWords) || (value === style?.usurped && value !== style.dead)),
  );
}

/** Tells whether a person has said, at any use of a link, that its address no longer shows the work. */
export function unfitLinks(page: ParsedPage): (url: string) => boolean {
  const marked = page.citations.filter((citation) => isMarked(page, citation)).flatMap(({ urls }) => urls);
  const unfit = new Set(marked.map(({ url }) => looseUrl(parseArchiveUrl(url)?.original ?? url)));
  return (url) => unfit.size > 0 && unfit.has(looseUrl(url));
}
