import { CATALOG } from '../../messages/catalog.ts';
import { BLANK_LINK, BLANK_STYLE, DMY, ISO, names, plain } from './plain.ts';
import type { CitationStyle, Profile } from './profile-types.ts';

const biblio: CitationStyle = {
  ...BLANK_STYLE,
  templates: names('Article, Ouvrage, Chapitre'),
  url: names('url, lire en ligne, url texte'),
  archiveUrl: names('archive-url, archiveurl'),
  archiveDate: names('archive-date, archivedate'),
  accessDate: names('consulté le, access-date, accessdate'),
  title: names('titre, title'),
  author: names('auteur, auteur1, auteurs, nom, nom1, prénom, prénom1, auteur institutionnel, author, last, last1'),
  maxAuthors: 9,
  date: names('date, année, mois, jour, en ligne le, year'),
  site: names('site, périodique, série, website, work'),
  publisher: names('éditeur, editeur, publisher'),
};

export const fr: Profile = {
  ...plain,
  name: 'fr',
  namespaces: names('Modèle, Template'),
  citations: {
    lienWeb: {
      ...biblio,
      templates: ['Lien web'],
      describes: ['Lien web'],
      status: ['brisé le'],
      dead: '$today',
      statusTags: true,
    },
    biblio,
  },
  linkTemplates: {
    ...plain.linkTemplates,
    // Its older form has the language first.
    'Site officiel': {
      ...BLANK_LINK,
      templates: ['Site officiel'],
      url: names('url, 1, 2'),
      label: names('titre, title'),
    },
  },
  archiveLink: {
    templates: ['Lien archive'],
    write: { url: '$url', titre: '$title', 'horodatage archive': '$timestamp' },
    replaces: true,
  },
  archivedLabel: CATALOG.fr['label-archived'],
  deadTag: {
    templates: names('Lien brisé, Lien mort, Dead link'),
    write: { url: '$url', titre: '$title', 'brisé le': '$today' },
    replaces: true,
  },
  revivedTag: 'Lien web',
  footnotes: [...plain.footnotes, 'Note'],
  shortFootnotes: [...plain.shortFootnotes, 'Référence Harvard*'],
  deletion: names(
    "Suppression, Suppression immédiate, SI, Admissibilité à débattre, Débat d'admissibilité, Delete, Copie à vérifier",
  ),
  inUse: names('En cours, En travaux, Inuse'),
  externalHeadings: names('Liens externes, Lien externe'),
  accessWords: ['consulté'],
  months: names('janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre'),
  dateFormats: [DMY, ISO],
};
