import { readMarkup } from '../parse/markup.ts';
import type { ParsedPage } from '../parse/page.ts';
import { type NodeRole, readRoles } from '../parse/roles.ts';
import { normalName, paramsOf, writtenName } from '../parse/templates.ts';
import type { CitationStyle, LinkNote, Profile } from '../profiles/profile.ts';
import type { ProposedChange } from './fixes.ts';
import { changeParams } from './layout.ts';
import { isEssential } from './notes.ts';
import { splicedText } from './splices.ts';

/** Pieces of wikitext for a wiki to render, so that we see what it makes of a change. */

export type TemplateParams = Record<string, string>;

/** Values that no template should object to. */
export const SOUND = {
  link: 'https://example.org/original',
  copy: 'https://web.archive.org/web/20030204050607/https://example.org/original',
  timestamp: '20030204050607',
  time: Date.UTC(2003, 1, 4, 5, 6, 7),
  date: '2003-02-04',
  word: 'Quillfeather',
} as const;

export const UNKNOWN_PARAM = 'zqparam';
export const NONSENSE = 'zqvalue';

/** A template used rightly, and with deliberate mistakes, which show how this wiki complains. */
export interface Control {
  sound: string;
  faulty: { param: string; text: string }[];
}

export function callOf(name: string, params: TemplateParams): string {
  return `{{${[name, ...Object.entries(params).map((pair) => pair.join('='))].join('|')}}}`;
}

export function controlOf(name: string, sound: TemplateParams, spoiled: string[]): Control {
  return {
    sound: callOf(name, sound),
    faulty: [UNKNOWN_PARAM, ...spoiled].map((param) => ({
      param,
      text: callOf(name, { ...sound, [param]: NONSENSE }),
    })),
  };
}

function soundCitation({ url, title, accessDate, needsAccessDate }: CitationStyle): TemplateParams {
  const dated = needsAccessDate && accessDate[0] ? { [accessDate[0]]: SOUND.date } : {};
  return { [url[0] ?? 'url']: SOUND.link, [title[0] ?? 'title']: 'Sample', ...dated };
}

/** Of the `used` parameters, dates and statuses are spoiled. A status that is a flag has no wrong value. */
function citationControl(name: string, style: CitationStyle, used: string[]): Control {
  const strict = [...style.archiveDate, ...style.date, ...(style.statusTags ? [] : style.status)];
  const spoiled = strict.filter((param) => used.includes(param));
  return controlOf(name, soundCitation(style), spoiled);
}

const NOTE_VALUES: TemplateParams = {
  url: SOUND.link,
  original: SOUND.link,
  archive: SOUND.copy,
  timestamp: SOUND.timestamp,
};

/** A note with only the parameters that it cannot do without. */
export function soundNote({ write }: LinkNote): TemplateParams {
  const essential = Object.entries(write).filter(([, pattern]) => isEssential(pattern));
  const fill = (pattern: string): string => pattern.replace(/\$(\w+)/g, (_, name) => NOTE_VALUES[name] ?? SOUND.word);
  return Object.fromEntries(essential.map(([param, pattern]) => [param, fill(pattern)]));
}

export function noteControl(name: string, note: LinkNote): Control {
  const dates = Object.entries(note.write).filter(([, pattern]) => /^\$(date|today|month|isoMonth)$/.test(pattern));
  return controlOf(
    name,
    soundNote(note),
    dates.map(([param]) => param),
  );
}

export interface Sample {
  before: string;
  after: string;
  /** The names of the parameters that the change writes. */
  written: string[];
  controls: Control[];
  /** What people wrote in the citation, where the change could take the place of some of it. */
  given?: string[];
  /** The dead-link tag that the change adds: used plainly, and shown as its source. */
  tag?: { sound: string; source: string };
}

interface WrittenCall extends Pick<NodeRole, 'name' | 'style'> {
  /** The wiki minds the case of a name, which profiles do not. */
  spelled: string;
  params: string[][];
}

function callsIn(text: string, profile: Profile): WrittenCall[] {
  const markup = readMarkup(text);
  return [...readRoles(markup, profile).values()]
    .filter(({ node }) => node.kind === 'template')
    .map(({ node, name, style }) => ({
      name,
      spelled: writtenName(markup, node).trim(),
      style,
      params: paramsOf(markup, node).map((param) => [param.name, param.value]),
    }));
}

/**
 * The citation without the parameters that the change answers for, lest an error that it fixes hide one that it adds.
 * A living link's archive relies on its status, even if that was there already.
 */
function baselineOf(page: ParsedPage, { citation, change }: ProposedChange): string {
  const relied = change.actions.includes('archived') ? (citation.template?.style?.status ?? []) : [];
  const touched = change.traces.flatMap((trace) =>
    'param' in trace ? trace.param : 'formerName' in trace ? trace.formerName : 'names' in trace ? trace.names : [],
  );
  const remove = citation.params.filter(({ name }) => touched.includes(name) || relied.includes(name));
  return splicedText(page, citation, changeParams(page, citation.params, { remove }));
}

/** A citation by itself, before and after a change, with the notes that the change adds. */
export function sampleOf(page: ParsedPage, proposal: ProposedChange): Sample {
  const { profile } = page;
  const { citation, splices } = proposal;
  const inside = splices.filter(({ start, end }) => start >= citation.start && end <= citation.end);
  const outside = splices.filter((splice) => !inside.includes(splice));
  const before = baselineOf(page, proposal);
  const after = [splicedText(page, citation, inside), ...outside.map(({ text }) => text)].join(' ');
  const old = new Set(callsIn(before, profile).flatMap(({ name, params }) => params.map((pair) => `${name}|${pair}`)));
  const sample: Sample = { before, after, written: [], controls: [] };
  if (proposal.change.actions.includes('metadata'))
    sample.given = citation.params.map(({ value }) => value).filter((value) => !value.includes('//'));
  for (const { name, spelled, style, params } of callsIn(after, profile)) {
    const written = params.filter((pair) => !old.has(`${name}|${pair}`)).map(([param = '']) => param);
    const note = [profile.archiveLink, profile.deadTag].find(
      ({ templates }) => normalName(templates[0] ?? '') === name,
    );
    if (note === profile.deadTag && proposal.change.actions.includes('tagged'))
      sample.tag = { sound: callOf(spelled, soundNote(note)), source: `{{msgnw:${spelled}}}` };
    if (written.length === 0) continue;
    sample.written.push(...written);
    if (style) sample.controls.push(citationControl(spelled, style, written));
    else if (note) sample.controls.push(noteControl(spelled, note));
  }
  return sample;
}

/** Whether the citation's surroundings can make an error of a change that is sound by itself. */
export function dependsOnPage(page: ParsedPage, { citation }: ProposedChange): boolean {
  for (let node = (citation.template?.node ?? citation.urls[0]).parent; node; node = node.parent) {
    // A footnote's name may be defined a second time, even in a template, and the two must agree.
    if (node.kind === 'template' || /\bname\s*=/i.test(page.text.slice(node.start, node.body.start))) return true;
  }
  return false;
}
