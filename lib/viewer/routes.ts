import type { Download } from './files.ts';
import type { ViewerPage } from './page.ts';
import { claimsPage, queuePage } from './pages/captures.ts';
import { docsPage } from './pages/docs.ts';
import { atomFeed, pendingPage, trialPage, trialWikitext } from './pages/edits.ts';
import { jobPage, linkPage } from './pages/history.ts';
import { hostsPage } from './pages/hosts.ts';
import { itemDownloads, itemPage } from './pages/item.ts';
import { dayPage, logFile, logPage, statsPage } from './pages/log.ts';
import { mediaPage } from './pages/media.ts';
import { failedPage, overviewPage } from './pages/overview.ts';
import { hostPage, searchPage, wikiPagePage } from './pages/search.ts';
import { siteReport, sitesPage } from './pages/sites.ts';

export const PAGES: ViewerPage[] = [
  overviewPage,
  failedPage,
  logPage,
  dayPage,
  statsPage,
  searchPage,
  wikiPagePage,
  hostPage,
  linkPage,
  jobPage,
  pendingPage,
  trialPage,
  hostsPage,
  mediaPage,
  sitesPage,
  queuePage,
  claimsPage,
  itemPage,
  docsPage,
];

export const DOWNLOADS: Download[] = [logFile, trialWikitext, atomFeed, siteReport, ...itemDownloads];
