import { blocks, rows } from './kit.ts';

export interface Story {
  path: string;
  title: string;
  text: string;
}
/** What a set supplies: site names and stories, keyed by language or by "en.theme". */
export interface Stock {
  seed: number;
  names: Record<string, string[]>;
  stories: Record<string, Story[]>;
}

export function stock(seed: number, names: string, stories: string): Stock {
  const grouped: Stock['stories'] = {};
  for (const [key, path, title, text] of rows(stories)) grouped[key] = [...(grouped[key] ?? []), { path, title, text }];
  return { seed, names: Object.fromEntries(rows(names).map(([key, ...list]) => [key, list])), stories: grouped };
}

const WORDS = Object.fromEntries(
  rows(`
en | Home;News;About us;Contact | Latest | We use cookies to remember your settings and count visits. | All rights reserved. | Page not found | We could not find anything at this address. Check the spelling or start again from the home page.
de | Startseite;Aktuelles;Über uns;Kontakt | Neueste Beiträge | Wir verwenden Cookies, um unser Angebot zu verbessern. | Alle Rechte vorbehalten. | Seite nicht gefunden | Die angeforderte Seite existiert nicht. Bitte prüfen Sie die Adresse.
fr | Accueil;Actualités;Qui sommes-nous;Contact | À la une | Ce site utilise des cookies pour mesurer son audience. | Tous droits réservés. | Page introuvable | La page demandée n'existe pas. Vérifiez l'adresse saisie.
es | Inicio;Noticias;Quiénes somos;Contacto | Lo último | Usamos cookies propias y de terceros para mejorar la navegación. | Todos los derechos reservados. | Página no encontrada | La página solicitada no existe. Compruebe la dirección.
ru | Главная;Новости;О нас;Контакты | Последние новости | Мы используем файлы cookie, чтобы сайт работал лучше. | Все права защищены. | Страница не найдена | Такой страницы на сайте нет. Проверьте адрес.
ja | ホーム;ニュース;私たちについて;お問い合わせ | 新着情報 | 当サイトは利便性向上のためCookieを使用しています。 | 無断転載を禁じます。 | ページが見つかりません | お探しのページは移動または削除された可能性があります。
zh | 首页;新闻;关于我们;联系我们 | 最新消息 | 本网站使用Cookie以改善浏览体验。 | 版权所有 | 页面不存在 | 您访问的页面不存在，请检查网址是否正确。
ar | الرئيسية;الأخبار;من نحن;اتصل بنا | آخر الأخبار | نستخدم ملفات تعريف الارتباط لتحسين تجربتك. | جميع الحقوق محفوظة. | الصفحة غير موجودة | لم نعثر على الصفحة المطلوبة. يرجى التحقق من العنوان.
pl | Strona główna;Aktualności;O nas;Kontakt | Najnowsze | Ta strona korzysta z plików cookie w celach statystycznych. | Wszelkie prawa zastrzeżone. | Nie znaleziono strony | Strona o podanym adresie nie istnieje.
tr | Ana sayfa;Haberler;Hakkımızda;İletişim | Son haberler | Deneyiminizi iyileştirmek için çerez kullanıyoruz. | Tüm hakları saklıdır. | Sayfa bulunamadı | Aradığınız sayfa mevcut değil. Lütfen adresi kontrol edin.
cy | Hafan;Newyddion;Amdanom ni;Cysylltu | Diweddaraf | Rydym yn defnyddio cwcis i wella'r wefan. | Cedwir pob hawl. | Heb ganfod y dudalen | Nid yw'r dudalen hon yn bodoli.
et | Avaleht;Uudised;Meist;Kontakt | Viimased uudised | See veebileht kasutab küpsiseid. | Kõik õigused kaitstud. | Lehte ei leitud | Sellise aadressiga lehte ei ole olemas.
is | Forsíða;Fréttir;Um okkur;Hafa samband | Nýjast | Þessi vefur notar vafrakökur. | Allur réttur áskilinn. | Síða fannst ekki | Umbeðin síða er ekki til.
sw | Mwanzo;Habari;Kuhusu sisi;Wasiliana nasi | Habari mpya | Tovuti hii inatumia vidakuzi. | Haki zote zimehifadhiwa. | Ukurasa haujapatikana | Ukurasa unaoutafuta haupo.
`).map(([lang, menu, latest, cookies, rights, lost, lostText]) => [
    lang,
    { menu: menu.split(';'), latest, cookies, rights, lost, lostText },
  ]),
);

const ABOUT: Record<string, string> = {
  en: 'We began in 1998 with three people and one borrowed desk. Our office is at 14 Quay Street and is open on weekdays from nine to five.',
  de: 'Uns gibt es seit 1998. Unser Büro in der Mühlgasse 14 ist werktags von 9 bis 17 Uhr geöffnet.',
  fr: 'Nous existons depuis 1998. Nos bureaux, au 14 rue du Quai, sont ouverts en semaine de 9 h à 17 h.',
  es: 'Trabajamos desde 1998. Nuestra oficina, en la calle del Muelle 14, abre los días laborables de 9 a 17 horas.',
  ru: 'Мы работаем с 1998 года. Наш офис на Набережной, 14 открыт по будням с 9 до 17 часов.',
  ja: '1998年に開設しました。窓口は平日の午前9時から午後5時まで開いています。',
  zh: '我们成立于1998年，办公时间为工作日上午九点至下午五点。',
  ar: 'بدأنا عملنا عام 1998. مكتبنا مفتوح في أيام العمل من التاسعة حتى الخامسة.',
  pl: 'Działamy od 1998 roku. Biuro przy ulicy Młyńskiej 14 jest czynne w dni robocze od 9 do 17.',
  tr: '1998 yılından beri hizmet veriyoruz. Büromuz hafta içi 9.00 ile 17.00 arasında açıktır.',
  cy: "Dechreuon ni ym 1998. Mae'r swyddfa ar agor o naw tan bump yn ystod yr wythnos.",
  et: 'Tegutseme alates 1998. aastast. Kontor on avatud tööpäeviti kella üheksast viieni.',
  is: 'Við höfum starfað frá árinu 1998. Skrifstofan er opin virka daga frá níu til fimm.',
  sw: 'Tulianza kazi mwaka 1998. Ofisi yetu iko wazi kuanzia Jumatatu hadi Ijumaa.',
};

const EXTRA_MENU: Record<string, string> = {
  news: 'Local;Politics;Business;Courts;Education;Health;Farming;Sport;Football;Cricket;Arts;Opinion;Letters;Weather;Family notices;Jobs;Property;Subscribe',
  gov: 'Bins and recycling;Council tax;Housing;Planning;Roads and parking;Schools;Licences;Accessibility',
  shop: 'New in;Kitchen;Garden;Tools;Gifts;Sale;My account;Basket (0)',
  forum: 'Active topics;Members;Rules;Register;Log in',
  docs: 'Tutorial;Guides;Reference;Changelog;Community',
};

export const bare = (lang: string, title: string, body: string, head = '') =>
  `<!DOCTYPE html>\n<html lang="${lang}"${lang === 'ar' ? ' dir="rtl"' : ''}><head><meta charset="utf-8"><title>${title}</title>${head}</head>\n<body>${body}</body></html>`;

/** A page with none of the site's furniture. */
export const notice = (lang: string, title: string, text: string, n = 0) =>
  bare(
    lang,
    title,
    n % 3 === 2
      ? `<div class="box"><div class="big">${title}</div>${blocks(text)}</div>`
      : `<div class="wrap"><h${1 + (n % 3)}>${title}</h${1 + (n % 3)}>${blocks(text)}</div>`,
    '<meta name="viewport" content="width=device-width"><style>body{font:16px sans-serif;margin:8% auto;max-width:46em}</style>',
  );

export interface PageOptions {
  date?: string;
  banner?: string;
  siteTitle?: boolean;
}

export function dress(from: Stock, lang: string, theme: string, index: number) {
  const n = index + from.seed;
  const words = WORDS[lang];
  const names = from.names[`${lang}.${theme}`] ?? from.names[lang];
  const name = names[n % names.length];
  const stories = from.stories[`${lang}.${theme}`] ?? from.stories[lang];
  const menuPaths =
    from.seed % 2 ? ['/', '/news/', '/about/', '/contact/'] : ['/', '/latest', '/info/about', '/info/contact'];
  const extras = (lang === 'en' ? (EXTRA_MENU[theme]?.split(';') ?? []) : []).map((label) => [
    `/c/${label
      .toLowerCase()
      .replace(/[^a-z]+/g, '-')
      .replace(/-$/, '')}`,
    label,
  ]);
  const links = [...menuPaths.map((p, i) => [p, words.menu[i]]), ...extras].map(
    ([p, label]) => `<a href="${p}">${label}</a>`,
  );
  const menu = `<ul>${links.map((l) => `<li>${l}</li>`).join('')}</ul>`;
  const recent = `<ul>${stories.map((s) => `<li><a href="${s.path}">${s.title}</a></li>`).join('')}</ul>`;
  const teasers = stories
    .map(
      (s) =>
        `<div class="teaser"><h3><a href="${s.path}">${s.title}</a></h3><p>${s.text.split('¶')[0].trim()}</p></div>`,
    )
    .join('\n');
  const cookies =
    n % 3
      ? `<div id="${from.seed % 2 ? 'cookie-notice' : 'privacy-bar'}"><p>${words.cookies}</p><button>OK</button></div>`
      : '';
  const foot = `© ${name}. ${words.rights} ${links[2]} · ${links[3]}`;
  const search = blocks('@search');

  function page(heading: string, text: string, options: PageOptions = {}): string {
    const body = blocks(text).replace('<p>+teasers</p>', `<h2>${words.latest}</h2>${teasers}`);
    const when = options.date
      ? ['old', 'forum', 'divs'].includes(theme)
        ? `<div class="dt">${options.date}</div>`
        : `<time datetime="${options.date}">${options.date}</time>`
      : '';
    const title =
      !heading || options.siteTitle
        ? name
        : [`${heading} | ${name}`, `${heading} – ${name}`, `${name}: ${heading}`][n % 3];
    const h = (tag: string, cls = '') =>
      (heading ? `<${tag}${cls && ` class="${cls}"`}>${heading}</${tag}>` : '') + when;
    const top = options.banner ? `<div class="${n % 2 ? 'site-alert' : 'strip'}">${blocks(options.banner)}</div>` : '';
    const meta =
      `<link rel="stylesheet" href="/assets/${theme}.css?v=${n}">` +
      (options.date && ['wp', 'news'].includes(theme)
        ? `<meta property="og:title" content="${heading}"><meta property="article:published_time" content="${options.date}T08:30:00Z">`
        : '');
    const wrap = (html: string, head = '') => bare(lang, title, top + html, meta + head);
    switch (theme) {
      case 'wp':
        return wrap(
          `<div id="page" class="site"><header id="masthead"><${n % 2 ? 'h1' : 'p'} class="site-title"><a href="/">${name}</a></${n % 2 ? 'h1' : 'p'}><nav class="main-navigation">${menu}</nav></header><div id="content"><main id="primary"><article class="hentry"><header class="entry-header">${h('h1', 'entry-title')}</header><div class="entry-content">${body}</div></article></main><aside class="widget-area">${search}<h2 class="widget-title">${words.latest}</h2>${recent}</aside></div><footer id="colophon">${foot}</footer></div>${cookies}`,
          '<meta name="generator" content="WordPress 6.2">',
        );
      case 'news':
        return wrap(
          `${cookies}<header><a class="logo" href="/">${name}</a><nav>${menu}</nav>${search}</header><div class="ad-slot" id="top-ad"></div><div class="grid"><${n % 2 ? 'article' : 'section'} class="story">${h('h1', 'headline')}${body}</${n % 2 ? 'article' : 'section'}><div class="rail"><h2>${words.latest}</h2>${text.includes('+teasers') ? recent : teasers}</div></div><footer>${menu}<small>${foot}</small></footer>`,
          '<script>window.dataLayer=window.dataLayer||[];</script><script async src="/assets/ads.js"></script>',
        );
      case 'gov':
        return wrap(
          `${cookies}<div role="banner"><a href="/"><img src="/crest.svg" alt="">${name}</a>${search}</div><div role="navigation">${menu}</div><ol class="crumbs"><li>${links[0]}</li></ol><main id="main-content">${h('h1')}${body}</main><div role="contentinfo">${foot}</div>`,
        );
      case 'old':
        return `<HTML><HEAD><META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=utf-8"><TITLE>${n % 2 ? name : title}</TITLE></HEAD><BODY BGCOLOR="${from.seed % 2 ? '#FFFFEE' : '#EEEEFF'}">${top}<TABLE WIDTH=760 BORDER=0><TR><TD COLSPAN=2><FONT SIZE=5 FACE="Verdana">${name}</FONT></TD></TR><TR><TD WIDTH=150 VALIGN=top>${links.join('<BR>')}</TD><TD VALIGN=top><FONT SIZE=4>${h('B')}</FONT><BR>${body.replace(/<p>/g, '').replace(/<\/p>/g, '<BR><BR>')}</TD></TR></TABLE><HR><FONT SIZE=1>${foot}</FONT></BODY></HTML>`;
      case 'shop':
        return wrap(
          `<div class="promo">Free delivery on orders over £${35 + 5 * from.seed}. Returns accepted for 30 days.</div><header><a href="/">${name}</a>${search}<nav>${menu}</nav></header><main>${h('h1', 'page-title')}${body}<section class="related"><h2>Customers also viewed</h2>${recent}</section></main><footer>${blocks('Hear about offers first. ¶ F:Email;Sign up')}${foot}</footer>${cookies}`,
        );
      case 'forum':
        return wrap(
          `<div id="wrap"><div class="headerbar"><h1>${name}</h1>${search}</div><div class="navbar">${menu}</div><div id="page-body">${h('h2')}<div class="panel"><div class="inner">${body}</div></div><div class="stat-block">Users browsing this board: no registered users and ${2 + (n % 9)} guests</div></div><div class="copyright">All times are UTC. ${foot}</div></div>`,
        );
      case 'docs':
        return wrap(
          `<nav class="side"><a href="/">${name}</a>${search}${menu}${recent}</nav><div class="document" role="main">${h('h1')}${body}</div><footer>Was this page helpful? <button>Yes</button><button>No</button> ${foot}</footer>`,
        );
      case 'divs':
        return wrap(
          `<div class="w"><div class="t1"><a href="/"><img src="/logo.png" alt="${name}"></a>${links.join(' ')}</div><div class="c2"><div class="l">${h('div', 'tit')}<div class="txt">${body}</div></div><div class="r"><span>${words.latest}</span>${recent}</div></div><div class="b9">${foot}</div></div>${cookies}`,
        );
      default:
        throw new Error(`No theme ${theme}`);
    }
  }

  const home = () => page('', `${ABOUT[lang]} ¶ +teasers`);
  const section = () => page(words.menu[1], '+teasers');
  function ordinary(path: string): string | undefined {
    const at = path.split('?')[0];
    const story = stories.find((s) => s.path === at);
    if (story) return page(story.title, story.text, { date: '2018-05-14' });
    if (path === '/' || path.startsWith('/?')) return home();
    if (at === menuPaths[1]) return section();
    if (at === menuPaths[2]) return page(words.menu[2], ABOUT[lang]);
    if (at === menuPaths[3])
      return page(words.menu[3], `${ABOUT[lang].split(/(?<=\.) (?=\p{Lu})/u).at(-1)} ¶ office@post.example`);
    const extra = extras.find(([p]) => p === at);
    if (extra)
      return page(
        extra[1],
        /Log in|account|Register/.test(extra[1])
          ? '@login'
          : `<ul>${stories
              .filter((_, i) => (i + at.length) % 2)
              .map((s) => `<li><a href="${s.path}">${s.title}</a></li>`)
              .join('')}</ul>`,
      );
    return undefined;
  }
  return {
    n,
    lang,
    name,
    stories,
    page,
    home,
    section,
    ordinary,
    sectionPath: menuPaths[1],
    lost: () => page(words.lost, `${words.lostText} ¶ @search`),
  };
}
export type Dress = ReturnType<typeof dress>;
