import { CATALOG } from '../../messages/catalog.ts';
import { cs1, DEAD_URL, URL_STATUS } from './en.ts';
import { BLANK_STYLE, ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const ru: Profile = {
  ...plain,
  name: 'ru',
  archivedLabel: CATALOG.ru['label-archived'],
  namespaces: names('Шаблон, Template'),
  citations: {
    cs1: {
      ...cs1,
      status: ['deadlink'],
      live: '',
      dead: 'yes',
      usurped: '',
      otherStatuses: [URL_STATUS, DEAD_URL],
      formerStatus: [],
      archivesLiving: false,
      maxAuthors: 1,
    },
    literature: {
      ...BLANK_STYLE,
      templates: names('Книга, Статья, Публикация'),
      url: names('ссылка, url'),
      archiveUrl: ['архив', ...cs1.archiveUrl],
      archiveDate: ['архив дата', ...cs1.archiveDate],
      accessDate: cs1.accessDate,
      archivesLiving: false,
      title: names('заглавие, название, часть'),
      author: ['автор'],
      date: ['год'],
      site: ['издание'],
      publisher: ['издательство'],
    },
  },
  archiveLink: {
    templates: names('Wayback, Webarchive, WebCite, Архивировано'),
    write: { url: '$url', date: '$timestamp' },
    replaces: false,
  },
  deadTag: localDeadTag('Недоступная ссылка, Мёртвая ссылка, Нерабочая ссылка', { date: '$month', bot: '$bot' }),
  deletion: [...names('К удалению, КУ, Уд-*, Copyvio'), ...plain.deletion],
  inUse: [...names('Редактирую, Пишу'), ...plain.inUse],

  externalHeadings: names('Ссылки, Внешние ссылки'),
  accessWords: names('дата обращения, проверено'),
  months: names('января, февраля, марта, апреля, мая, июня, июля, августа, сентября, октября, ноября, декабря'),
  standaloneMonths: names('январь, февраль, март, апрель, май, июнь, июль, август, сентябрь, октябрь, ноябрь, декабрь'),
  dateFormats: [ISO],
};
