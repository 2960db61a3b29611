import { alternationOf } from './words.ts';

// Resolvers, libraries, archives and platforms: the host says nothing of who published a page on it.
const SHARED_HOSTS = `doi.org handle.net purl.org n2t.net nbn-resolving.de nbn-resolving.org d-nb.info worldcat.org
  archive.org archive.today archive.is archive.ph archive-it.org arquivo.pt webcitation.org ghostarchive.org perma.cc
  webarchive.org.uk nla.gov.au loc.gov natlib.govt.nz nlb.gov.sg gallica.bnf.fr hathitrust.org newspapers.com
  jstor.org ncbi.nlm.nih.gov europepmc.org arxiv.org ssrn.com researchgate.net academia.edu semanticscholar.org
  sciencedirect.com springer.com wiley.com tandfonline.com sagepub.com oup.com cambridge.org nature.com ieee.org
  muse.jhu.edu degruyter.com persee.fr cairn.info openedition.org scielo.br dialnet.unirioja.es zenodo.org
  proquest.com ebscohost.com gale.com highbeam.com findarticles.com questia.com pressreader.com issuu.com scribd.com
  youtube.com youtu.be vimeo.com dailymotion.com soundcloud.com spotify.com twitter.com x.com facebook.com
  instagram.com tiktok.com t.me medium.com linkedin.com github.com msn.com yahoo.com naver.com amazonaws.com
  bit.ly t.co tinyurl.com`;
const SHARED_HOST = new RegExp(
  `(?:^|\\.)(?:${alternationOf(SHARED_HOSTS.replaceAll('.', '\\.'))}|google(?:\\.\\w{2,3}){1,2})$`,
);

export function carriesManyPublications(host: string): boolean {
  return SHARED_HOST.test(host);
}
