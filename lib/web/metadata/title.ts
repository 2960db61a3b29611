import { holds, lengthOf, metaValues, type Part } from '../html/document.ts';
import { type Declared, declare, GENERIC, withoutSuffix } from './declared-titles.ts';
import { headlineOf, isLogo } from './headline.ts';
import type { Finding } from './metadata.ts';
import type { Site } from './site.ts';
import { type Sources, textIn } from './sources.ts';
import { keyOf, squeeze } from './words.ts';

export interface Title {
  finding?: Finding<string>;
  /** The element that shows it, from which bylines and datelines are measured. */
  headline?: Part;
  /** The title is that of an error page or a challenge. */
  isWall?: boolean;
}

const KICKER_MARK =
  /kicker|dachzeile|topline|overline|roofline|eyebrow|supertitle|spitzmarke|sub-?(?:title|head|line)|label|badge|categor|hidden|sr-only/;
const WALL =
  /^(?:error|fehler|erreur)?\W*[45]\d\d(?:$|\W+(?:error|not|page|file|forbidden|bad|service|internal|seite|fehler))|^(?:error|(?:page |file )?not found|seite nicht gefunden|forbidden|access denied|just a moment|attention required|are you a (?:ro)?bot|captcha|wayback machine)\W*(?:cloudflare)?$/i;

export function titleOf(sources: Sources, site: Site): Title {
  const scholarly = declare(metaValues(sources, 'citation_title bepress_citation_title eprints.title'), site);
  const declared = [
    ...scholarly,
    ...declare(sources.linked.headlines, site),
    ...declare(metaValues(sources, 'og:title'), site),
    ...declare(metaValues(sources, 'twitter:title dc.title dcterms.title parsely-title title'), site),
    ...declare([sources.title], site),
  ];
  if (declared.some(({ text }) => WALL.test(text))) return { isWall: true };
  const headline = headlineOf(sources, site, declared);
  const shown = headline && shownTitle(sources, headline, declared);
  const best = declared.find(({ text }) => !site.isNamed(text) && !GENERIC.test(text));
  const value = scholarly[0]?.text ?? shown ?? (best ? withoutSuffix(best.text) : declared[0]?.text);
  if (!value || WALL.test(value) || GENERIC.test(value)) return { isWall: WALL.test(value ?? '') };
  const key = keyOf(value);
  const agreed = shown && keyOf(shown) === key && declared.some((title) => isMostOf(title, key));
  const contested = sources.parts.some(
    (part) => part.tag === 'h1' && headline?.tag !== 'h1' && isRival(sources, part, site, key),
  );
  const certain = Boolean(agreed) && !contested && !site.isNamed(value) && !/\||(?:…|\.\.\.)$/.test(value);
  return { headline, finding: { value, certain } };
}

function isRival(sources: Sources, heading: Part, site: Site, key: string): boolean {
  const text = textIn(sources, heading);
  return text.split(' ').length > 3 && keyOf(text) !== key && !isLogo(heading) && !site.isNamed(text);
}

/** A short heading that matches one segment of the title may be the section's name. */
function isMostOf(title: Declared, key: string): boolean {
  return title.runs.has(key) && key.length * 2 >= title.key.length;
}

/** A heading often holds a kicker or a subtitle too. The declared titles tell whether that belongs. */
function shownTitle(sources: Sources, headline: Part, declared: Declared[]): string {
  const whole = textIn(sources, headline);
  const inner = sources.parts.filter((part) => part !== headline && holds(headline, part)).slice(0, 50);
  const extra = inner.find(
    (part) => KICKER_MARK.test(part.marks) && lengthOf(part) > 2 && lengthOf(part) < 0.7 * whole.length,
  );
  const main = extra ? squeeze(whole.replace(textIn(sources, extra), '')).replace(/^[:\s–-]+/, '') : whole;
  const pieces = sources.text
    .slice(headline.start, headline.end)
    .split(/[\n\t]/)
    .map(squeeze);
  const insides = inner.map((part) => textIn(sources, part));
  const major = [main, ...pieces, ...insides, ...insides.map((text) => whole.replace(text, '').trim())].filter(
    (text) => text.length > whole.length * (text === main || pieces.includes(text) ? 0.4 : 0.6),
  );
  for (const text of [...major.filter((piece) => piece !== whole), whole]) {
    const key = keyOf(text);
    const match = declared.map((title) => title.runs.get(key)).find(Boolean);
    if (match) return match;
  }
  return main.replace(/ ?[¶#]$/, '');
}
