import { stock } from './themes.ts';

export const second = stock(
  2,
  `
en | Drystone Diary | Carrow Fell Field Club | The Wendlemere Quarterly
en.news | Wendlemere Tribune | The Tarnside Observer | Pellam Creek Ledger
en.gov | City of Pellam Creek | Tarnside Borough Services
en.shop | Brackenhold Outfitters | Wick and Whetstone
en.forum | Valve Radio Corner | The Bench Light Board
en.docs | Larchbase Docs | Larchbase Handbook
de | Tannwalder Bote | Tannwald-Au aktuell
fr | Le Courrier de Brévanne | Brévanne Pratique
es | La Voz de Torrealba del Río | Torrealba Digital
ru | Соснореченские ведомости | Соснореченск онлайн
ja | 霧ノ瀬新報 | 霧ノ瀬くらしナビ
zh | 云枫资讯网 | 云枫之窗
ar | أخبار عين السنابل
pl | Kurier Jodłowicki | Jodłowice Info
tr | Gölpınarca Gündem
is | Hvalvíkurpósturinn
sw | Sauti ya Mtoziwa
`,
  `
en | /stories/observatory-dome-turns-again | Observatory dome turns for the first time in forty years | Volunteers have freed the copper dome of the hilltop observatory, which had been stuck facing north-east since 1978. ¶ The job took six years of Sundays. Each of the twenty-four iron wheels had to be jacked up, taken down the hill in a barrow and machined true. A jackdaw's nest the size of an armchair was found in the shutter. ¶ The observatory was the gift of a wool merchant, who ordered a nine-inch refractor in 1894 and died before it arrived. The grammar school used it until the physics master retired, after which the key was mislaid for a decade. ¶ The lens, which spent those years wrapped in a blanket in a bank vault, has proved to be in almost perfect condition. On the first clear night it showed the gap in Saturn's rings. ¶ "There was a noise like a tram, and then the stars started going past," the group's secretary said. ¶ Public evenings begin in October, with room for twelve people at a time. The group still needs £20,000 for a ramp and a toilet.
en | /stories/cheese-dairy-doubles-output | Hill dairy doubles its cheese output | A farmers' cooperative has opened a second vat and will now take milk from nineteen herds. ¶ Its cloth-bound cheese is matured for a year in a disused railway tunnel, where the temperature never strays from ten degrees. A third of it is exported. ¶ Members are paid four pence a litre above the national average.
en | /stories/bronze-age-boat | Peat cutters uncover a Bronze Age boat | A log boat eight metres long has been lifted from the moss where it lay for three thousand years. ¶ It was hollowed from a single oak, and the marks of the axe are still sharp. A crack near the stern had been stitched with yew. ¶ The timber will soak in wax for four years before it can be shown. Archaeologists think that the bog was then a shallow lake.
en | /stories/school-orchestra-final | School orchestra reaches national final | Fifty-two pupils will play in the capital next month after winning their regional heat. ¶ The orchestra was founded only five years ago, with instruments collected from attics. Parents are holding a sale to pay for the coach.
en.gov | /residents/snow-routes | Snow routes | Main roads and bus routes are ploughed first once five centimetres have fallen. ¶ Cars must be moved from signed streets within four hours of an alert. Residents are responsible for clearing the pavement outside their homes by noon the next day.
en.gov | /residents/dog-licences | Dog licences | Every dog over four months old must be licensed. ¶ Bring proof of vaccination to the clerk's office, or apply by post. Licences run for a year from 1 April and are free for guide dogs.
en.gov | /residents/street-trees | Request a street tree | We plant about 200 trees each winter. ¶ An officer will check the verge for pipes and cables. We ask you to water the tree during its first two summers.
en.shop | /item/wool-blanket | Herringbone wool blanket | Woven from undyed fleece and finished with a rolled fringe. ¶ T:Price=£64;Size=150 by 200 cm ¶ F:Quantity;Buy
en.shop | /item/storm-kettle | Storm kettle | Boils a litre of water on a handful of twigs. ¶ T:Price=£47;Weight=700 g ¶ F:Quantity;Buy
en.forum | /topic/4410-hum-after-recap | Hum after replacing capacitors | The set plays well but hums even with the volume down. What did I get wrong? ¶ Reply: Check where you earthed the smoothing can. ¶ Reply: Moved the wire to the original tag and it is silent.
en.forum | /topic/4415-dial-cord | Dial cord keeps slipping | I have restrung it twice and the pointer still sticks halfway. ¶ Reply: Three turns round the spindle and a little violin rosin.
en.docs | /manual/backups | Taking backups | A backup can be made while the database is in use. ¶ The snapshot command copies every page as it stood when the command began. Keep the copy on another disk, and restore it from time to time to prove that it works.
en.docs | /manual/indexes | Choosing indexes | An index speeds up reads and slows down writes. ¶ Start with the fields that you filter on most. The explain command shows which index a query used.
de | /region/dorfladen-eroeffnet | Bürger eröffnen eigenen Dorfladen | Sieben Jahre nach dem Ende des letzten Geschäfts kann man im Ort wieder einkaufen. ¶ 230 Einwohner haben Anteile an der Genossenschaft gezeichnet. Brot, Käse und Gemüse kommen von Höfen aus der Umgebung. ¶ Im Sommer soll ein kleines Café hinzukommen.
de | /region/luchs-gesichtet | Luchs tappt in Fotofalle | Erstmals seit Jahrzehnten ist im Stadtwald ein Luchs nachgewiesen worden. ¶ Das Tier stammt vermutlich aus dem Nachbarland. Für Spaziergänger besteht keine Gefahr.
fr | /infos/canal-remis-en-eau | Le canal remis en eau après dix-huit mois de travaux | Les premières péniches ont franchi l'écluse lundi matin. ¶ Il a fallu retirer quarante mille mètres cubes de vase et remplacer six portes en chêne. Les poissons avaient été transférés dans un étang voisin. ¶ Le chemin de halage rouvrira aux cyclistes en juin.
fr | /infos/cinema-associatif | Le cinéma associatif fête ses trente ans | La salle a enregistré vingt mille entrées l'an dernier. ¶ Elle fonctionne grâce à une cinquantaine de bénévoles.
es | /local/mosaico-romano | Hallan un mosaico romano bajo la plaza | Las obras del alcantarillado han sacado a la luz un pavimento del siglo III. ¶ Mide unos treinta metros cuadrados y representa las cuatro estaciones. Los arqueólogos creen que perteneció a una villa. ¶ El ayuntamiento estudia cubrirlo con un cristal.
es | /local/banda-centenario | La banda de música cumple cien años | Lo celebrará con un concierto junto al río. ¶ Participarán más de ochenta antiguos músicos.
ru | /gorod/tramvaj | На линию вышел восстановленный трамвай | Вагон 1957 года будет возить пассажиров по выходным. ¶ Его нашли на даче, где он служил сараем. Работники депо два года собирали детали по всей стране. ¶ Билет стоит столько же, сколько в обычном трамвае.
ru | /gorod/yarmarka | Медовая ярмарка собрала сорок пасечников | За два дня продано почти три тонны мёда. ¶ Лучшим признали липовый.
ja | /local/k0412.html | 廃校の校舎が酒蔵に | 五年前に閉校した小学校が酒蔵として生まれ変わった。 ¶ 体育館に仕込み用のタンクを並べ、地元産の米と湧き水を使う。卒業生三人も蔵人として働いている。 ¶ 初めての新酒は十二月に出荷される予定だ。
ja | /local/k0413.html | ホタルの数、過去最多に | 保存会の調査で約二千匹が確認された。 ¶ 十年続けてきた川の清掃が実を結んだ。
zh | /bendi/a7710.shtml | 山区小学开通校车 | 本学期起，六条校车线路正式运行。 ¶ 四百多名学生不必再步行一个多小时上学。每辆车配有一名照管员，费用由县财政承担。 ¶ 明年还将增开两条线路。
zh | /bendi/a7711.shtml | 湿地迎来越冬候鸟 | 监测人员已记录到三十二种水鸟。 ¶ 其中白鹤数量比去年增加一倍。
ar | /mahalli/880 | محطة شمسية تزود خمس قرى بالكهرباء | بدأ يوم الأحد تشغيل محطة للطاقة الشمسية شرق المدينة. ¶ وتضم المحطة ستة آلاف لوح، وتكفي لإنارة ألفي منزل وتشغيل مضخات الآبار. ¶ وقد تدرب عشرون شابا من المنطقة على صيانتها.
ar | /mahalli/881 | انطلاق مهرجان التمور | يشارك في المهرجان أكثر من مئة مزارع. ¶ وتستمر الفعاليات حتى نهاية الأسبوع.
pl | /region/waskotorowka | Wąskotorówka wraca na trasę | Po dwunastu latach przerwy pociąg znów dojedzie nad jezioro. ¶ Miłośnicy kolei wymienili trzy tysiące podkładów i wyremontowali dwa wagony. Kursy zaplanowano na wszystkie letnie weekendy.
pl | /region/tezna | W parku stanęła tężnia | Powstała z budżetu obywatelskiego. ¶ Będzie czynna od kwietnia do października.
tr | /yerel/kus-gozlem-kulesi | Göl kıyısına kuş gözlem kulesi yapıldı | On iki metrelik ahşap kule hafta sonu ziyarete açıldı. ¶ Gölde bugüne kadar 180 kuş türü kaydedildi. Öğrencilere dürbünler ücretsiz verilecek.
tr | /yerel/kadin-kooperatifi | Kadın kooperatifi ilk ihracatını yaptı | İki ton tarhana yurt dışına gönderildi. ¶ Kooperatifte otuz beş kişi çalışıyor.
is | /frettir/ny-sundlaug | Ný sundlaug opnuð í bænum | Laugin er 25 metra löng og hituð með vatni úr nýrri borholu. ¶ Framkvæmdir tóku tvö ár. Frítt verður í sund fyrir börn í allt sumar.
is | /frettir/godur-afli | Góður afli í apríl | Bátarnir lönduðu 900 tonnum í mánuðinum. ¶ Mest veiddist af þorski.
sw | /habari/kisima-kipya | Kijiji chapata kisima kipya | Wakazi elfu tatu sasa wanapata maji safi karibu na nyumba zao. ¶ Kisima hicho kinatumia nishati ya jua. Awali walitembea kilomita sita kila siku kutafuta maji.
sw | /habari/soko | Soko la samaki lafunguliwa | Soko hilo lina nafasi kwa wafanyabiashara mia mbili. ¶ Ujenzi ulichukua mwaka mmoja.
`,
);
