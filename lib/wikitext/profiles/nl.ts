import { CATALOG } from '../../messages/catalog.ts';
import { besideEnglish, cs1Copy, DEAD_URL, URL_STATUS } from './en.ts';
import { DMY, ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const nl: Profile = {
  ...plain,
  name: 'nl',
  archivedLabel: CATALOG.nl['label-archived'],
  namespaces: names('Sjabloon, Template'),
  citations: {
    citeer: besideEnglish({
      templates: names(`Citeer web, Citeer nieuws, Citeer boek, Citeer journal, Citeer tijdschrift, Citeer encyclopedie,
        Cite nieuws, Cite boek`),
      describes: names('Citeer web, Citeer nieuws'),
      archiveUrl: names('archiefurl, archief-url'),
      archiveDate: names('archiefdatum, archief-datum'),
      accessDate: names('bezochtdatum, datumbezocht, datumgeraadpleegd'),
      status: names('dodeurl, dode-url'),
      dead: 'ja',
      otherStatuses: [URL_STATUS, DEAD_URL],
      archivesLiving: false,
      title: ['titel'],
      author: names('auteur, achternaam, achternaam1, voornaam, voornaam1, medeauteurs'),
      date: names('datum, jaar, maand'),
      site: names('werk, krant, tijdschrift'),
      publisher: ['uitgever'],
    }),
    cs1: cs1Copy,
  },
  otherCitations: [...plain.otherCitations, 'Citeer *'],
  deadTag: localDeadTag('dode link', { datum: '$month', bot: '$bot' }),
  deletion: [...names('Weg, Artikelweg, Nuweg, Verwijderen, Auteur, Reclame, Ne, Wiu, Wb'), ...plain.deletion],
  inUse: [...names('Mee bezig, Meebezig, Mee bezig2, Wiu2'), ...plain.inUse],

  externalHeadings: names('Externe links, Externe link'),
  accessWords: names('geraadpleegd, bezocht'),
  months: names('januari, februari, maart, april, mei, juni, juli, augustus, september, oktober, november, december'),
  dateFormats: [DMY, ISO],
};
