import type { Change } from '../changes.ts';
import { defaultFormat, formatDate } from '../parse/dates.ts';
import type { Profile } from '../profiles/profile.ts';
import { templateCitation, webStyle } from './citation.ts';
import type { LinkStatus, Operation } from './fix-types.ts';
import { applyFixes } from './fixes.ts';
import { USUAL_LAYOUT } from './layout.ts';

/** Made-up citations, to show what a profile does. */

export interface Example {
  citation: 'template' | 'plain';
  link: 'dead' | 'live' | 'lost';
  before: string;
  after: string;
  changes: Change[];
  /** Why nothing changes. */
  reason?: string;
}

const LINK = 'https://example.org/report';
const TITLE = 'Lorem ipsum';
const SNAPSHOT = { url: `https://web.archive.org/web/20190314092653/${LINK}`, time: Date.UTC(2019, 2, 14, 9, 26, 53) };
const READ_AT = Date.UTC(2019, 2, 21);

const archive = (status: LinkStatus): Operation => ({ type: 'add-archive', archive: { ...SNAPSHOT, status } });
const OPERATIONS: [Example['link'], Operation][] = [
  ['dead', archive('dead')],
  ['live', archive('live')],
  ['lost', { type: 'tag-dead' }],
];

function templateExample(profile: Profile): string | undefined {
  const style = webStyle(profile) ?? Object.values(profile.citations)[0];
  if (!style) return undefined;
  const format = defaultFormat(profile, style.dateFormats);
  return templateCitation(
    style.templates[0] ?? '',
    [
      [style.url, LINK],
      [style.title, TITLE],
      [style.accessDate, formatDate(READ_AT, format, profile)],
    ],
    USUAL_LAYOUT,
  );
}

export function examplesOf(profile: Profile, bot: string, now: number): Example[] {
  const citations = [
    ['template', templateExample(profile)],
    ['plain', `[${LINK} ${TITLE}]`],
  ] as const;
  return citations.flatMap(([citation, before]) =>
    before
      ? OPERATIONS.map(([link, operation]) => {
          const fixes = [{ url: LINK, operations: [operation] }];
          const { text, changes, skipped } = applyFixes(`<ref>${before}</ref>`, fixes, {
            profile,
            bot,
            now,
            links: 'references',
          });
          return { citation, link, before, after: text.replace(/<\/?ref>/g, ''), changes, reason: skipped[0]?.reason };
        })
      : [],
  );
}
