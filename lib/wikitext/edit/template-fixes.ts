import type { Action } from '../changes.ts';
import { meansLiving, statusOf } from '../parse/facts.ts';
import { isGuarded } from '../parse/templates.ts';
import type { CitationStyle } from '../profiles/profile.ts';
import type { Archive, FixTarget, LinkStatus } from './fix-types.ts';
import type { ParamChanges, ParamSetting } from './layout.ts';
import { archiveAddress, fillIn } from './notes.ts';
import { isWorse, shownStatusOf, statusChanges } from './status.ts';

/** Archives and tags that go in a citation template's own parameters. */

export type ParamFix = ({ action: Action } & ParamChanges) | string;

function written(settings: ParamSetting[]): ParamSetting[] {
  return settings.filter(([names, value]) => names.length > 0 && value !== '');
}

function signature(target: FixTarget, { botMark }: CitationStyle): ParamSetting {
  return [botMark[0] && target.keeps(botMark[0]) ? botMark : [], fillIn('$today $bot', target)];
}

export function archiveSettings(target: FixTarget, style: CitationStyle, archive: Archive): ParamFix {
  const { page, citation } = target;
  const names = [...style.archiveUrl, ...style.archiveDate, ...style.status, ...style.formerStatus];
  if (isGuarded(page, citation.params, names)) return 'a comment guards the archive parameters';
  if (archive.status === 'usurped' && !style.archivesUsurped) return 'the template cannot hide a hijacked link';
  if (archive.status === 'live') {
    if (!style.archivesLiving) return 'an archive would make the living link look dead';
    const stated = statusOf(citation, style);
    if (stated && !meansLiving(stated.value, style.live)) return 'a person has marked the link as dead';
    // A status with no word for life is a flag, and even "no" may raise it.
    if (stated && !style.live && style.status.includes(stated.name))
      return 'an archive might make the living link look dead';
  }
  const { set = [], ...rest } = statusChanges(target, style, archive.status);
  return {
    action: archive.status === 'live' ? 'archived' : 'rescued',
    ...rest,
    // A date that stands with no archive is of no snapshot, and gives way to ours.
    set: written([
      [style.archiveUrl, archiveAddress(target, archive)],
      [style.archiveDate, fillIn('$date', target, archive)],
      ...set,
      signature(target, style),
    ]),
  };
}

/** Puts forward an archive that was added while the link worked, or hides a dead link that has been taken over. */
export function statusSettings(target: FixTarget, status: LinkStatus): ParamFix {
  const { page, citation, way } = target;
  const style = citation.template?.style;
  if (way !== 'params' || !style || !isWorse(status, shownStatusOf(page, citation)))
    return 'the citation’s status is not to be changed';
  return { action: 'rescued', ...statusChanges(target, style, style.archivesUsurped ? status : 'dead') };
}

export function tagSettings(target: FixTarget, style: CitationStyle): ParamFix {
  if (isGuarded(target.page, target.citation.params, style.status)) return 'a comment guards the link’s status';
  return { action: 'tagged', set: written([[style.status, fillIn(style.dead, target)], signature(target, style)]) };
}
