import { CATALOG } from '../../messages/catalog.ts';
import { cs1 } from './en.ts';
import { BLANK_LINK, BLANK_STYLE, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const es: Profile = {
  ...plain,
  name: 'es',
  namespaces: names('Plantilla, Template'),
  citations: {
    citas: {
      ...BLANK_STYLE,
      templates: names(`cita web, cita noticia, cita libro, cita publicación, cita enciclopedia, cita conferencia,
        obra citada, cite web, cite news, cite book, cite journal`),
      describes: names('cita web, cita noticia'),
      url: cs1.url,
      partUrl: [...names('urlcapítulo, url-capítulo'), ...cs1.partUrl],
      archiveUrl: ['urlarchivo', ...cs1.archiveUrl],
      archiveDate: ['fechaarchivo', ...cs1.archiveDate],
      accessDate: [...names('fechaacceso, fecha-acceso'), ...cs1.accessDate],
      status: names('urlmuerta, deadurl, dead-url'),
      formerStatus: ['url-status'],
      live: 'no',
      title: [...names('título, titulo'), ...cs1.title],
      author: [
        ...names('autor, autor1, autores, apellido, apellidos, apellido1, apellidos1, nombre, nombre1, agencia'),
        ...cs1.author,
      ],
      maxAuthors: 9,
      date: [...names('fecha, año, mes'), ...cs1.date],
      site: [...names('sitioweb, obra, periódico, publicación, revista'), ...cs1.site],
      publisher: ['editorial', ...cs1.publisher],
    },
  },
  linkTemplates: {
    ...plain.linkTemplates,
    'Página web': {
      ...BLANK_LINK,
      templates: names('Página web, Sitio oficial, Sitio web oficial, Web oficial'),
      url: names('1, url'),
    },
  },
  archiveLink: { templates: names('Wayback, Webarchive'), write: { url: '$url', date: '$timestamp' }, replaces: false },
  archivedLabel: CATALOG.es['label-archived'],
  deadTag: {
    templates: names('enlace roto, Dead link'),
    write: { 1: '$original', 2: '$url', bot: '$bot' },
    replaces: true,
  },
  deletion: names('Destruir, Cdb, Cdbm, Consulta de borrado, Propb, Propuesta de borrado, Delete, Plagio, Copyvio'),
  inUse: names('En obras, Enobras, En uso, En desarrollo, Inuse'),
  externalHeadings: ['Enlaces externos'],
  accessWords: ['consultado'],
  months: names('enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre'),
  dateFormats: ['D de MMMM de YYYY'],
  monthFormat: 'MMMM de YYYY',
};
