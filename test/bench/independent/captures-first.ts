import { buildCaptures } from './build.ts';
import type { Capture } from './kit.ts';
import { first } from './stock-first.ts';

const works = buildCaptures(
  first,
  true,
  `
exact-title en news http://courier.example/local/footbridge-reopens | 2016-06-02 2016-05-14 2016-05-30 | = | #0
exact-title de news http://anzeiger.example/lokales/freibad | 2019-01-11 2017-05-20 2017-06-01 | = | #0
exact-title ja divs http://hanagi.example/articles/5521 | 2015-08-03 - 2015-07-01 | = | #0
exact-title ar news http://sawt.example/akhbar/1204 | 2020-02-09 2019-11-02 - | = | #0
exact-title en forum http://latheshed.example/t/812 | 2014-03-19 - 2014-01-08 | = | #0
shortened-title en wp http://fenwarden.example/terns-return/ | 2013-07-20 2013-06-04 2013-06-10 | Little terns return | #1
shortened-title es news http://faro.example/comarca/7712 | 2018-09-01 2018-03-12 - | El viejo faro abrirá... | #0
shortened-title en old http://heritage.example/rope.htm | 2005-02-14 - 2007-10-02 | Last Ropewalk - Heritage pages | #2
translated-title ru news http://vestnik.example/n/8841 | 2017-05-30 2017-04-11 2017-04-20 | Lake ferry to start running in May | #0
translated-title zh divs http://lanxi.example/2014/301.html | 2014-12-01 - 2014-11-15 | Repairs to century-old stone bridge completed | #0
translated-title pl wp http://glos.example/?p=615 | 2021-03-08 2020-10-22 2021-01-05 | Old mill to become a cultural centre (in Polish) | #0
made-up-title en news http://courier.example/story/20931 | 2012-06-17 - 2012-06-01 | Report on late transport for hospital staff | #3
made-up-title en gov http://skellbridge.example/services/allotments | 2019-04-04 - 2019-03-30 | Council web page | #1
made-up-title fr wp http://valmorin.example/halle-renovee | 2016-10-10 - - | Article in the local press | #0
missing-title tr news http://akcinar.example/haber/tarihi-carsi | 2018-07-07 - 2018-06-21 | - | #0
missing-title en docs http://quillstream.example/guide/batches | 2020-01-15 - - | - | #1
short en old http://heritage.example/wells/ladywell.html | 2004-09-09 - 2006-02-11 | = | Lady Well | Stone basin, probably medieval. Dry since 1976.
short cy wp http://llais.example/sioe | 2015-09-12 2015-08-20 - | = | #1
table en gov http://skellbridge.example/elections/2011/mill-ward | 2011-06-01 2011-05-06 2011-05-09 | 2011 election results: Mill ward | Mill ward, May 2011 | T:Party=Votes;Residents=655;Independent=590;Harbour Alliance=212;Turnout=38%
table en divs http://register.example/charity/30418 | 2018-02-20 - 2018-02-02 | = | Skell Seamen's Rest | This charity has been removed and no longer exists. ¶ T:Registered=1964;Removed=2009;Reason=Funds transferred
banner en gov http://skellbridge.example/services/garden-waste | 2020-04-18 - 2019-09-12 | = | #0 | - | <h2>Our offices are closed</h2> ¶ Some services are temporarily unavailable. Please do not visit in person.
banner en news http://courier.example/features/ropewalk | 2021-11-03 2010-02-06 2012-03-01 | = | #2 | - | This site is no longer updated. Some pages have been removed and links may not work.
banner de wp http://erlenbrueck.example/orgel | 2019-06-06 2019-04-28 - | Orgel kehrt zurück | #1 | - | Wegen Wartungsarbeiten ist die Anmeldung zurzeit nicht möglich.
new-address en news http://courier.example/story.php?id=771 https://www.courier.example/wildlife/little-terns-return | 2017-01-23 2011-06-09 2011-07-01 | = | #1
new-address et gov http://kaldakula.example/index.php?id=92 https://vald.example/uudised/sadam | 2019-08-14 - 2016-05-05 | Sadam sai uue kai | #0
home-page en wp http://heritage.example/ | 2014-05-05 - 2014-04-29 | =site | #home
home-page fr gov http://valmorin.example/ | 2017-03-03 - 2017-02-10 | Official website | #home
pdf en pdf http://skellbridge.example/files/harbour-plan.pdf | 2013-10-01 2012-11-01 2013-09-14 | = | Harbour Management Plan 2012 | The channel will be dredged every third year. ¶ Moorings are to increase from 80 to 110.
pdf en pdf http://fenwarden.example/dl?id=17 | 2016-01-30 - 2015-12-12 | Newsletter no. 17 | Fenwarden Newsletter 17 | Water voles were recorded on nine of twelve ditches.
awkward-topic en wp http://review.example/not-found | 2018-04-02 2018-03-15 2018-03-20 | = | Not found: the paintings that vanished in 1941 | Eleven canvases left the gallery by lorry and were never seen again. ¶ The driver's log survives, and shows a stop of four hours that nobody has explained. A new exhibition hangs empty frames in their places.
`,
);

const others = buildCaptures(
  first,
  false,
  `
notice en bare http://courier.example/local/quay-wall-collapse | 2021-05-02 2014-01-07 2014-01-09 | Quay wall collapses in storm | Bear with us | We are making sure your connection is in order. This takes a few seconds.
notice en divs http://records.example/ship/2210 | 2019-09-09 - 2019-08-01 | - | You have read your fill | Visitors get five look-ups a day. Come back tomorrow for more.
notice en wp http://fenwarden.example/2012/bittern/ | 2018-03-12 2012-02-19 - | A bittern at last | Gone fishing | Whatever used to be here has swum off. ¶ @search ¶ +teasers
notice de bare http://anzeiger.example/politik/umgehung | 2020-10-04 2016-09-01 - | Umgehungsstraße wird teurer | Sie haben die Wahl | Lesen Sie mit Werbung weiter oder schließen Sie ein Pur-Abo ab. ¶ @button
notice zh bare http://lanxi.example/2011/77.html | 2016-07-21 - 2012-04-04 | - | 温馨提示 | 系统正在升级，给您带来不便，敬请谅解。
notice en forum http://latheshed.example/t/330 | 2015-02-02 - 2013-11-20 | Serial numbers by year | Information | Guests cannot view this part of the board. ¶ @login
expired en news http://courier.example/wire/ap8812 | 2009-08-30 2009-05-02 2009-05-03 | Trawler crew rescued off headland | Past its date | Agency reports stay on our site for thirty days only. ¶ +teasers
expired ja news http://hanagi.example/articles/2013-118 | 2014-06-01 2013-11-08 2013-11-09 | 市民球場の建て替え決定 | 掲載期間が終了しました | この記事の公開は終わりました。最新のニュースはトップページをご覧ください。
expired es news http://faro.example/agencias/5520 | 2012-12-12 2011-07-19 - | Incendio en la sierra obliga a desalojar dos aldeas | Noticia caducada | Los teletipos solo se conservan durante un mes.
signpost en gov http://skellbridge.example/museum/roman-hoard http://skellbridge.example/finding-things | 2018-01-16 - 2011-04-08 | The Skell hoard | Looking for something? | We have reorganised our website. These links may help. ¶ L:Services A to Z;National web archive;Contact us
signpost en divs http://institute.example/pubs/wp14.html | 2016-05-25 2003-01-01 2009-06-06 | Working paper 14: Rents in coastal towns | We have joined the university | The institute's work now continues in the School of Geography. Please update your bookmarks. ¶ L:Visit the school
signpost fr gov http://valmorin.example/histoire/chateau | 2019-02-07 - 2013-08-18 | Histoire du château | Notre site fait peau neuve | Retrouvez toutes vos rubriques à notre nouvelle adresse. ¶ L:Découvrir le nouveau site
empty-frame en raw http://heritage.example/mills/post-mill.html | 2011-03-03 - 2008-05-12 | The post mill at Drove End | heritage.example | <frameset rows="100%,*"><frame src="http://forwarding.example/?d=heritage"><noframes>Your browser does not support frames.</noframes></frameset>
empty-frame en raw http://review.example/essays/silt | 2021-07-19 2015-03-02 - | A short history of silt | The Harrowdene Review | <div id="root"></div><script src="/bundle.js"></script>
empty-frame en news http://courier.example/article.aspx?id=5190 | 2013-01-27 2007-10-10 2008-01-02 | Cinema to close after 70 years | - | <div class="article-body"></div>
portal en bare http://members.isp.example/~skell/choir.html http://www.isp.example/ | 2012-09-14 - 2005-03-20 | History of the Skell Male Choir | Your day starts here | @search ¶ L:Mail;Weather;Horoscopes;Celebrity;Cars;Dating;Shopping ¶ Switch to fibre and get three months free.
portal ru bare http://kraeved.hosting.example/usadba.htm | 2015-11-11 - 2009-02-14 | Усадьба на холме | Почта, новости, погода | @search ¶ L:Почта;Игры;Гороскопы;Знакомства;Курсы валют ¶ Создайте свой сайт бесплатно.
squatter en bare http://skellrunners.example/records | 2019-12-01 - 2010-06-15 | Club records | skellrunners.example | This name could be yours. Our brokers reply within a day. ¶ F:Email;Enquire
squatter en bare http://ottertrust.example/survey-2008 | 2022-03-14 2008-10-01 2009-01-12 | Otter survey 2008 | Situs slot gacor hari ini | Daftar sekarang dan dapatkan bonus deposit 100%. Jackpot terbesar setiap hari. ¶ L:Daftar;Login;RTP live
squatter en wp http://folkweek.example/lineup | 2021-08-08 - 2011-07-30 | Folk Week 2011 line-up | Seven signs that you need a new roof @2021-02-02 | A roof lasts about twenty-five years. Curling shingles and damp in the loft are the first warnings. ¶ Our trusted partners offer free quotes and easy finance, so call today.
other-edition en gov http://skellbridge.example/elections/results | 2019-06-01 2015-05-08 2015-05-10 | District election results 2015 | District election results 2019 @2019-05-03 | T:Party=Seats;Residents=17;Independent=9;Harbour Alliance=6
other-edition en old http://regatta.example/winners.html | 2006-09-20 2012-08-12 2012-08-15 | Regatta winners 2012 | Regatta winners 2006 | T:Single sculls=Ottersmouth;Coxed fours=Skellbridge;Eights=Harrowdene
other-edition de divs http://stadtlauf.example/ergebnisse | 2018-10-02 - 2013-09-30 | Ergebnisse Stadtlauf 2013 | Ergebnisse Stadtlauf 2018 | Bei Sonnenschein kamen 940 Läufer ins Ziel. ¶ T:5 km=16:42;10 km=33:18
other-edition en pdf http://skellbridge.example/files/accounts.pdf | 2020-11-20 2014-09-01 2014-10-10 | Statement of Accounts 2013/14 | Statement of Accounts 2019/20 | For the year ended 31 March 2020.
front-page en news http://courier.example/2007/lido-saved http://courier.example/ | 2018-05-20 2007-03-14 2007-04-01 | Lido saved by anonymous gift | #home
front-page pl divs http://glos.example/artykul/2291 | 2018-06-30 2010-09-09 - | Powódź zniszczyła most kolejowy | #home
front-page en news http://courier.example/news/bypass-inquiry http://courier.example/news/ | 2018-05-16 - 2009-10-21 | - | #section
reused-address en news http://courier.example/today/story2.html | 2016-05-15 2004-02-11 2004-02-11 | Fish market moves to new site | #3 @2016-05-14
reused-address tr news http://akcinar.example/haber.php?id=12 | 2019-05-29 2008-12-03 2009-01-15 | Belediye başkanı istifa etti | #1 @2019-05-20
reused-address en wp http://review.example/?p=41 | 2020-07-04 2009-04-22 2010-01-03 | An interview with the lighthouse keeper | #1 @2020-06-11
`,
);

export const captures: Capture[] = [...works, ...others];
