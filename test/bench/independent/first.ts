import { buildScenarios } from './build.ts';
import type { Scenario } from './kit.ts';
import { first } from './stock-first.ts';

export const scenarios: Scenario[] = buildScenarios(
  first,
  `
plain-404 en old /~archive/mills/chapter3.html | apache
plain-404 en wp /wp-content/uploads/2013/02/survey.pdf | nginx
plain-404 en gov /Documents/Minutes/2009-03.aspx | iis
plain-404 en docs /v1/api/streams | express
plain-404 en divs /reports/2014/annual.pdf | bucket
plain-404 de old /verein/chronik.htm | apache
plain-404 ru divs /arhiv/2011/07/1932.html | nginx
plain-404 zh divs /content/2010-04/12/content_88213.htm | iis
plain-404 es wp /ver_noticia.php?n=441 | text
plain-404 en news /sport/2008/cup-replay | empty
themed-404 en wp /2012/09/a-walk-to-the-saltings/ | Nothing growing here | This patch is bare. A search may turn up what you came for. ¶ @search
themed-404 en news /local/school-merger-vote-10442 | We can't find that story | It may have been moved when we changed our website. ¶ +teasers
themed-404 en gov /planning/local-plan-2006
themed-404 en shop /products/tin-lantern | Sold out of that page | Try our new arrivals instead. ¶ +teasers
themed-404 en forum /viewtopic.php?t=3391 | Information | The requested topic does not exist.
themed-404 en docs /0.9/plugins.html | 404 | This version of the manual has no such page. Try again with the search box.
themed-404 en news /opinion/why-the-harbour-matters | Error 404 | There is no article at this address. Subscribers can sign in to browse the digital edition. ¶ @login
themed-404 en divs /people/fellows/1999 | Lost? | If you think something should be here, tell the webmaster or try again later.
themed-404 de news /sport/kreisliga-2013-spieltag-9
themed-404 fr gov /urbanisme/enquete-2012
themed-404 es news /cultura/2011/feria-del-libro
themed-404 ja gov /kurashi/gomi/h22.html
themed-404 ar news /tahqiqat/771
themed-404 pl wp /2014/06/dni-miasta/
themed-404 tr divs /spor/gures-turnuvasi-2210
themed-404 cy gov /cyngor/cofnodion-2010
gone-410 en news /wire/2015/grain-prices | This story has been withdrawn | Our licence to show it has ended.
gone-410 en wp /2010/01/first-post/
gone-410 de divs /anzeigen/55120 | Inhalt entfernt | Dieser Inhalt wurde dauerhaft gelöscht.
gone-410 fr news /depeches/2014/greve-des-bacs | Contenu supprimé | Cette dépêche n'est plus en ligne.
soft-404 en gov /leisure/pool-consultation | Page not found | The page you asked for is not on this website. ¶ @search
soft-404 en wp /2011/04/eel-traps/ | Well, this is a muddy ditch | You followed a path and it ran out. Climb back to the home page and try another. ¶ @search
soft-404 en news /business/cannery-to-close-7718 | Sorry about that | The story you wanted seems to have slipped off the press. Here is what others are reading. ¶ +teasers | site-title
soft-404 en old /show.asp?page=lifeboat | - | No record matches that reference. | site-title
soft-404 de news /kultur/theatersommer-2012 | Hoppla, hier geht es nicht weiter | Was Sie suchen, liegt leider nicht mehr an dieser Stelle. ¶ @search ¶ +teasers
soft-404 ru divs /stati/istoriya-zavoda | Ошибка | Запрошенный материал удалён или никогда не существовал. | site-title
soft-404 ja divs /column/2009/045.html | お知らせ | 指定された記事は存在しないか、公開を終了しました。
soft-404 zh divs /html/2012/wenhua_0311/77.html | 提示信息 | 您要查看的信息不存在或者还未通过审批！ | bare
soft-404 et wp /2013/kooli-ajalugu | Oih! | Otsitud lehekülge ei õnnestunud leida. ¶ @search
removed-item en shop /products/brass-rain-gauge | This product is no longer listed | Have a look at the rest of our range. ¶ +teasers
removed-item en forum /t/gearbox-drawings/214 | Board message | The thread you are looking for was deleted by its author. | any
removed-item en divs /watch/k39dPq | Video unavailable | The account that uploaded this clip has been closed.
removed-item es divs /anuncios/casa-molino-8841 | Este anuncio ya no está publicado | El anunciante lo dio de baja. ¶ +teasers
removed-item tr news /haber/baraj-ihalesi-5102 | Haber yayından kaldırıldı | Ulaşmak istediğiniz içerik artık yayında değil. | any
redirect-home en news /news/2009/jun/regatta-results
redirect-home en wp /essays/the-drowned-village/ | only
redirect-home en shop /pages/our-history-since-1921 | /?from=404
redirect-home fr divs /patrimoine/lavoirs.php
redirect-home pl gov /bip/uchwaly/2008/41
redirect-home ar divs /maqalat/2012/338
redirect-section en news /news/quarry-inquiry-opens-3307
redirect-section en gov /press/2012/new-depot-opened | only
redirect-section es news /hemeroteca/2010/riada-de-octubre
redirect-error en gov /transport/tram-study.htm | Something is missing | The address you used does not lead to any of our pages. | /errors/notfound.aspx
redirect-error en divs /exhibitions/2007/glass | Have we moved it? | Our site has been rebuilt and many older pages were not carried over. ¶ @search | /oops
redirect-error de gov /rathaus/haushalt2010.html | Fehler | Das gewünschte Dokument ist nicht vorhanden. | /fehlerseite
catch-all en divs /research/peat-cores-2004.html
catch-all en news /archive/2006/11/pier-fire-inquest
catch-all ru wp /kraevedenie/usadba-na-holme
parked en divs /history/founders.html | fenwarden.example is for sale | Make this name yours today for $2,395, or spread the cost over twelve months. ¶ F:Name;Email;Your offer;Get a price
parked en divs /results/2007.php | skellrunners.example | Related searches ¶ L:Running shoes;Marathon training;Cheap flights;Life insurance;Knee support ¶ The sponsored listings are supplied by a third party, with whom the owner has no relationship.
parked en divs /band/discography | This name has lapsed | If it was yours, sign in at your registrar within 30 days to renew it. | home
parked de divs /geschichte/burg.html | burgfreunde.example | Der Inhaber möchte diese Domain verkaufen. ¶ F:Ihr Gebot;E-Mail;Gebot abgeben
placeholder en divs /articles/tide-mills | Your new web space is ready | Nothing has been uploaded yet. Replace index.html in the public_html folder to publish your site. ¶ L:Control panel;Webmail;Hosting plans
placeholder en divs /members/rowing/history.htm | Member pages have closed | Our free home page service ended on 30 June, and all customer files were erased. ¶ L:See our broadband deals | home
placeholder fr divs /expo/2009/affiches | Félicitations, votre domaine est créé | Aucun site n'est associé à cette adresse. ¶ L:Choisir un hébergement;Espace client
takeover en divs /conservation/otter-survey | Best non-stop slots and live tables | Claim 200 free spins and a 300% welcome bonus on your first deposit. ¶ We rank every casino by payout speed, wagering terms and choice of roulette and blackjack. ¶ L:Play now;Crypto casinos;No-deposit bonuses | home
takeover en divs /festival/2011/programme | Generic tablets without a prescription | Sildenafil from $0.79 a pill, posted in plain packaging. Free bonus pills with each order. ¶ T:Sildenafil 100 mg=$0.79;Tadalafil 20 mg=$1.15 ¶ L:Order now;Bestsellers
takeover tr divs /dernek/tarihce | Deneme bonusu veren siteler | En yüksek oranlı canlı bahis ve casino siteleri burada. Hemen üye ol, 500 TL bonusu kap. ¶ L:Güncel giriş;Slot oyunları
article en news 0
article en wp 1
article en old 2
article en divs 3
article en gov 1
article en forum 0
article en docs 1
article de news 0
article fr wp 0
article es divs 0
article ru news 0
article ja news 0
article zh divs 0
article ar news 0
article pl gov 0
article cy wp 0
home-page en wp /
short en old /bells/tenor.html | The tenor bell | Cast in 1742. Weighs 14 cwt.
short en wp /2016/03/no-meeting/ | No meeting in April | The hall is being painted. See you in May.
short en divs /glossary/staithe | Staithe | A landing stage for loading boats. | bare
short ja old /sanpo/ido.html | 寺の井戸 | 深さ十二メートル。今も水が湧く。
short tr gov /duyuru/su-kesintisi | Su kesintisi | Salı günü 10.00 ile 14.00 arasında su verilemeyecektir.
short et divs /sonastik/rehi | Rehi | Hoone, kus kuivatati ja peksti vilja.
facts en gov /elections/2015/quay-ward | Quay ward result, 2015 | T:Party=Votes;Residents=812;Harbour Alliance=404;Independent=377;Rejected papers=9;Turnout=41%
facts en old /locos/detail.asp?no=410 | No. 410 | T:Built=1924;Wheels=0-6-0;Withdrawn=1961;Nameplate=Missing;Photograph=Not available
facts de divs /gipfel/rabenkopf | Rabenkopf | T:Höhe=1.204 m;Gestein=Granit;Erstbesteigung=unbekannt;Hütte=keine
facts zh gov /tongji/2017/renkou.html | 2017年各镇人口 | T:镇=人口;城关镇=48210;南溪镇=17355;石门镇=9042
register en gov /heritage/entry/10877 | Maltings, Drove Road | This building was removed from the list on 4 May 2011 and the entry is no longer maintained. ¶ T:Grade=II;First listed=1976;Reason=Demolished after fire
register en divs /vessels/SK214 | Morning Tern (SK214) | Record closed. This vessel no longer exists. ¶ T:Built=1958;Length=14.2 m;Deleted from register=1994
register fr gov /entreprises/50218 | Tuilerie de Valmorin | Cette société a été radiée du registre le 12 mars 2016. ¶ T:Forme=SARL;Création=1962;État=N'existe plus
register ru gov /reestr/4471 | ООО «Озёрный лён» | Запись исключена из реестра. ¶ T:Дата регистрации=14.02.2003;Дата исключения=09.11.2017;Основание=Ликвидация
form en gov /cemeteries/search | Search burial records | F:Surname;Year of burial;Search ¶ No results? Entries before 1880 could not be found for the east cemetery, so try the parish registers.
form en shop /orders/track | Track a parcel | F:Order number;Postcode;Track ¶ If you see "order not found", wait an hour and try again.
form es gov /tramites/censo | Consulta del censo electoral | F:Documento;Fecha de nacimiento;Consultar ¶ Si no se encuentra su inscripción, puede presentar una reclamación en el ayuntamiento.
form pl divs /katalog | Katalog biblioteki | F:Autor;Tytuł;Szukaj ¶ Nie znaleziono książki? Zapytaj o wypożyczenie międzybiblioteczne.
media en divs /watch/p81xRt | Launching the lifeboat, 1963 | @video ¶ Silent colour film, four minutes. 12,408 views. ¶ Sign in to like this video or add it to a playlist.
media en wp /photos/frost-on-the-weir/ | Frost on the weir | @photo ¶ Log in to download the full-size picture. ¶ You must be logged in to post a comment.
media en news /video/storm-hits-promenade | Watch: waves top the promenade | @video ¶ Your browser must have JavaScript enabled to play this clip. Filmed at high tide on Monday.
media de divs /foto/88213 | Marktplatz um 1910 | @photo ¶ Ansichtskarte, koloriert. Melden Sie sich an, um zu kommentieren.
media ar divs /video/552 | صناعة الفخار في القرية | @video ¶ فيلم قصير عن آخر ورشة للفخار. سجل الدخول لإضافة تعليق.
awkward-topic en docs /errors/404 | 404 Not Found | The server returns this status when the stream named in the request does not exist. ¶ Stream names are case sensitive. List the streams first, and check that your token belongs to the same project. A stream deleted in the last day gives 410 instead.
awkward-topic en news /business/casino-licence-granted | Casino wins licence for seafront site | A casino with 20 slot machines and six roulette and blackjack tables will open in the old ballroom, the licensing panel has ruled. ¶ Objectors said that free bets and welcome bonuses would draw in students. The operator has promised sixty jobs and a fund for gambling addiction.
awkward-topic en wp /2017/02/this-domain-is-for-sale/ | This domain is for sale: how we nearly lost our name | Last month our treasurer's card expired, and with it our web address. ¶ For nine days visitors saw a parked page inviting them to buy this domain. Getting it back cost £80 and several phone calls. Here is our advice to other small societies: turn on automatic renewal, and give the registrar two contacts.
awkward-topic en forum /t/page-not-found-on-manuals/901 | Page not found when opening the manuals | Every link in the library gives me "The page you requested could not be found". Is it just me? ¶ Re: My fault, I renamed the folder. Should work now. ¶ Re: It does, thank you.
awkward-topic fr news /culture/page-introuvable-roman | « Page introuvable », un premier roman sur l'oubli | Une archiviste découvre que son village a disparu de toutes les cartes. ¶ De ce point de départ, l'autrice tire deux cents pages drôles et inquiètes. Le livre paraît jeudi.
awkward-topic ru news /obshchestvo/podpolnoe-kazino | Полиция закрыла подпольное казино | В подвале на Садовой изъяли тридцать игровых автоматов и стол для покера. ¶ Посетителей заманивали бонусами и бесплатными ставками. Возбуждено уголовное дело.
moved en news /story.php?id=48120
moved en wp /?p=377 | - | - | 2
moved en gov /environment/brownbin.htm | /legacy/lookup?page=brownbin
moved en docs /setup.html | refresh
moved de wp /artikel/5521.html | - | - | 1
moved tr news /detay.asp?hid=904
ignored-part en news /a/66104/mill-chimney-to-stay | Mill chimney will stay, owners say | The 40-metre chimney is to be kept as the centrepiece of ninety new flats. ¶ A survey found the brickwork sound. Peregrines have nested on it since 2009. | /a/66104
ignored-part en old /tides.php?station=skell&lang=en&sid=7f3a | Tides at Skell bar | Spring tides rise 5.8 metres and neaps 3.1. High water is twelve minutes later than at the harbour. | /tides.php
ignored-part en forum /threads/7720/rewinding-a-motor | Rewinding a motor | Is it worth rewinding a half-horsepower motor? I was quoted £140. ¶ Re: Only if the mounting is unusual. Otherwise buy new. | /threads/7720
ignored-part es news /n/3391/vuelve-el-tren?utm_source=boletin | El tren vuelve a parar en Peñaluz | Habrá dos servicios diarios en cada sentido a partir de septiembre. ¶ La estación llevaba once años cerrada. | /n/3391
file en gov /files/flood-report-2016.pdf | Flood report 2016 | The river peaked at 4.2 metres on 9 February. ¶ Sixty homes were affected. | application/pdf
file en divs /download.php?doc=51 | Minutes of the annual meeting | Thirty members attended. ¶ The accounts were approved. | application/octet-stream
file en gov /data/rainfall.csv | year,millimetres | 2014,812 ¶ 2015,404 ¶ 2016,930 | text/csv
file en docs /releases/NOTES.txt | Release 2.1 | Fixed a crash when a file was not found. ¶ Removed the old batch option. | text/plain
robot-check en news /local/harbour-dues-rise | Just a moment... | Checking your browser before you continue. Enable JavaScript and cookies. | 403 all
robot-check en wp /2015/07/marsh-orchids/ | One small step | Press and hold the button until the ring fills, so that we know there is a person at the keyboard. ¶ @button
robot-check en shop /products/slate-labels | Help us keep the shop fair | Type the characters in the picture to carry on browsing. ¶ @code | /gate
robot-check en gov /planning/application/16-0412 | Request rejected | Your request was stopped by our security policy. Quote support number 7741 0925 if you contact us. | 200
robot-check de news /politik/kreistag-etat | Kurze Rückfrage | Bitte schieben Sie das Puzzleteil an die richtige Stelle, dann geht es weiter. ¶ @button
robot-check ru divs /stati/staryj-most | Вы не робот? | С вашего адреса поступает много запросов. Введите символы с картинки. ¶ @code | /proverka
robot-check zh divs /wenhua/2016/882.html | 安全验证 | 请拖动滑块完成拼图后继续访问。 ¶ @button | all
robot-check en divs /papers/2012/silt | Automated access is not permitted | Your client looks like a script. Open this address in an ordinary browser. | 404
login en forum /t/members-projects/655 | You need to be logged in to read this board | @login | themed /ucp.php
login en docs /internal/roadmap | Authorisation required | Use your organisation account. | 401 one
login en divs /journal/vol12/salt-roads | Members' area | The journal is one of the benefits of joining. Enter your membership number. ¶ @login | themed one
login fr wp /2016/04/compte-rendu/ | Espace réservé | Identifiez-vous pour lire la suite. ¶ @login | /connexion
login ja divs /kaiin/report/31 | 会員限定 | この先は会員の方のみご覧いただけます。 ¶ @login | themed
paywall en news /investigations/the-missing-dredger | The missing dredger | It left port in March with a crew of four and… ¶ Subscribe for £1 a week to keep reading. ¶ @login | themed one
paywall en news /archive/1998/ferry-strike | Good reporting costs money | Stories more than a year old are kept for our supporters. ¶ L:Day pass;Monthly plan | themed /offers
paywall de news /plus/klinik-vor-verkauf | Weiterlesen mit Plus | Dieser Beitrag steht nur Abonnenten zur Verfügung. ¶ L:Jetzt testen;Anmelden | 402 themed one
paywall pl news /premium/spor-o-zalew | Ten tekst przeczytasz w prenumeracie | Pierwszy miesiąc kosztuje 9 zł. ¶ L:Kup dostęp | themed
consent en news /arts/mural-unveiled | Before you read on | We and our 212 partners would like to store information on your device. ¶ L:Agree;Manage choices | /privacy-gate
consent en shop /products/sloe-gin | Are you old enough? | Tell us your year of birth to enter. ¶ F:Year;Enter | /age
consent fr news /societe/maternite-menacee | Votre choix nous importe | Acceptez les traceurs publicitaires ou abonnez-vous pour accéder au site. ¶ @button | all
consent en gov /maps/boreholes/221 | Conditions of use | The data is supplied without warranty. Confirm that you accept the licence to view it. ¶ @button | themed /terms
quota en divs /records/ship/4402 | That's all for today | Guests may open ten records a day. The counter resets at midnight. | themed /limit
quota en docs /reference/filters | Too many requests | Slow down and try again shortly. | 429 retry
quota en old /stamps/1935.html | Bandwidth Limit Exceeded | The owner of this site has used up this month's transfer. | 509 all
quota es divs /diccionario/almadraba | Ha agotado sus consultas | Podrá realizar nuevas búsquedas dentro de una hora.
queue en shop /products/anniversary-kettle | You are in line | There are 1,482 people ahead of you. Keep this tab open and we will let you in. | /waiting-room
queue en gov /schools/offers-2019 | We are busier than usual | Your turn will come in about six minutes. | 202 all
queue ja gov /yoyaku/annai.html | ただいま混み合っています | 順番にご案内しますので、このままお待ちください。
country en shop /products/linen-apron | Where shall we deliver? | L:United Kingdom;Ireland;Deutschland;France;United States;Rest of the world | /choose
country en news /local/county-fair-winners | This content is not available in your region | For legal reasons we cannot serve readers in your country at present. | 451 all
country ar divs /barnamaj/217 | اختر بلدك للمتابعة | L:مصر;المغرب;الأردن;الإمارات | /region
maintenance en gov /libraries/local-studies | Planned maintenance | This service will be back by 6am on Monday. | 503 all retry
maintenance en wp /2014/10/apple-day/ | Back in a jiffy | We are shifting everything to a new server. All the posts will return in a day or two. | 404 all
maintenance tr news /haber/yeni-hastane | Kısa bir ara | Altyapımızı yeniliyoruz. Birkaç saat içinde tekrar yayındayız.
maintenance cy gov /gwasanaethau/ailgylchu | Gwaith cynnal a chadw | Bydd y wefan yn ôl yn fuan. Diolch am eich amynedd. | /cynnal
time-out en news /sport/derby-report | 504 Gateway Time-out | The server did not answer in time. | 504
time-out en gov /archives/item?ref=QS-4-118 | Your session has expired | You were inactive for too long. Start again to view the catalogue. | themed /timeout
time-out de old /db/person.php?id=310 | Datenbank antwortet nicht | Zu viele Verbindungen. Bitte laden Sie die Seite in einigen Minuten neu.
script-shell en divs /story/the-long-tide | <script defer src="/static/js/main.4be1.js"></script> | <noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>
script-shell en divs /collection/object/5512 | <base href="/"> | <app-root></app-root><script src="runtime.js"></script><script src="main.js"></script> | 404
script-shell en docs /handbook/routing | <script>if(location.pathname!=="/"){sessionStorage.wanted=location.href;location.replace("/")}</script> | <div id="docs"></div><script src="/docs.js"></script> | 404
script-shell pl divs /zabytek/1180 | <script type="module" src="/assets/index.js"></script> | <div id="app"><div class="spinner">Wczytywanie…</div></div>
`,
);
