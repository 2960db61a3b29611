import { CATALOG } from '../../messages/catalog.ts';
import { cs1 } from './en.ts';
import { BLANK_LINK, BLANK_STYLE, ISO, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const de: Profile = {
  ...plain,
  name: 'de',
  archivesLiving: false,
  namespaces: names('Vorlage, Template'),
  citations: {
    internetquelle: {
      ...BLANK_STYLE,
      templates: ['Internetquelle'],
      describes: ['Internetquelle'],
      archiveUrl: ['archiv-url'],
      archiveDate: ['archiv-datum'],
      accessDate: names('abruf, zugriff'),
      needsAccessDate: true,
      status: ['offline'],
      dead: '1',
      archivesLiving: false,
      statusTags: true,
      botMark: ['archiv-bot'],
      title: ['titel'],
      author: ['autor'],
      authorFirst: true,
      date: ['datum'],
      site: ['werk'],
      publisher: ['hrsg'],
    },
    // The local copies of the English templates take an archive to mean that the link is dead.
    cs1: {
      ...cs1,
      templates: names('cite web, cite news'),
      describes: [],
      status: [],
      formerStatus: [...cs1.status, ...cs1.formerStatus],
      archivesLiving: false,
    },
  },
  otherCitations: [...plain.otherCitations, 'Literatur'],
  linkTemplates: {
    ...plain.linkTemplates,
    'Offizielle Website': { ...BLANK_LINK, templates: ['Offizielle Website'], url: names('1, url') },
  },
  archiveLink: {
    templates: names('Webarchiv, Webarchive, Wayback'),
    write: { url: '$url', text: '$title', wayback: '$timestamp', 'archiv-bot': '$today $bot' },
    replaces: true,
  },
  archivedLabel: CATALOG.de['label-archived'],
  deadTag: {
    templates: names('Toter Link, Dead link'),
    write: { url: '$url', text: '$label', date: '$isoMonth', archivebot: '$today $bot' },
    replaces: true,
  },
  prose: ['Literatur'],
  deletion: names('Löschantragstext, Löschantrag, Löschen, SLA, Schnelllöschen, Delete, URV'),
  inUse: names('In Bearbeitung, Inbearbeitung, Inuse, In use, Baustelle'),
  externalHeadings: names('Weblinks, Weblink'),
  accessWords: names('abgerufen, Abruf, Zugriff'),
  months: names('Januar, Februar, März, April, Mai, Juni, Juli, August, September, Oktober, November, Dezember'),
  dateFormats: [ISO],
};
