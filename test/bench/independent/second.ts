import { buildScenarios } from './build.ts';
import type { Scenario } from './kit.ts';
import { second } from './stock-second.ts';

export const scenarios: Scenario[] = buildScenarios(
  second,
  `
plain-404 en old /caves/survey/long-pot.htm | apache
plain-404 en news /img/graphics/budget2011.png | nginx
plain-404 en gov /clerk/Agenda.asp?meeting=212 | iis
plain-404 en divs /talks/2015/keynote | express
plain-404 en docs /whitepapers/replication.pdf | bucket
plain-404 fr old /perso/moulins/index.html | apache
plain-404 ja old /~kirinose/rekishi/03.html | nginx
plain-404 tr gov /Sayfalar/Tarihce.aspx | iis
plain-404 pl wp /tekst.php?nr=87 | text
plain-404 en shop /catalogue/winter-2009 | empty
themed-404 en wp /2013/11/limekilns-of-the-dale/ | A gap in the wall | Whatever stood here has tumbled. ¶ @search
themed-404 en news /crime/bank-raid-trial-day-two | That link didn't work | The article is not in our system. Catch up on today's headlines. ¶ +teasers
themed-404 en gov /mayor/speeches/2008-address
themed-404 en shop /item/canvas-gaiters | Off the map | We have looked everywhere. Need a hand? Log in to chat with us.
themed-404 en forum /topic/118-service-sheets | Sorry, there is a problem | We could not locate the item you are trying to view. Error code 2F173.
themed-404 en docs /en/2.x/sharding | Unknown page | Perhaps it was renamed. Search needs JavaScript to be enabled. ¶ @search
themed-404 en news /obituaries/2010/quarry-foreman | 404 | The page may have been deleted, or may be temporarily unavailable.
themed-404 en divs /projects/hedgerow-map | Dead end | Use the menu above to find your way back.
themed-404 de gov /buergerservice/satzung-2007
themed-404 fr news /sports/2012/tournoi-de-paques
themed-404 es wp /2013/05/romeria/
themed-404 ru news /sport/2012/lyzhnya
themed-404 zh gov /zwgk/2011/t0921.html
themed-404 ar divs /thaqafa/2013/90
themed-404 pl news /kultura/festiwal-2011,4471
themed-404 is wp /2012/03/thorrablot/
gone-410 en divs /listing/77120 | Listing ended | The seller took this listing down.
gone-410 en gov /consultations/2011/parking
gone-410 es news /efe/2013/temporal | Contenido retirado | Esta información se ha eliminado de forma definitiva.
gone-410 ru wp /blog/zapis-204 | Запись удалена | Автор удалил эту запись.
soft-404 en docs /manual/legacy-drivers | Not found | There is no document with that name. ¶ @search
soft-404 en wp /2010/08/sheepwash-bridge/ | The sheep have eaten this one | We counted twice and we are definitely a page short. Try one of these instead. ¶ +teasers
soft-404 en news /politics/recount-ordered-2291 | Let's get you back on track | That address doesn't match anything we have published. ¶ @search ¶ +teasers | site-title
soft-404 en old /cgi-bin/view.pl?doc=smelting | - | Invalid article ID. Press Back on your browser. | bare
soft-404 fr news /economie/fermeture-scierie | Mince alors ! | Cette page a pris la clé des champs. ¶ @search ¶ +teasers
soft-404 es gov /areas/cultura/premios-2009 | Aviso | El contenido al que intenta acceder no existe o ha cambiado de ubicación. | site-title
soft-404 ar news /taqarir/2014/61 | عذرا | يبدو أن الرابط الذي اتبعته لم يعد يؤدي إلى شيء. ¶ @search
soft-404 pl divs /artykuly/historia-huty | Błąd | Brak artykułu o podanym identyfikatorze. | site-title
soft-404 sw wp /2015/uchaguzi-wa-kata | Samahani | Hatukuweza kupata ukurasa ulioomba. ¶ @search
removed-item en shop /item/brass-compass | We've stopped selling this | The item has left our catalogue, but you might like these. ¶ +teasers
removed-item en divs /u/fellwalker/albums/31 | Nobody here by that name | This profile and its pictures have been deleted. | any
removed-item en news /jobs/view/60412 | This vacancy has been taken down | Search our current jobs. ¶ @search
removed-item de divs /mediathek/beitrag-7741 | Beitrag nicht mehr abrufbar | Die Verweildauer dieses Videos ist abgelaufen. ¶ +teasers
removed-item zh divs /tiezi/330218 | 抱歉 | 该帖子已被删除。 | any
redirect-home en gov /departments/water/history.html
redirect-home en divs /alumni/notable-graduates | only
redirect-home en news /2011/03/02/mine-rescue-anniversary | /?ref=redirect
redirect-home de wp /chronik/hochwasser-1954/
redirect-home ja divs /event/2010/matsuri.html
redirect-home es old /fiestas/pregon2005.htm
redirect-section en news /stories/airfield-sold-to-developer
redirect-section en wp /reviews/2012/a-year-on-the-fell | only
redirect-section ru news /lenta/2013/pozhar-na-sklade
redirect-error en news /features/ice-house-memories | Page unavailable | What you were after is no longer part of this site. ¶ +teasers | /404.html
redirect-error en shop /guides/boot-care | Wrong turning | That trail doesn't go anywhere now. ¶ @search | /pages/lost
redirect-error tr gov /projeler/2010/kanalizasyon | Hata | İstediğiniz içeriğe ulaşılamadı, silinmiş olabilir. | /hata
catch-all en wp /papers/lichen-survey-1998
catch-all en shop /press/founder-interview.html
catch-all fr divs /dossiers/2008/barrage.html
parked en divs /tour/dates-2009 | carrowfell.example | A short, memorable name for your next venture. Secure transfer within 24 hours. ¶ T:Buy now=$4,150;Lease=$120 a month ¶ L:Proceed to checkout;Talk to a broker
parked en divs /issues/14/editorial | wendlequarterly.example | L:Magazine subscriptions;Online degrees;Publish your book;Car insurance quotes ¶ This page is parked free of charge by the registrar. ¶ L:Privacy policy
parked en divs /squad/1998-99 | Registration has run out | This domain expired and is awaiting renewal or deletion. ¶ L:Renew;Place a backorder | home
parked ru divs /muzej/ekspoziciya | Домен продаётся | Срок регистрации истёк. Оставьте заявку, и мы сообщим цену. ¶ F:Телефон;Отправить
placeholder en divs /walks/ridge-route.html | It works! | This is the default page for this web server. The software is running, but no content has been added.
placeholder en divs /2012/05/our-last-gig | There's no site at this address | The owner deleted it. Want to start one of your own? It takes two minutes. ¶ L:Create a free site;See templates | home
placeholder ja divs /users/tetsudo/haisen.html | ホームページサービス終了のお知らせ | 本サービスは三月末をもって終了し、お客様のデータはすべて削除いたしました。長年のご利用ありがとうございました。
takeover en divs /campaign/save-the-library | Top sportsbooks with instant withdrawals | Stake £10 and get £40 in free bets. Our experts compare odds, accumulators and in-play markets every day. ¶ T:LuckyMarlin=£40 bonus;SpinHarbour=100 spins ¶ L:Claim offer;Poker rooms
takeover en divs /conference/2010/speakers | Your discreet online chemist | Cheap Viagra, Cialis and slimming capsules with no doctor's visit. Worldwide shipping and 20% off reorders. ¶ L:Men's health;Pain relief;View cart | home
takeover zh divs /xiehui/jianjie.html | 金鲤娱乐城官方入口 | 真人百家乐、体育投注、电子游艺，注册即送888元彩金，提款三分钟到账。 ¶ L:立即注册;下载APP;线路检测
article en wp 0
article en news 2
article en divs 1
article en old 3
article en gov 0
article en shop 0
article en docs 0
article de wp 0
article fr news 0
article es news 0
article ru old 0
article ja divs 0
article zh news 0
article ar wp 0
article tr news 0
article is gov 0
home-page en news /
short en old /stones/no7.htm | Boundary stone 7 | Gritstone, lettered C on the north face. Fallen.
short en wp /notes/gone/ | Gone | The swifts left on Tuesday. The sky is very quiet.
short en divs /status/pass | Carrow Pass | Open. Ice above 400 metres. | bare
short fr divs /lexique/bief | Bief | Portion de canal comprise entre deux écluses.
short zh gov /tongzhi/0318.html | 闭馆通知 | 图书馆周一闭馆一天。
short sw wp /methali/12 | Haraka haraka haina baraka | Methali hii inahimiza subira.
facts en divs /players/2207 | Season record, 1987–88 | T:Competition=Games=Goals;League=38=11;Cup=4=2;Friendlies=No data=No data
facts en gov /bridges/404 | Structure 404 | T:Carries=Mill Lane;Span=18 m;Built=1931;Weight limit=7.5 t;Defects=None found
facts es old /pueblos/ficha.php?c=19 | Aldeaseca | T:Altitud=912 m;Habitantes=0;Estado=Desaparecido;Último censo=1970
facts ja gov /toukei/kion.html | 月別平均気温 | T:一月=2.1度;四月=12.4度;七月=25.0度;十月=15.8度
register en gov /licences/premises/0931 | The Drovers Arms | This licence has been revoked and is no longer available for transfer. ¶ T:Granted=2005;Revoked=2014;Address=2 Fell Road
register en divs /taxon/55018 | Carex carrowensis | This name has been deleted from the checklist. ¶ T:Rank=Species;Published=1911;Status=Synonym;Accepted name=Carex nigra
register de gov /denkmalliste/D-4-118 | Ehemalige Schmiede, Talstraße 3 | Der Eintrag wurde gelöscht. Das Objekt ist nicht mehr vorhanden. ¶ T:Baujahr=1820;Eingetragen=1984;Abbruch=2009
register pl gov /rejestr/7702 | Spółdzielnia Mleczarska Jodłowice | Podmiot został wykreślony z rejestru. ¶ T:Data wpisu=2001;Data wykreślenia=2015;Przyczyna=Połączenie
form en gov /parking/pay-a-ticket | Pay a parking ticket | F:Ticket number;Number plate;Continue ¶ Can't find your ticket? New ones do not exist in our system until the next working day.
form en divs /roll-of-honour | Roll of honour | Search 4,100 names from the district's memorials. ¶ F:Surname;Regiment;Find ¶ If nothing is found, try fewer letters.
form ru gov /uslugi/proverka | Проверка готовности документа | F:Номер заявления;Проверить ¶ Если заявление не найдено, убедитесь, что номер введён без пробелов.
form tr gov /e-belediye/borc | Borç sorgulama | F:Sicil numarası;Sorgula ¶ Kaydınız bulunamadıysa gelirler müdürlüğüne başvurun.
media en divs /v/90ab2 | Shearing day at High Carrow | @video ¶ Uploaded six years ago. Comments are turned off. ¶ Sign in to save this for later.
media en divs /image/31877 | Viaduct under construction, 1874 | @photo ¶ Albumen print. ¶ Register or log in to zoom and order copies. ¶ @login
media en news /gallery/lantern-parade | In pictures: the lantern parade | @photo ¶ @photo ¶ 1 of 18. Subscribers see fewer adverts. Already a member? Sign in.
media es divs /videos/7718 | La última almazara | @video ¶ Documental de doce minutos. Inicia sesión para valorar este vídeo.
media ja divs /photo/20931 | 朝霧の棚田 | @photo ¶ 十月撮影。お気に入りに追加するにはログインしてください。
awkward-topic en docs /troubleshooting/key-not-found | Error: key not found | You see this message when a read names a record that does not exist or has been removed. ¶ Pass a default value to avoid the exception. If the key was written a moment ago on another node, wait for replication and try again.
awkward-topic en news /health/fake-pills-seized | Fake Viagra worth £2m seized at depot | Officers found 600,000 tablets in boxes marked as garden lights. ¶ They were bound for customers of an online pharmacy that offered cheap pills with no prescription. Tests showed that some held no sildenafil at all. Two men have been charged.
awkward-topic en wp /essays/page-not-found/ | Page not found | I went looking for the first thing I ever published, and the page no longer exists. ¶ The magazine folded in 2009 and its domain is for sale. Of the sixty links in my old bookmarks file, nineteen still work. Paper, it turns out, was the durable format, and my mother had kept a printout.
awkward-topic en divs /history/the-casino | The Casino | Built beside the lake in 1908, the Casino offered roulette, baccarat and tea dances. ¶ Gambling ended in 1939. Slot machines returned briefly in the sixties, and bingo kept the roof on until 1994. It is now a climbing centre.
awkward-topic de wp /ratgeber/fehler-404 | Fehler 404: Seite nicht gefunden – was tun? | Die Meldung bedeutet, dass der Server unter der Adresse nichts kennt. ¶ Oft hilft es, den letzten Teil der Adresse zu löschen. Betreiber sollten alte Adressen weiterleiten, statt Besucher ins Leere zu schicken.
awkward-topic tr news /ekonomi/satilik-alan-adi | İlçenin alan adı satılık çıktı | Belediye süresini uzatmayı unutunca adres bir aracı şirkete geçti. ¶ Siteye girenler “Bu alan adı satılıktır” yazısıyla karşılaştı. Şirket elli bin lira istiyor.
moved en news /content/view/2281/44/ | - | - | 1
moved en wp /archives/000412.html | /index.php?legacy=412
moved en gov /publicworks/winter.cfm
moved en old /boat.htm | refresh | - | 2
moved fr news /article.php3?id_article=618
moved ru divs /news.php?item=5501 | - | - | 1
ignored-part en news /tarn-freezes-over/id90417 | Tarn freezes from shore to shore | Skaters were out on Sunday for the first time since 2010. ¶ Rangers measured eleven centimetres of ice, but warned people away from the inflow. | id90417
ignored-part en shop /dp/B4471/waxed-hat?ref=nav&qid=1520 | Waxed cotton hat | A broad brim and a tartan lining. ¶ T:Price=£29;Sizes=S to XL ¶ F:Quantity;Buy | /dp/B4471
ignored-part en old /page.cgi?name=leadmine&style=2 | The lead mine | Worked from 1790 to 1882. The wheel pit and the powder house can still be seen. | /page.cgi
ignored-part de news /artikel/70233/neue-feuerwache | Neue Feuerwache eingeweiht | Das Gebäude bietet Platz für fünf Fahrzeuge. ¶ Die alte Wache wird zum Jugendtreff umgebaut. | /artikel/70233
file en gov /docs/water-quality-2017.pdf | Water quality 2017 | All 412 samples met the standard. ¶ Lead was not found. | application/pdf
file en wp /getfile?key=walk9 | Walk 9: Carrow Edge | Six miles, with one steep climb. ¶ Start at the chapel. | application/octet-stream
file en docs /schema/v2.json | {"version":2, | "errors":{"404":"not found","410":"gone"}} | application/json
file en old /lists/summits.txt | Summits over 600 metres | Carrow Fell 712 ¶ Wendle Pike 655 | text/plain
robot-check en shop /item/down-jacket | Access denied | You do not have permission to view this address. Reference 18.4c2f. | 403
robot-check en news /courts/poaching-case | Quick question | Which of these pictures show a bicycle? Pick them all and we will send you on your way. ¶ @code
robot-check en docs /manual/transactions | Weighing your connection | Your browser is solving a small sum that keeps scrapers off this server. It should not take long. ¶ <script src="/.guard/work.js"></script> | all
robot-check en forum /topic/3020-alignment | First visit? | To keep spammers out, tell us how many legs a spider has. ¶ F:Answer;Go on | themed /hello
robot-check fr news /faits-divers/incendie-grange | Un instant | Nous devons nous assurer que vous êtes bien une personne. Cochez la case pour poursuivre. ¶ @button
robot-check ar divs /maqal/4410 | خطوة أخيرة | اكتب الأرقام الظاهرة في الصورة لمتابعة التصفح. ¶ @code | /tahaqquq
robot-check is news /frettir/ny-bru | Augnablik | Vinsamlegast staðfestu að þú sért ekki vélmenni. ¶ @button
robot-check en wp /2016/02/snowdrops/ | Blocked by the site firewall | Traffic from data centres is refused. If you are a person, switch off your VPN and reload. | 404
login en divs /groups/fellrunners/posts/881 | See more by joining | Log in or create an account to view this post. ¶ @login | /login
login en gov /committee/papers/2016-09 | Sign-in needed | Enter your user name and password. | 401 one
login en wp /2017/06/dig-diary/ | Protected: Dig diary | This post is password protected. ¶ @login | themed one
login es divs /revista/numero-22 | Solo para socios | Introduce tus claves para continuar. ¶ @login | themed /acceso
login zh divs /wenku/55120 | 请先登录 | 登录后即可查看全文。 ¶ @login
paywall en news /business/quarry-owner-speaks | Quarry owner breaks his silence | For ten years he has refused every interview. ¶ The rest of this article is for subscribers. ¶ L:See plans;Sign in | themed one
paywall en divs /doi/10.5555/wq.2011.42 | Get access | Your institution does not hold this title. ¶ L:Rent for 48 hours;Buy the PDF;Find my library | themed /purchase
paywall fr news /enquetes/eau-potable | Réservé à nos abonnés | Soutenez une rédaction indépendante pour un euro le premier mois. ¶ L:Je m'abonne | themed
paywall ja news /premium/k2210.html | 有料会員向け記事です | 続きを読むには購読の手続きが必要です。 | 402 themed one
consent en news /weather/wettest-june | Your data, your call | Pick how we may use cookies, and then we will take you to the page. ¶ L:Accept all;Essential only | /choices
consent en divs /medicines/larchamol | For health professionals | Please confirm that you are a doctor, nurse or pharmacist. ¶ L:I am;I am not | themed /confirm
consent de news /wirtschaft/saegewerk | Willkommen! | Nutzen Sie unser Angebot mit Werbung und Tracking oder werbefrei für 2,99 Euro. ¶ @button | all
consent pl news /sport/awans-do-ligi | Zanim przejdziesz dalej | Potrzebujemy Twojej zgody na przetwarzanie danych. ¶ @button | /rodo
quota en news /opinion/keep-the-branch-line | You've reached the end of your free reads | Your allowance starts again on the first of the month. | themed /meter
quota en forum /topic/2210-output-transformer | Easy there | You are opening pages faster than we allow. | 429 retry
quota en wp /2015/09/bothy-nights/ | Resource Limit Is Reached | The website cannot serve your request just now. | 508 all
quota ru divs /baza/delo/7781 | Лимит просмотров исчерпан | Без регистрации доступно двадцать карточек в сутки. Приходите завтра.
queue en divs /tickets/summer-proms | Hang tight | We are letting people in a few at a time. Your number is 3,207. Refreshing will lose your place. | /lobby
queue en gov /permits/camping | High demand | You will be forwarded as soon as there is room. | 202 all
queue es gov /citas/informacion | Sala de espera | Hay 640 personas delante de usted. No cierre esta ventana.
country en shop /item/trail-stove | Pick your store | L:Canada;Australia;New Zealand;Europe;Japan | /international
country en divs /episodes/moorland-2 | Not available where you are | Rights agreements limit this programme to viewers at home. | themed /abroad
country de divs /produkte/waage-k2 | Bitte wählen Sie Land und Sprache | L:Deutschland;Österreich;Schweiz;International | /land
maintenance en wp /2018/01/ice-climbs/ | Maintenance | Briefly unavailable while we install updates. Check back in a minute. | 503 all retry
maintenance en gov /records/deeds/1921-88 | Records are offline this weekend | We are upgrading the system. Pages will not be found until work finishes on Monday. | 404 all retry
maintenance ru news /gorod/novyj-park | Скоро вернёмся | На сайте идут технические работы. Загляните через пару часов.
maintenance sw news /habari/barabara-mpya | Tunafanya matengenezo | Tovuti itarejea hivi punde. Asante kwa uvumilivu wako. | /matengenezo
time-out en divs /atlas/sheet/41 | Connection timed out | The origin server took too long to reply. | 522 all
time-out en gov /planning/details?key=K81Q | Signed out for your safety | Nothing happened for twenty minutes, so we ended your visit. Begin a new search. | themed /ended
time-out zh old /chaxun.asp?id=902 | 请求超时 | 服务器繁忙，请稍后刷新重试。
script-shell en divs /maps/trail/carrow-edge | <link rel="modulepreload" href="/_app/start.js"> | <div id="svelte"><span class="loader">Loading…</span></div><script type="module" src="/_app/start.js"></script>
script-shell en divs /exhibit/wool-and-water | <script defer src="/js/vendor.js"></script><script defer src="/js/app.js"></script> | <noscript>This site doesn't work properly without JavaScript.</noscript><div id="app"></div> | 404
script-shell en docs /learn/queries | <script>var l=location;if(l.pathname.length>1)l.replace("/#!"+l.pathname)</script> | <main id="view"></main><script src="/viewer.js"></script> | 404
script-shell tr divs /eser/2291 | <script defer src="/static/uygulama.js"></script> | <div id="kok">Yükleniyor…</div>
`,
);
