import { CATALOG } from '../../messages/catalog.ts';
import { cs1Copy } from './en.ts';
import { BLANK_STYLE, ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const pl: Profile = {
  ...plain,
  name: 'pl',
  archivedLabel: CATALOG.pl['label-archived'],
  namespaces: names('Szablon, Template'),
  citations: {
    // With no status to set, an archive would make a living link look dead.
    cytuj: {
      ...BLANK_STYLE,
      templates: names('Cytuj stronę, Cytuj, Cytuj książkę, Cytuj pismo'),
      describes: names('Cytuj stronę, Cytuj'),
      archiveUrl: ['archiwum'],
      archiveDate: ['zarchiwizowano'],
      accessDate: ['data dostępu'],
      needsAccessDate: true,
      archivesLiving: false,
      title: ['tytuł'],
      author: names('autor, autor r, nazwisko, nazwisko1, imię, imię1, redaktor'),
      date: names('data, rok, miesiąc'),
      site: names('opublikowany, praca, czasopismo'),
      publisher: ['wydawca'],
    },
    cs1: cs1Copy,
  },
  otherCitations: [...plain.otherCitations, 'Cytuj*'],
  deadTag: localDeadTag('Martwy link', {}),
  shortFootnotes: [...plain.shortFootnotes, 'Odn'],
  deletion: [...names('DNU, Ek, NPA'), ...plain.deletion],
  inUse: [...names('W edycji, Edytuje'), ...plain.inUse],

  externalHeadings: ['Linki zewnętrzne'],
  accessWords: ['dostęp'],
  months: names(`stycznia, lutego, marca, kwietnia, maja, czerwca, lipca, sierpnia, września, października, listopada,
    grudnia`),
  standaloneMonths: names(`styczeń, luty, marzec, kwiecień, maj, czerwiec, lipiec, sierpień, wrzesień, październik,
    listopad, grudzień`),
  dateFormats: [ISO],
};
