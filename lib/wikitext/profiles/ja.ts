import { CATALOG } from '../../messages/catalog.ts';
import { cs1, DEAD_URL } from './en.ts';
import { BLANK_LINK, ISO, localDeadTag, NUMBERED_MONTHS, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const ja: Profile = {
  ...plain,
  name: 'ja',
  archivedLabel: CATALOG.ja['label-archived'],
  citations: {
    cs1: {
      ...cs1,
      // Those that end in 2 are copies of the present English templates.
      templates: cs1.templates.flatMap((name) => (/^cit(?:e \w+|ation)$/.test(name) ? [name, `${name}2`] : name)),
      describes: [...cs1.describes, ...names('cite web2, cite news2')],
      archiveUrl: cs1.archiveUrl.toReversed(),
      archiveDate: cs1.archiveDate.toReversed(),
      accessDate: cs1.accessDate.toReversed(),
      needsAccessDate: true,
      usurped: '',
      otherStatuses: [DEAD_URL],
      formerStatus: [],
      deadSince: names('deadlinkdate, deadurldate, deadlink'),
      maxAuthors: 1,
    },
  },
  linkTemplates: {
    ...plain.linkTemplates,
    公式サイト: {
      ...BLANK_LINK,
      templates: names('公式サイト, 公式ウェブサイト'),
      url: names('1, url'),
      label: ['name'],
    },
  },
  archiveLink: { ...plain.archiveLink, write: { url: '$archive', date: '$date' } },
  deadTag: localDeadTag('リンク切れ', { date: '$month', bot: '$bot' }),
  prose: names('PDFlink, XLSlink, DOClink'),
  deletion: [...names('Sakujo*, 即時削除*, Copyrights'), ...plain.deletion],
  inUse: [...names('工事中'), ...plain.inUse],

  externalHeadings: ['外部リンク'],
  accessWords: ['閲覧'],
  months: NUMBERED_MONTHS,
  dateFormats: [ISO, 'YYYY年M月D日'],
  monthFormat: 'YYYY年M月',
};
