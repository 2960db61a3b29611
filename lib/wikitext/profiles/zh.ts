import { CATALOG } from '../../messages/catalog.ts';
import { cs1, DEAD_URL, URL_STATUS } from './en.ts';
import { ISO, NUMBERED_MONTHS, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const zh: Profile = {
  ...plain,
  name: 'zh',
  archivedLabel: CATALOG.zh['label-archived'],
  namespaces: names('Template, 模板'),
  citations: {
    cs1: { ...cs1, ...DEAD_URL, status: DEAD_URL.status.toReversed(), otherStatuses: [URL_STATUS], formerStatus: [] },
  },
  archiveLink: { ...plain.archiveLink, write: { url: '$archive', date: '$date' } },
  deadTag: {
    templates: [...plain.deadTag.templates, ...names('失效链接, 失效連結')],
    write: { date: '$month', bot: '$bot' },
    replaces: false,
  },
  deletion: [...names('D, Vfd, Afd, Copyvio*'), ...plain.deletion],
  inUse: [...names('正在编辑, 正在編輯, Translating'), ...plain.inUse],

  externalHeadings: names('外部链接, 外部連結, 外部連接, 外部连接'),
  accessWords: names('查阅, 查閱, 访问, 訪問'),
  months: NUMBERED_MONTHS,
  dateFormats: [ISO],
  monthFormat: 'YYYY年M月',
};
