import { CATALOG } from '../../messages/catalog.ts';
import { cs1, DEAD_URL } from './en.ts';
import { BLANK_STYLE, DMY, ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const uk: Profile = {
  ...plain,
  name: 'uk',
  archivedLabel: CATALOG.uk['label-archived'],
  namespaces: names('Шаблон, Template'),
  citations: {
    cs1: {
      ...cs1,
      archiveUrl: [...cs1.archiveUrl, 'url-архіву'],
      archiveDate: [...cs1.archiveDate, 'дата-архіву'],
      accessDate: [...cs1.accessDate, 'дата-доступу'],
      otherStatuses: [DEAD_URL, { status: ['мертвий-url'], live: 'ні', dead: 'так', usurped: '' }],
      formerStatus: [],
      title: [...cs1.title, 'назва'],
      author: [...cs1.author, ...names('автор, прізвище, прізвище1')],
      date: [...cs1.date, ...names('дата, рік')],
      site: [...cs1.site, ...names('веб-сайт, вебсайт, робота')],
      publisher: [...cs1.publisher, 'видавець'],
    },
    // They have no parameter for an archive, so a note follows them.
    literature: {
      ...BLANK_STYLE,
      templates: names('Книга, Стаття'),
      url: names('посилання, ссылка, url'),
      title: names('назва, заголовок, заглавие'),
    },
  },
  archiveStamps: ['archiveid'],
  archiveLink: { ...plain.archiveLink, write: { url: '$archive', date: '$date' } },
  deadTag: localDeadTag('Недоступне посилання, Мертве посилання', { date: '$month', bot: '$bot' }),
  deletion: [...names('Вилучити, Вилучення, Copyvio'), ...plain.deletion],
  inUse: [...names('Редагую, Пишу'), ...plain.inUse],

  externalHeadings: names('Посилання, Зовнішні посилання'),
  accessWords: names('процитовано, дата звернення, перевірено'),
  months: names('січня, лютого, березня, квітня, травня, червня, липня, серпня, вересня, жовтня, листопада, грудня'),
  standaloneMonths: names(`січень, лютий, березень, квітень, травень, червень, липень, серпень, вересень, жовтень,
    листопад, грудень`),
  dateFormats: [DMY, ISO],
};
