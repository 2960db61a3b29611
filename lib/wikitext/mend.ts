import { isArchiveUrl } from '../core/archive-urls.ts';
import { isCatalogue } from './catalogues.ts';
import { handwrittenCitation, templateCitation, webStyle } from './citation.ts';
import { escapeText } from './escape.ts';
import { deadTagOf } from './facts.ts';
import type { Action, Archive, Fix, Step, Task } from './fix-types.ts';
import { changeParams, type ParamChanges, type Setting } from './layout.ts';
import { missingMetadata, publicationDate } from './metadata.ts';
import { addArchiveNote, addDeadTag, addressOf, fillIn, unwrapped } from './notes.ts';
import { readPage } from './page.ts';
import { applySplices, removeNote, replace, type Splice, splicedText } from './splices.ts';
import { isBare, targetOf } from './target.ts';
import { archiveSettings, type Settings, switchSettings, tagSettings } from './template-fixes.ts';
import { isOneOf } from './templates.ts';

/** Decides what a fix means for one citation. */

class Plan {
  readonly actions: Action[] = [];
  readonly splices: Splice[] = [];
  readonly params: Required<ParamChanges> = { set: [], rename: [], remove: [] };
  reason: string | undefined;

  add(step: Step | Settings | undefined): void {
    if (typeof step === 'string') this.reason ??= step;
    else if (step && 'action' in step) {
      const { action, set = [], rename = [], remove = [] } = step;
      if (set.length + remove.length > 0) this.actions.push(action);
      this.params.set.push(...set);
      this.params.rename.push(...rename);
      this.params.remove.push(...remove);
    } else if (step) {
      this.actions.push(...step.actions);
      this.splices.push(...step.splices);
    }
  }
}

/** Puts a new citation in the old one's place, mended in turn. */
function rewrite(task: Task, text: string, fix: Fix, actions: Action[]): Step {
  const page = readPage(text, task.page.profile);
  const [citation, another] = page.citations;
  const target = citation && targetOf(page, citation);
  if (!target || another || target.way === 'unwrap' || target.found.url !== task.found.url)
    return 'the citation cannot be rewritten safely';
  const step = mend({ ...task, ...target, page, citation }, { ...fix, convertBare: false });
  if (typeof step === 'string')
    return actions.length > 0 ? { actions, splices: [replace(task.page, task.citation, text)] } : step;
  return {
    actions: [...actions, ...step.actions],
    splices: [replace(task.page, task.citation, applySplices(text, step.splices))],
  };
}

function converted(task: Task, { metadata = {} }: Fix): string {
  const { page, habits, now } = task;
  const style = webStyle(page.profile);
  if (!style || habits.writesByHand()) {
    return handwrittenCitation(
      addressOf(task),
      { ...metadata, authors: [] },
      publicationDate(metadata.date, habits.dateFormat('date'), page.profile, now),
    );
  }
  const name = habits.usesCs2() && isOneOf('citation', style.templates) ? 'citation' : (style.describes[0] ?? '');
  const settings: Setting[] = [
    [style.url, addressOf(task)],
    [style.title, escapeText(metadata.title ?? '')],
    [style.needsAccessDate ? style.accessDate : [], fillIn('$today', task)],
  ];
  return templateCitation(habits.spelling(name), settings, habits.layout());
}

function addArchive(task: Task, archive: Archive): Step | Settings {
  const style = task.way === 'params' ? task.citation.template?.style : undefined;
  if (task.citation.archived)
    return (style && switchSettings(task, style, archive)) ?? 'the citation has an archive already';
  return style ? archiveSettings(task, style, archive) : addArchiveNote(task, archive);
}

function mendInPlace(task: Task, fix: Fix, plan: Plan): void {
  const { page, citation, habits, now } = task;
  const { name = '', style } = (task.way === 'params' && citation.template) || {};
  if (fix.metadata && style && (task.isNew || (!fix.onlyConverts && isOneOf(name, style.describes)))) {
    const missing = missingMetadata(page, citation, fix.metadata, habits, Math.min(now, fix.archive?.time ?? now));
    // Numbered authors stand or fall together.
    plan.add({ action: 'metadata', set: missing.filter(([[param = '']]) => task.keeps(param.replace(/\d+$/, ''))) });
  }
  if (fix.archive) plan.add(addArchive(task, fix.archive));
  else if (fix.tagDead) plan.add(style?.statusTags ? tagSettings(task, style) : addDeadTag(task));
  if (style) plan.splices.push(...changeParams(page, citation.params, plan.params));
}

/** The template without the status and signature by which we tagged it. */
function withoutStatus({ page, citation }: Task): string {
  const { status = [], botMark = [] } = citation.template?.style ?? {};
  const remove = citation.params.filter(({ name }) => status.includes(name) || botMark.includes(name));
  return splicedText(page, citation, changeParams(page, citation.params, { remove }));
}

/** The citation that a tag stands in place of. Of our own tag we know it to the letter. */
function beforeTag(task: Task): string | undefined {
  const { ours } = task.citation;
  const [trace, another] = ours?.action === 'tagged' ? ours.change.traces : [];
  return trace && !another && 'removed' in trace && /^[[{]/.test(trace.removed) ? trace.removed : unwrapped(task);
}

/** Leaves out the parts of a fix that the citation's state or the wiki's rules forbid. */
function allowed(task: Task, fix: Fix, plan: Plan): Fix {
  const { page, citation, found, bot, isUnfit } = task;
  const tag = deadTagOf(page, citation, bot);
  const isLive = fix.archive?.status === 'live';
  // Only the metadata that comes with a rescue is from a capture.
  const trustsLivingPage = !fix.archive || isLive;
  if (isUnfit && trustsLivingPage && !fix.tagDead) {
    plan.add('a person has said that the address no longer shows the work');
    return { url: fix.url };
  }
  const untag = fix.untag && !fix.tagDead && tag === 'ours' && trustsLivingPage;
  const refusal =
    (isLive && !page.profile.archivesLiving && 'the wiki wants no archives for living links') ||
    (isLive &&
      isCatalogue(page, citation, found.url) &&
      'a catalogue or a sister project needs no archive while it works') ||
    (isLive && tag && !untag && 'the link is tagged as dead') ||
    (fix.tagDead && !fix.archive && tag && 'the link is tagged already') ||
    (fix.tagDead && !fix.archive && citation.archived && 'the citation has an archive already') ||
    (fix.untag && tag === 'theirs' && !fix.archive && 'the dead-link tag is not ours') ||
    undefined;
  plan.add(refusal);
  return {
    ...fix,
    untag,
    metadata: isUnfit && trustsLivingPage ? undefined : fix.metadata,
    archive: refusal ? undefined : fix.archive,
    tagDead: fix.tagDead && !fix.archive && !refusal,
  };
}

export function mend(task: Task, asked: Fix): Step {
  const { page, citation } = task;
  const { tags, bareTag } = citation;
  const plan = new Plan();
  const fix = allowed(task, asked, plan);
  const untagged: Action[] = fix.untag ? ['untagged'] : [];
  if (task.way === 'unwrap') {
    const text = beforeTag(task);
    if (fix.untag || (fix.archive && !citation.archived))
      plan.add(text ? rewrite(task, text, fix, untagged) : 'the dead-link tag holds more than the link');
  } else if (fix.untag && tags.length === 0) {
    plan.add(rewrite(task, withoutStatus(task), fix, untagged));
  } else if (fix.convertBare && escapeText(fix.metadata?.title ?? '') && isBare(page, citation)) {
    const text = converted(task, fix);
    plan.add(rewrite({ ...task, isNew: true }, text, fix, ['converted']));
    // A template ends in a full stop of its own.
    if (plan.actions.length > 0 && text.startsWith('{{') && page.text.startsWith('.</', citation.end)) {
      plan.splices.push(replace(page, { start: citation.end, end: citation.end + 1 }, ''));
    }
    if (bareTag && plan.actions.length > 0) plan.splices.push(removeNote(page, bareTag, citation.end));
  } else mendInPlace(task, fix, plan);

  // With two links in one citation, we cannot tell which a person's tag is about.
  const isOurLink = citation.urls.every(({ url }) => url === task.found.url || isArchiveUrl(url));
  if (tags.length > 0 && (fix.untag || (plan.actions.includes('rescued') && isOurLink))) {
    plan.add({ actions: untagged, splices: tags.map((tag) => removeNote(page, tag, citation.end)) });
  }
  return plan.splices.length > 0
    ? { actions: [...new Set(plan.actions)], splices: plan.splices }
    : (plan.reason ?? 'there is nothing to add');
}
