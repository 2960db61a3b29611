import { buildCaptures } from './build.ts';
import type { Capture } from './kit.ts';
import { second } from './stock-second.ts';

const works = buildCaptures(
  second,
  true,
  `
exact-title en wp http://drystone.example/observatory-dome | 2018-12-01 2018-08-19 2018-09-02 | = | #0
exact-title fr news http://brevanne.example/infos/canal | 2015-07-14 2015-04-13 - | = | #0
exact-title zh news http://yunfeng.example/bendi/a7710.shtml | 2013-10-05 2013-09-03 2014-02-17 | = | #0
exact-title ru old http://vedomosti.example/tram.htm | 2008-03-22 - 2009-01-30 | = | #0
exact-title en shop http://brackenhold.example/item/storm-kettle | 2017-11-26 - 2017-11-01 | = | #1
shortened-title en news http://tribune.example/stories/77120 | 2014-09-18 2014-08-27 2014-09-01 | Bronze Age boat | #2
shortened-title de divs http://bote.example/region/4410 | 2020-02-02 2019-03-16 - | Dorfladen eröffnet | #0
shortened-title en news http://observer.example/cheese | 2011-05-09 - 2011-04-24 | HILL DAIRY DOUBLES OUTPUT :: Observer Online | #1
translated-title ja news http://kirinose.example/local/k0412.html | 2019-11-30 2019-10-08 2019-10-20 | Closed school becomes a sake brewery | #0
translated-title ar divs http://sanabel.example/mahalli/880 | 2021-06-15 - 2021-05-02 | Solar plant supplies five villages with electricity | #0
translated-title is wp http://hvalvik.example/?p=208 | 2016-08-08 2016-05-21 - | New swimming pool opens in town | #0
made-up-title en old http://fieldclub.example/news4.htm | 2006-04-04 - 2006-03-12 | Details of the young musicians' success | #3
made-up-title en docs http://larchbase.example/manual/backups | 2021-01-19 - 2020-12-28 | Official documentation | #0
made-up-title es news http://torrealba.example/local/mosaico-romano | 2012-07-01 - - | Archived copy | #0
missing-title pl news http://kurier.example/region/waskotorowka | 2017-06-12 - 2017-05-30 | - | #0
missing-title en forum http://valvecorner.example/topic/4410-hum-after-recap | 2015-10-23 - - | - | #0
short en divs http://gazetteer.example/place/wendle-pike | 2012-02-12 - 2013-06-06 | = | Wendle Pike | Hill, 655 metres. First recorded in 1279.
short sw wp http://mtoziwa.example/habari/soko | 2020-09-01 2020-07-11 - | = | #1
table en old http://league.example/tables/1994.html | 2003-12-12 - 2008-08-19 | Final league table, 1993–94 season | Division One 1993/94 | T:Team=P=Pts;Tarnside=26=58;Wendlemere=26=55;Carrow Miners=26=41;Pellam=26=19
table en gov http://tarnside.example/schools/2204 | 2019-03-27 - 2019-03-01 | Establishment record: High Carrow School | High Carrow School | This establishment is closed. Its inspection reports are no longer available. ¶ T:Opened=1872;Closed=2006;Pupils at closure=11
banner en gov http://pellam.example/residents/dog-licences | 2019-01-09 - 2018-06-14 | = | #1 | - | <h1>Service interruption</h1> ¶ Because of a lapse in funding this website is not being maintained, and enquiries will not be answered.
banner en wp http://quarterly.example/bronze-age-boat | 2022-02-22 2014-08-27 2015-01-10 | = | #2 | - | We have moved! You are looking at our old site, which will be switched off soon. Sign in on the new one to keep your subscription.
banner es divs http://torrealba.example/local/banda | 2020-05-05 2018-06-02 - | La banda cumple cien años | #1 | - | Hemos detectado un bloqueador de anuncios. Desactívalo o suscríbete para apoyarnos.
new-address en news http://ledger.example/content/view/912/ https://tribune.example/stories/school-orchestra-final | 2018-10-10 2009-02-17 2009-03-03 | = | #3
new-address tr news http://golpinarca.example/detay.asp?id=66 https://www.golpinarca.example/yerel/kus-gozlem-kulesi | 2020-08-21 - 2014-04-15 | Kuş gözlem kulesi yapıldı | #0
home-page en old http://fieldclub.example/ | 2005-06-18 - 2005-09-01 | Home page | #home
home-page ja gov http://kirinose.example/ | 2018-07-07 - 2018-06-30 | =site | #home
pdf en pdf http://pellam.example/docs/tree-strategy.pdf | 2017-04-12 2016-10-01 2017-02-02 | Urban Tree Strategy | Urban Tree Strategy 2016-2026 | Canopy covers 14 per cent of the city. ¶ The target is 20 per cent within ten years.
pdf en pdf http://fieldclub.example/trans/v31p12.pdf | 2010-01-25 - - | - | Mosses of Carrow Fell | Ninety-four species were recorded over three summers.
awkward-topic en news http://tribune.example/business/jackpot | 2016-03-09 2016-03-01 2016-03-04 | = | Casino refuses to pay slot jackpot, blaming error | A pensioner who saw £84,000 flash up on a slot machine has been offered a free dinner instead. ¶ The casino says that a fault voids all bets and bonuses. The gambling regulator has taken the machine away for tests.
`,
);

const others = buildCaptures(
  second,
  false,
  `
notice en bare http://tribune.example/stories/dam-inspection | 2022-01-18 2017-06-06 2017-06-08 | Dam passes safety inspection | Nearly there | Slide the arrow to the right to show that you are a reader and not a program. ¶ @button
notice en gov http://pellam.example/records/map/1880 | 2016-11-02 - 2016-09-14 | - | Your visit has lapsed | We close idle connections after a quarter of an hour. Return to the start to carry on.
notice en shop http://brackenhold.example/about/history | 2019-04-23 - 2012-12-05 | A century of bootmaking | You've wandered off the path | There is nothing out here but heather. ¶ @search
notice fr bare http://brevanne.example/infos/usine | 2021-03-30 2015-01-20 - | L'usine de papier change de mains | Patience… | Vous êtes nombreux à nous rendre visite. Votre tour arrive dans quelques minutes.
notice ru bare http://vedomosti.example/n/3302 | 2018-08-16 - 2013-05-05 | - | Доступ ограничен | Мы заметили необычную активность из вашей сети. Повторите попытку позже.
notice en news http://observer.example/long-reads/slate | 2020-06-06 2018-10-13 2018-10-14 | The last slate splitters | Join us to read on | Unlimited local journalism from £4 a month. ¶ L:Start a trial;I already have an account
expired en news http://ledger.example/apnews/20070412 | 2007-09-09 2007-04-12 2007-04-13 | Governor signs water compact | Moved to the morgue | Items older than two weeks are taken off the site. Back copies can be ordered from our front desk.
expired de news http://bote.example/dpa/99120 | 2014-04-14 2012-11-28 - | Landtag beschließt Schulreform | Depubliziert | Aus lizenzrechtlichen Gründen dürfen wir diese Meldung nicht länger zeigen. ¶ +teasers
expired zh divs http://yunfeng.example/gg/2210.html | 2015-05-19 2012-03-08 2012-04-01 | 关于调整公交线路的公告 | 信息已过期 | 该信息已超过发布期限，请返回首页浏览其他内容。
signpost en gov http://tarnside.example/parks/history http://tarnside.example/new-council | 2021-09-27 - 2014-07-22 | History of Jubilee Park | A new council for the area | On 1 April the borough was merged with its neighbours. Choose a topic to find the service you need. ¶ L:Bins;Benefits;Planning;Leisure
signpost en docs http://larchbase.example/1.2/limits | 2020-10-15 - 2015-02-09 | Size limits in version 1.2 | Where did the old manuals go? | We only host documentation for supported releases. ¶ L:Latest manual;Upgrade guide;Ask the community
signpost es gov http://torrealba.example/archivo/fuero | 2018-12-03 - 2010-10-10 | El fuero de 1214 | Estrenamos portal | Hemos reorganizado los contenidos. Utilice el buscador o el mapa web. ¶ @search
empty-frame en raw http://minehistory.example/shafts.htm | 2009-07-07 - 2004-11-16 | Shafts and levels of Carrow mine | Untitled Document | <iframe src="about:blank" width="100%" height="100%" frameborder="0"></iframe>
empty-frame pl raw http://kurier.example/region/huta | 2022-05-11 2016-02-04 - | Huta zwolni dwieście osób | Kurier Jodłowicki | <div id="app"><span>Ładowanie…</span></div><script src="/app.js"></script>
empty-frame en old http://fieldclub.example/show.php?a=19 | 2012-08-29 - 2007-03-18 | Ring ouzels on the Edge | - | Posted by: ¶ Date: ¶ L:Print this article;Email to a friend
portal en bare http://homepages.netlink.example/valves/history.html http://netlink.example/start | 2014-02-13 - 2003-10-09 | A history of the Tarnside valve works | Welcome to Netlink | L:Check email;Top stories;Lottery numbers;TV guide;Travel deals;Games ¶ @search ¶ Add a mobile plan for £8 a month.
portal ja bare http://hp.provider.example/~shiro/ato.html http://www.provider.example/ | 2017-04-20 - 2008-06-01 | 霧ノ瀬城跡を歩く | インターネットをもっと便利に | L:メール;ニュース;天気;占い;ショッピング ¶ 光回線、今なら工事費無料。
squatter en bare http://wendlechoir.example/about | 2018-03-05 - 2009-09-19 | About the choir | wendlechoir.example | Popular topics ¶ L:Singing lessons;Sheet music;Hearing aids;Cruise deals ¶ Interested in this name? Contact the owner.
squatter de bare http://heimatverein.example/muehle | 2021-12-12 - 2011-02-27 | Geschichte der Obermühle | Die besten Online-Spielbanken ohne Limit | Sichern Sie sich 150 Freispiele und bis zu 1.000 Euro Bonus. Auszahlung in Minuten. ¶ L:Jetzt spielen;Testberichte
squatter en wp http://filmdays.example/awards | 2020-09-17 2010-11-21 2010-12-01 | Film Days announces prize winners | How to choose an essay writing service @2020-04-04 | Deadlines pile up, and every student needs help now and then. ¶ Look for native writers, free revisions and a money-back promise. Our favourite starts at $9 a page.
other-edition en divs http://bookprize.example/shortlist | 2021-10-01 2016-09-13 2016-09-20 | The 2016 shortlist | The 2021 shortlist | Four books remain in the running for this year's prize. ¶ L:Salt Ledger;The Ninth Gate Road;Winter Bees;A Map of Small Rivers
other-edition en gov http://pellam.example/about/population | 2004-05-24 2011-12-01 2012-01-17 | Population: 2011 census | Population: 2001 census | T:Residents=18,204;Households=7,611;Median age=39
other-edition fr wp http://festival.example/programme | 2019-07-02 - 2012-07-10 | Programme de la 8e édition (2012) | Programme de la 15e édition (2019) | Trois jours de concerts au bord du canal, du 12 au 14 juillet 2019. ¶ T:Vendredi=Fanfares;Samedi=Bal;Dimanche=Chorales
other-edition en pdf http://railway.example/timetable.pdf | 2018-06-19 2010-05-01 2010-06-06 | Summer timetable 2010 | Summer timetable 2018 | Valid from 20 May to 30 September 2018.
front-page en wp http://drystone.example/2009/sheepfolds http://drystone.example/ | 2019-01-21 2009-06-30 2010-02-14 | Counting the sheepfolds | #home
front-page ar news http://sanabel.example/news.php?id=310 | 2018-09-24 2011-03-15 - | افتتاح المستشفى الجديد | #home
front-page en gov http://pellam.example/press/2010/fire-chief-retires http://pellam.example/latest | 2018-07-13 - 2010-08-08 | - | #section
reused-address en old http://fieldclub.example/latest.htm | 2014-09-03 2002-05-05 2002-05-20 | Rare orchid found in churchyard | #2 @2014-08-27
reused-address ru news http://vedomosti.example/news/15 | 2020-08-30 2007-02-12 2007-03-01 | Завод отметил полувековой юбилей | #1 @2020-08-17
reused-address en news http://observer.example/frontpage/lead | 2017-03-15 2006-10-31 2006-10-31 | Hospital wing to shut by spring | #1 @2017-03-14
`,
);

export const captures: Capture[] = [...works, ...others];
