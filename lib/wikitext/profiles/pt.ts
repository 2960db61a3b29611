import { CATALOG } from '../../messages/catalog.ts';
import { besideEnglish, cs1Copy, DEAD_URL, URL_STATUS } from './en.ts';
import { ISO, localDeadTag, names, plain } from './plain.ts';
import type { Profile } from './profile-types.ts';

export const pt: Profile = {
  ...plain,
  name: 'pt',
  archivedLabel: CATALOG.pt['label-archived'],
  namespaces: names('Predefinição, Template'),
  citations: {
    citar: besideEnglish({
      templates: names(`Citar web, Citar jornal, Citar notícia, Citar periódico, Citar revista, Citar livro, Citar tese,
        Citar enciclopédia, Citar conferência, Citar relatório, Citar vídeo, Citar entrevista,
        Citar comunicado de imprensa`),
      describes: names('Citar web, Citar jornal'),
      partUrl: names('capítulourl, urlcapítulo'),
      archiveUrl: names('arquivourl, arquivo-url, urlarquivo'),
      archiveDate: names('arquivodata, arquivo-data, dataarquivo'),
      accessDate: names('acessodata, acesso-data, acessadoem'),
      status: ['urlmorta'],
      live: 'não',
      dead: 'sim',
      otherStatuses: [URL_STATUS, DEAD_URL],
      deadSince: ['datali'],
      title: names('título, titulo'),
      author: names('autor, autor1, autores, último, último1, ultimo, ultimo1, primeiro, primeiro1, sobrenome, nome'),
      maxAuthors: 9,
      date: names('data, ano, mês'),
      site: names('website, obra, site, jornal, periódico, revista'),
      publisher: names('publicado, editora, publicadopor'),
    }),
    cs1: cs1Copy,
  },
  otherCitations: [...plain.otherCitations, 'Citar *'],
  linkTemplates: {
    ...plain.linkTemplates,
    // Its first parameter is the language.
    Link: { templates: ['Link'], url: ['2'], label: ['3'], scheme: '' },
  },
  archiveStamps: ['wayb'],
  archiveLink: {
    templates: names('Wayback, Webarchive, WebCite'),
    write: { url: '$url', date: '$timestamp' },
    replaces: false,
  },
  deadTag: localDeadTag('Ligação inativa, Link quebrado', { data: '$month' }),
  footnotes: [...plain.footnotes, 'Nota de rodapé'],
  deletion: [...names('Apagar*, ER, ESR*, VDA'), ...plain.deletion],
  inUse: [...names('Em edição, Em manutenção, Em construção, Em tradução'), ...plain.inUse],

  externalHeadings: names('Ligações externas, Ligação externa'),
  accessWords: names('consultado, acessado, acedido, visitado, visitada, acesso'),
  months: names('janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro'),
  dateFormats: ['D de MMMM de YYYY', ISO],
  monthFormat: 'MMMM de YYYY',
};
