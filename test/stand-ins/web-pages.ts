import { seededRandom } from '../support/context.ts';

/** Made-up pages, for the tests and for the kinds of page that a corpus lacks. */

const WORDS = `harbour council river winter bridge museum festival railway orchard school market island engine library
  valley garden tower coast mayor farmers opened closed rebuilt visited described measured painted early northern
  ancient quiet crowded narrow during beside under across`.split(/\s+/);

export function paragraphs(seed: number, count: number) {
  const random = seededRandom(seed);
  const sentence = () => `${Array.from({ length: 14 }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ')}.`;
  return Array.from({ length: count }, () => `<p>${sentence()} ${sentence()} ${sentence()}</p>`).join('\n');
}

const MENU = ['Home', 'News', 'Sport', 'Culture', 'Weather', 'Log in'].map((name) => `<a href="/${name}">${name}</a>`);

export function sitePage(title: string, main: string, head = '') {
  return `<!doctype html><html><head><meta charset="utf-8"><title>${title}</title>${head}</head><body>
    <div class="top">${MENU.join(' ')}</div><div>${main}</div><footer>© The Courier</footer></body></html>`;
}

export function article(seed: number, headline = `Harbour report ${seed}`, length = 12) {
  return sitePage(`${headline} | The Courier`, `<h1>${headline}</h1>${paragraphs(seed, length)}`);
}

/** A page whose title, site and date are all certain. */
export function describedArticle(headline: string, name: string, day: string, seed: number) {
  const tags = { 'og:title': headline, 'og:site_name': name, 'article:published_time': day };
  const head = Object.entries(tags).map(([key, value]) => `<meta property="${key}" content="${value}">`);
  return sitePage(
    `${headline} | ${name}`,
    `<h1>${headline}</h1><time>${day}</time>${paragraphs(seed, 9)}`,
    head.join(''),
  );
}

export const HOME = sitePage('The Courier', `<h1>The Courier</h1>${paragraphs(999, 4)}`);
const teaser = (at: number) => `<h3><a href="/news/${at}">Story ${at}</a></h3><p>${'News of the day. '.repeat(6)}</p>`;
export const FRONT_PAGE = sitePage('The Courier', Array.from({ length: 9 }, (_, at) => teaser(at)).join(''));
export const ONE_PAGE_SITE = sitePage('Mill Trust', paragraphs(998, 9), '<link rel="canonical" href="/">');
export const NOT_FOUND = '<html><head><title>404 Not Found</title></head><body><h1>Not Found</h1></body></html>';
export const SHELL = '<!doctype html><title>Atlas</title><div id="root"></div><script src="/app.js"></script>';
export const PDF = Buffer.concat([Buffer.from('%PDF-1.7\n'), Buffer.alloc(300_000, 'stream')]);

/** One heading and one sentence. */
export const notice = (heading: string, text: string) => sitePage(heading, `<h1>${heading}</h1><p>${text}</p>`);

const message = (text: string) => sitePage('The Courier', `<p>${text}</p>`);

export const ERROR_PAGES = [
  "Sorry, we couldn't find the page you were looking for.",
  'This article is no longer available.',
  'Die angeforderte Seite konnte leider nicht gefunden werden.',
  "Désolé, la page que vous cherchez n'existe pas.",
  'Lo sentimos, no hemos podido encontrar la página.',
  'A página que você procura não foi encontrada.',
  'La pagina richiesta non è stata trovata.',
  'Deze pagina bestaat niet (meer).',
  'Sidan kunde inte hittas',
  'Strona o podanym adresie nie istnieje.',
  'Aradığınız sayfa bulunamadı.',
  'Запрашиваемая страница не найдена',
  'Η σελίδα δεν βρέθηκε',
  'الصفحة غير موجودة',
  'お探しのページは見つかりませんでした。',
  '抱歉，您访问的页面不存在',
  '페이지를 찾을 수 없습니다',
  'Không tìm thấy trang',
  'Oops! 404',
].map(message);

/** No list of phrases knows these. */
export const UNWORDED_ERROR_PAGES = ['Well, this is awkward. The trail ends here.', 'Din il-paġna ma nstabitx.'].map(
  message,
);

/** Nor does any list know these, which stand before pages that are there. */
export const UNWORDED_WALLS = [
  notice('Visitor check needed', 'Show us that you are a person, and you may carry on.'),
  notice('Daily allowance used up', 'You have read all that we can show you today.'),
  notice('Sorry', 'Your session has expired.'),
  notice('Choose your country', '<a href="https://is.example/">Iceland</a> <a href="https://mt.example/">Malta</a>'),
  sitePage(
    'Region',
    ['Iceland', 'Malta', 'Norway', 'Peru', 'Togo']
      .map((name) => `<h2><a href="https://${name}.example/">${name}</a></h2>`)
      .join(''),
  ),
  notice('Hetkinen', 'Palvelussa on nyt ruuhkaa, joten joudut odottamaan vuoroasi.'),
];

export const MAINTENANCE_PAGES = [
  notice('Down for maintenance', 'Please try again later.'),
  notice('Viðhald', 'Vefurinn opnar aftur á mánudaginn.'),
];

export const APP_SHELLS = [
  SHELL,
  '<title>Atlas</title><script>location.replace("/app/?/" + location.pathname.slice(1))</script>',
  `<title>Page not found</title><script>var here = window.location;
    here.replace(here.origin + "/?/" + here.pathname.slice(1) + here.hash);</script>`,
  '<title>404</title><app-root></app-root><script src="/main.js"></script>',
  sitePage('Atlas', '<div id="app">Loading the map, which takes a moment</div><script src="/app.js"></script>'),
];

export const PARKED_PAGES = [
  sitePage('courier.example is for sale', `<h1>Make an offer</h1>${paragraphs(5, 2)}`),
  message('Diese Domain steht zum Verkauf!'),
  '<html><head><script>window.onload=function(){window.location.href="/lander"}</script></head></html>',
];

export const CASINO = sitePage(
  'Best online casino and slots',
  `<h1>Jackpot, roulette, free spins</h1>${paragraphs(6, 9)}`,
);

export const WALL_PAGES = [
  '<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>',
  '<title>Request Rejected</title>The requested URL was rejected.',
  sitePage('The Courier', '<form><input name="user"><input type="password"></form><p>Members, welcome back</p>'),
  sitePage('Harbour report', `<h1>Harbour report</h1>${paragraphs(7, 1)}<p>Subscribe to continue reading.</p>`),
  message('Before you continue, tell us what you think of cookies.'),
  message('This page is not available in your country.'),
  message('We are down for maintenance.'),
  message('Använd ditt konto för att logga in och läsa vidare.'),
  '<title>Staðfesting</title><p>Vinsamlegast staðfestu að þú sért ekki vélmenni.</p><button>Áfram</button>',
  '<title>Queue</title><h1>You are now in line.</h1><p>Thank you for your patience.</p>',
  SHELL,
];

const ON_ERRORS =
  '<p>A server answers 404 Not Found when it has no page at an address, and says no more than that.</p>';

export const YEAR_404 = '<title>404</title><h1>404</h1><p>The year 404 was a leap year.</p>';

export const REGISTER_ENTRY = sitePage(
  'Old Mill, Weir Lane | Register of Buildings',
  `<h1>Old Mill, Weir Lane</h1><table><tr><th>Number<td>4711<tr><th>Listed<td>1952<tr><th>Grade<td>II</table>
  <p>This entry has been removed from the register.</p>`,
);

const DATED = '<meta property="article:published_time" content="2014-05-02">';

export const DATED_PAGE = sitePage('Local news', paragraphs(12, 2), DATED);

export const SHORT_WORKS = [
  notice('Page not found – what now?', 'Shorten the address, and ask the owner.'),
  notice('The town’s domain is for sale', 'The council forgot to renew it.'),
  sitePage('Not Found', '<h1>Not Found</h1><p>A single by The Weirs.</p>', DATED),
  sitePage('The Courier', '<p>The missing file has not been found, police said.</p>', DATED),
  sitePage('The Courier', '<h1>mill.org is for sale</h1><p>The trust needs the money.</p>', DATED),
];

export const index = (entries: string) =>
  `<title>Index of /</title><h1>Index of /</h1><a href="?C=N;O=D">Name</a><hr><pre>${entries}</pre>`;

export const LOOK_UP_FORM = sitePage(
  'Find a record | County Archive',
  `<h1>Find a record</h1><form><input name="name"><button>Search</button></form>
  <p>Not finding your record? Try another spelling of the name.</p>`,
);

export const AWKWARD_LIVING_PAGES = [
  article(1, 'How to fix a 404 Page Not Found error'),
  article(2, 'Why this domain is for sale'),
  article(3, 'Missing climber not found'),
  article(4, 'Access denied: the fight over the footpath'),
  article(5, 'Council refuses casino'),
  article(6, 'This domain is for sale: inside the parking trade'),
  REGISTER_ENTRY,
  LOOK_UP_FORM,
  sitePage(
    'The mill in spring - Videos',
    '<h1>The mill in spring</h1><video src="mill.mp4"></video><p>Sign in to add this to a playlist</p>',
  ),
  sitePage(
    'Mill sold',
    `<p>If the page you want is not here, it may have been removed.</p><h1>Mill sold</h1>${paragraphs(11, 2)}`,
  ),
  '<title>Photograph</title><img src="mill.jpg"><p>The mill in 1910.</p><script src="/count.js"></script>',
  sitePage('404 Not Found - Web reference', `<h1>404 Not Found</h1>${ON_ERRORS.repeat(3)}${paragraphs(8, 3)}`),
  sitePage('Opening hours', '<h1>Opening hours</h1><p>Monday to Friday, from nine.</p>'),
  sitePage('The Courier', `<div style="display:none"><h1>Page not found</h1></div>${paragraphs(9, 3)}`),
  sitePage('Match report', `<h1>Match report</h1>${paragraphs(10, 3)}<p>This video is no longer available.</p>`),
];
