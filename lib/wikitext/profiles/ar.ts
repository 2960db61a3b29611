import { CATALOG } from '../../messages/catalog.ts';
import { besideEnglish, cs1, DEAD_URL, URL_STATUS } from './en.ts';
import { DMY, ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const ar: Profile = {
  ...plain,
  name: 'ar',
  archivedLabel: CATALOG.ar['label-archived'],
  namespaces: names('قالب, Template'),
  citations: {
    istishhad: besideEnglish({
      templates: [
        'استشهاد ويب',
        'استشهاد بخبر',
        'استشهاد بكتاب',
        'استشهاد بدورية محكمة',
        'استشهاد بمجلة',
        'استشهاد بموسوعة',
        'استشهاد',
        'مرجع ويب',
        'مرجع كتاب',
        ...cs1.templates,
      ],
      describes: ['استشهاد ويب', 'استشهاد بخبر'],
      url: ['مسار', 'المسار'],
      partUrl: ['مسار الفصل'],
      archiveUrl: ['مسار أرشيف', 'مسار الأرشيف'],
      archiveDate: ['تاريخ أرشيف', 'تاريخ الأرشيف'],
      accessDate: ['تاريخ الوصول', 'تاريخ-الوصول'],
      otherStatuses: [
        { ...URL_STATUS, status: ['حالة المسار'] },
        URL_STATUS,
        { ...DEAD_URL, status: ['وصلة مكسورة', ...DEAD_URL.status] },
      ],
      archivesLiving: false,
      title: ['عنوان', 'العنوان'],
      author: ['مؤلف', 'المؤلف', 'مؤلف1', 'الأخير', 'الأخير1', 'الأول', 'الأول1'],
      date: ['تاريخ', 'التاريخ', 'سنة'],
      site: ['موقع', 'الموقع', 'عمل', 'صحيفة'],
      publisher: ['ناشر', 'الناشر'],
    }),
  },
  otherCitations: [...plain.otherCitations, 'استشهاد*'],
  archiveLink: { ...plain.archiveLink, write: { url: '$archive', date: '$date' } },
  deadTag: localDeadTag('وصلة مكسورة', { تاريخ: '$month', bot: '$bot' }),
  deletion: [...names('شطب, حذف, نقاش حذف, خرق'), ...plain.deletion],
  inUse: [...names('تحرر, تطوير مقالة'), ...plain.inUse],

  externalHeadings: names('وصلات خارجية, روابط خارجية'),
  accessWords: names('اطلع عليه, تاريخ الوصول'),
  months: names('يناير, فبراير, مارس, أبريل, مايو, يونيو, يوليو, أغسطس, سبتمبر, أكتوبر, نوفمبر, ديسمبر'),
  dateFormats: [ISO, DMY],
};
