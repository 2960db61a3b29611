import { soundNote } from '../../wikitext/edit/samples.ts';
import type { CitationStyle, LinkNote } from '../../wikitext/profiles/profile.ts';
import { discover, keepsLinkFirst, rejectedParams, type StatusWords, type TrialSubject, tryNote } from './trials.ts';

/** Fits a known convention to the template that a wiki really has. */

/** Citoid's names for each field. */
const FIELDS = {
  title: ['title'],
  author: [],
  date: ['date'],
  accessDate: ['accessDate'],
  site: ['websiteTitle', 'publicationTitle'],
  publisher: ['publisher'],
};

type Field = keyof typeof FIELDS;

/** Citoid has no fields for archives. These are only used where the wiki turns out to have them. */
const OTHER_ARCHIVE_PARAMS = [
  ['urlarchivio', 'dataarchivio'],
  ['arquivourl', 'arquivodata'],
  ['archiefurl', 'archiefdatum'],
  ['arkivurl', 'arkivdatum'],
] as const;

/** Citation Style 1 before 2019. */
const OLD_STATUS: StatusWords = { status: ['deadurl', 'dead-url'], live: 'no', dead: 'yes', usurped: '' };

export const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

function mapped({ citoid }: TrialSubject, fields: string[]): string[] {
  return fields.flatMap((field) => [citoid[field]].flat(2)).filter((name) => typeof name === 'string');
}

function archivePairs(style: CitationStyle): (readonly [string, string])[] {
  return [
    ...style.archiveUrl.map((name, index) => [name, style.archiveDate[index] ?? ''] as const),
    ...OTHER_ARCHIVE_PARAMS,
  ];
}

/** The style for a template that takes these parameters. `localises` prefers a parameter's main name to the alias by which we knew it. */
function styleWith(
  families: string[][],
  subject: TrialSubject,
  model: CitationStyle,
  localises: boolean,
): CitationStyle {
  const declared = new Set(families.flat());
  const supported = (names: readonly string[]): string[] => {
    const related = names.flatMap((name) => families.find((family) => family.includes(name)) ?? []);
    return unique(localises ? related : [...names.filter((name) => declared.has(name)), ...related]);
  };
  /** Names that we cannot confirm are still read, lest we add what a person has given already. */
  const readable = (field: Field, alsoRead: string[] = []): string[] => {
    const written = supported(
      field === 'author'
        ? model.author.slice(0, 1)
        : [...model[field].slice(0, field === 'site' ? 3 : 1), ...mapped(subject, FIELDS[field])],
    );
    return written.length > 0
      ? unique([...written, ...supported([...model[field], ...alsoRead]), ...model[field], ...alsoRead])
      : [];
  };
  const pairs = archivePairs(model);
  const author = readable('author', mapped(subject, ['author', 'editor']));
  let maxAuthors = 0;
  while (maxAuthors < model.maxAuthors && declared.has(`${author[0]}${maxAuthors + 1}`)) maxAuthors++;
  // Another language's name for the status would want that language's words.
  const statuses = [model, OLD_STATUS].map(({ status, live, dead, usurped }) => ({
    status: status.filter((name) => declared.has(name)),
    live,
    dead,
    usurped,
  }));
  const status = statuses.find((each) => each.status.length > 0);
  const style: CitationStyle = {
    ...model,
    templates: [subject.name, ...subject.redirects],
    url: unique([...supported([...model.url, ...mapped(subject, ['url'])]), ...model.url]),
    partUrl: unique([...model.partUrl, ...supported(model.partUrl)]),
    archiveUrl: supported(pairs.map(([link]) => link)),
    archiveDate: supported(pairs.map(([, date]) => date)),
    accessDate: unique([
      ...supported([...model.accessDate, ...mapped(subject, FIELDS.accessDate)]),
      ...model.accessDate,
    ]),
    needsAccessDate: model.needsAccessDate && supported(model.accessDate).length > 0,
    ...(status ?? { status: [] }),
    statusTags: model.statusTags && status === statuses[0],
    botMark: supported(model.botMark),
    title: readable('title'),
    author,
    maxAuthors: Math.max(1, maxAuthors),
    date: readable('date'),
    site: readable('site'),
    publisher: readable('publisher'),
  };
  const statusNames = [...model.status, ...model.formerStatus, ...OLD_STATUS.status];
  const formerStatus = unique([...statusNames, ...supported(statusNames)]);
  return { ...style, formerStatus: formerStatus.filter((name) => !style.status.includes(name)) };
}

/** An alias may be rejected too, but few parameters have more than two. */
const MAX_ROUNDS = 4;

export async function fitStyle(
  subject: TrialSubject,
  model: CitationStyle,
  localises: boolean,
): Promise<CitationStyle> {
  let { families } = subject;
  const rejected = new Set<string>();
  const current = (): CitationStyle => {
    const accepted = families.map((family) => family.filter((name) => !rejected.has(name)));
    return styleWith(accepted, subject, model, localises);
  };
  for (let round = 0; round < MAX_ROUNDS && !subject.opaque; round++) {
    const names = (await rejectedParams(subject, current())).filter((name) => !rejected.has(name));
    if (names.length === 0) break;
    for (const name of names) rejected.add(name);
  }
  // A module may have moved on from its TemplateData, and take a name that this does not list.
  if (subject.opaque || (subject.scripted && (current().archiveUrl.length === 0 || current().status.length === 0))) {
    const fields = subject.opaque ? (Object.keys(FIELDS) as Field[]) : [];
    const found = await discover(subject, model, { pairs: archivePairs(model), statuses: [model, OLD_STATUS], fields });
    families = [...(subject.opaque ? [] : families), ...found.map((name) => [name])];
  }
  const style = current();
  style.archivesUsurped = style.status.length > 0 || !style.formerStatus.some((name) => rejected.has(name));
  if (style.archivesLiving && model.live && style.status.length === 0 && style.archiveUrl.length > 0) {
    style.archivesLiving = await keepsLinkFirst(subject, style);
  }
  return style;
}

/** The note with only the parameters that the wiki has, unless it lacks one that is essential. */
export async function fitNote(subject: TrialSubject, model: LinkNote, isTag: boolean): Promise<LinkNote | undefined> {
  const essential = Object.keys(soundNote(model));
  const declared = new Set([...subject.families.flat(), ...(subject.opaque ? essential : [])]);
  if (!essential.every((name) => declared.has(name))) return undefined;
  const fields = Object.entries(model.write).filter(([name]) => declared.has(name));
  const { works, rejected } = await tryNote(subject, { ...model, write: Object.fromEntries(fields) }, isTag);
  if (subject.opaque && essential.length > 0 && !works) return undefined;
  const write = Object.fromEntries(fields.filter(([name]) => !rejected.includes(name)));
  const isWritten = (name: string): boolean =>
    subject.families.some((family) => family[0] === name && family.some((alias) => alias in write));
  return subject.required.every(isWritten) ? { ...model, write } : undefined;
}
