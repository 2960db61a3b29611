import { CATALOG } from '../../messages/catalog.ts';
import { besideEnglish, cs1Copy, DEAD_URL, URL_STATUS } from './en.ts';
import { BLANK_LINK, DMY, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const it: Profile = {
  ...plain,
  name: 'it',
  archivedLabel: CATALOG.it['label-archived'],
  citations: {
    cita: besideEnglish({
      templates: names(`Cita web, Cita news, Cita libro, Cita pubblicazione, Cita conferenza, Cita testo, Cita video,
        Cita rivista, Cita notizia, Cita tv`),
      describes: names('Cita web, Cita news'),
      url: names('url, 1'),
      archiveUrl: ['urlarchivio'],
      archiveDate: ['dataarchivio'],
      accessDate: ['accesso'],
      status: ['urlmorto'],
      dead: 'sì',
      otherStatuses: [URL_STATUS, DEAD_URL],
      archivesLiving: false,
      title: names('titolo, 2'),
      author: names('autore, autore1, cognome, cognome1, nome, nome1, coautori, curatore'),
      maxAuthors: 9,
      date: names('data, anno, mese, giorno'),
      site: names('sito, pubblicazione, opera, rivista, giornale'),
      publisher: ['editore'],
    }),
    cs1: cs1Copy,
  },
  linkTemplates: {
    ...plain.linkTemplates,
    'Sito ufficiale': { ...BLANK_LINK, templates: ['Sito ufficiale'], url: names('1, url') },
  },
  archiveLink: { ...plain.archiveLink, write: { url: '$archive', data: '$date' } },
  deadTag: localDeadTag('Collegamento interrotto', { 1: '$original', date: '$month', bot: '$bot' }, { replaces: true }),
  shortFootnotes: [...plain.shortFootnotes, 'Cita'],
  deletion: [
    ...names('Cancellazione, Cancella subito, Cancelcopy, ViolazioneCopyright, Controlcopy'),
    ...plain.deletion,
  ],
  inUse: [...names('WIP, WIP open'), ...plain.inUse],

  externalHeadings: ['Collegamenti esterni'],
  accessWords: names('consultato, accesso, visitato'),
  months: names(
    'gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre',
  ),
  dateFormats: [DMY],
};
