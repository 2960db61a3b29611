import { livingStatuses } from '../parse/facts.ts';
import type { ParsedCitation } from '../parse/page.ts';
import { filled, isOneOf, normalName, type Param } from '../parse/templates.ts';
import type { CitationStyle } from '../profiles/profile.ts';
import type { Archive, FixTarget } from './fix-types.ts';
import type { ParamChanges } from './layout.ts';
import { fillIn } from './notes.ts';

/** How a citation's status parameter, and any retired one, must change with its link. */

const PLAINLY_DEAD = /^(yes|y|true|dead|1)$/i;

function named({ params }: ParsedCitation, names: string[]): Param[] {
  return params.filter(({ name }) => names.includes(name));
}

/** For a status parameter that the profile has no word for. */
function oppositeOf({ name, value }: Param): string {
  return /^live$/i.test(value) ? 'dead' : name === 'urlmuerta' ? 'sí' : 'yes';
}

/** Sets the status. A retired parameter gives it its place, since the wiki shows one as an error. */
export function withStatus(citation: ParsedCitation, style: CitationStyle, word: string): ParamChanges {
  const retired = named(citation, style.formerStatus);
  const [name = ''] = style.status;
  const [first, ...others] = retired;
  const set: ParamChanges['set'] = [[style.status, word]];
  return first && named(citation, style.status).length === 0
    ? { set, rename: [[first, name]], remove: others }
    : { set, remove: retired };
}

export function statusChanges(target: FixTarget, style: CitationStyle, status: Archive['status']): ParamChanges {
  const { citation } = target;
  const [name] = style.status;
  const hides = status === 'usurped' && style.usurped !== '';
  const word = name ? fillIn(hides ? style.usurped : style[status === 'live' ? 'live' : 'dead'], target) : '';
  const stated = filled(citation.params, style.status);
  if (status === 'live') return word ? withStatus(citation, style, stated?.value ?? word) : {};

  const living = livingStatuses(target.page, citation, style);
  const failure = [stated, filled(citation.params, style.formerStatus)].find((each) => each && !living.includes(each));
  // A person's word for how the link failed stands, but a hijacked link must be hidden.
  if (failure && failure === stated)
    return hides && word && PLAINLY_DEAD.test(stated.value) ? withStatus(citation, style, word) : { remove: living };
  if (failure && !PLAINLY_DEAD.test(failure.value)) {
    const carriesOver = word && style.usurped && isOneOf(normalName(failure.value), target.page.profile.unfitWords);
    return carriesOver ? withStatus(citation, style, failure.value) : { remove: living };
  }
  // An archive alone means "dead", so that word can be done without.
  if (word)
    return status === 'usurped' || target.keeps(name ?? '') ? withStatus(citation, style, word) : { remove: living };
  const turned = living.filter((param) => param === stated);
  return {
    set: turned.map((param) => [[param.name], oppositeOf(param)]),
    remove: living.filter((param) => param !== stated),
  };
}
