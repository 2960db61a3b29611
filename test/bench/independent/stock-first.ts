import { stock } from './themes.ts';

export const first = stock(
  1,
  `
en | Fenwarden Notes | Ottersmouth Heritage Society | The Harrowdene Review
en.news | The Ottersmouth Courier | Harrowdene Evening Post | Vale of Skell Gazette
en.gov | Skellbridge District Council | Harrowdene County Office
en.shop | Tindle and Marl | Copperwick Supplies
en.forum | Lathe Shed Forums | The Oily Rag Board
en.docs | Quillstream documentation | Quillstream manual
de | Erlenbrücker Anzeiger | Erlenbrück Online
fr | L'Écho de Valmorin | Valmorin Infos
es | El Faro de Peñaluz | Peñaluz al Día
ru | Верхнеозёрский вестник | Верхнеозёрск сегодня
ja | 葉凪タイムズ | 葉凪まちの情報室
zh | 澜溪在线 | 澜溪信息港
ar | صوت وادي الريحان
pl | Głos Brzezinowa | Brzezinowo24
tr | Akçınar Postası
cy | Llais Aberllwyn
et | Kaldaküla Teataja
`,
  `
en | /2018/05/footbridge-reopens/ | Footbridge reopens after two winters of repairs | The iron footbridge over the Skell reopened on Saturday, twenty months after a flood shifted its northern pier. ¶ Engineers lifted the whole span on to the bank, replaced some four hundred rivets and sank new piles nine metres into the gravel. The work cost £1.3 million, about a fifth more than expected, because the old foundations turned out to be timber. ¶ The bridge was built in 1887 for workers at the paper mill, who until then had paid a halfpenny for the ferry. It was painted green for most of its life, but flakes found under the handrail showed that the first coat was a dark red, and that colour has been restored. ¶ Pupils from the primary school were the first to cross. During the closure many of them had faced a three-mile bus journey to a building they could see from their bedrooms. ¶ Traders on the south bank said takings had fallen by a third. "We kept going on loyalty and sausage rolls," said the owner of the bakery. ¶ The towpath will stay fenced off until July while the grass recovers. Lighting is to be fitted in the autumn, once a survey of the bats that roost under the deck is complete.
en | /2018/05/terns-return/ | Little terns return to the shingle spit | Forty pairs of little terns have nested on the spit this spring, the most since counting began in 1974. ¶ Wardens credit an electric fence that keeps out foxes, and a run of calm tides. The birds lay two or three eggs in a bare scrape, where they are almost impossible to see. ¶ Walkers are asked to keep dogs on leads until the middle of August, when the young birds leave for West Africa.
en | /2018/05/last-ropewalk/ | Inside the county's last ropewalk | The building is a quarter of a mile long and barely wider than a bus. ¶ Rope has been laid here since 1811, first for the herring fleet and now mostly for theatres and sailing ships. Staff still ride bicycles from one end to the other. ¶ A mooring line takes about forty minutes to make. The machine that twists it was bought second-hand in 1902, and spare parts are cut by the village blacksmith. ¶ The firm hopes to take on two apprentices next year.
en | /2018/05/night-bus-trial/ | Night bus to run for a six-month trial | A late bus will link the hospital and the railway station from June, councillors agreed on Tuesday. ¶ Nurses had gathered two thousand signatures, saying that taxis took an hour's pay from every late shift. The service needs fourteen passengers a trip to cover its costs. ¶ A decision on its future will be taken in January.
en.gov | /services/garden-waste | Garden waste collections | We empty brown bins every two weeks from March to November. ¶ The service costs £42 a year. You can put in grass, leaves and small branches, but not soil or food. Leave the bin at the kerb by 7am with its lid closed.
en.gov | /services/allotments | Rent an allotment | The council manages 310 plots on seven sites. ¶ You must live in the district and be over 18. The wait is about two years. When a plot becomes free we will write to you, and you will have 14 days to accept it.
en.gov | /services/dropped-kerbs | Apply for a dropped kerb | You need permission before you drive across a pavement to park. ¶ An inspector will visit within 20 working days. Only approved contractors may carry out the work.
en.shop | /products/enamel-jug | Enamel jug, two litres | A steel jug with a double coat of cream enamel and a blue rim. ¶ T:Price=£18.50;Height=22 cm;Stock=Ready to send ¶ F:Quantity;Add to basket
en.shop | /products/ash-dibber | Ash dibber | Turned from local ash and marked in inches for planting bulbs. ¶ T:Price=£9.00;Length=28 cm ¶ F:Quantity;Add to basket
en.forum | /t/chatter-when-parting/812 | Chatter when parting off brass | My lathe squeals whenever I part off anything over 20 mm. The tool is sharp and on centre. Any ideas? ¶ Re: Lock the carriage and shorten the overhang. That cured mine. ¶ Re: Thanks, it was the overhang.
en.forum | /t/belt-size/820 | Belt size for a 1950s bench drill | Mine has perished and the markings have gone. Does anyone know the size? ¶ Re: Run a piece of string round both pulleys. Mine took an A38.
en.docs | /guide/install | Installing Quillstream | Quillstream is a single program and needs no database. ¶ Unpack the release for your system and put it on your path. Run it once to write a settings file, then point that file at the folder that holds your logs.
en.docs | /guide/batches | Batches and flushing | Records are held in memory until a batch is full or five seconds have passed. ¶ Larger batches compress better, but more is lost if the power fails. The default of 500 suits most uses.
de | /lokales/freibad-saniert | Freibad öffnet nach Sanierung wieder | Nach zwei Jahren Bauzeit ist das Freibad am Samstag wieder eröffnet worden. ¶ Das Becken besteht nun aus Edelstahl und wird mit Sonnenwärme beheizt. Die Arbeiten kosteten 2,4 Millionen Euro, die Hälfte davon trug das Land. ¶ Schon am ersten Tag kamen über tausend Gäste. Die Eintrittspreise bleiben vorerst unverändert.
de | /lokales/orgel-kehrt-zurueck | Die Orgel kehrt in die Stadtkirche zurück | Alle 1.860 Pfeifen sind gereinigt und neu gestimmt. ¶ Bezahlt wurde die Restaurierung fast ganz aus Spenden. Das erste Konzert findet an Pfingsten statt.
fr | /actualites/halle-renovee | La halle aux grains retrouve son marché | Fermée depuis trois ans, la halle a accueilli samedi une quarantaine de producteurs. ¶ La charpente de 1842 a été consolidée et la toiture entièrement refaite en ardoise. Le chantier a coûté 900 000 euros. ¶ Le marché s'y tiendra désormais deux fois par semaine.
fr | /actualites/gel-des-vignes | Le gel a épargné les vignes du coteau | Les vignerons ont veillé trois nuits de suite. ¶ Grâce aux bougies allumées entre les rangs, les pertes ne dépassent pas cinq pour cent.
es | /comarca/faro-museo | El viejo faro abrirá como museo en verano | El edificio, apagado desde 1991, mostrará la historia de la pesca en la comarca. ¶ Los vecinos han cedido más de trescientas piezas, entre redes, cartas náuticas y fotografías. Las obras han durado catorce meses. ¶ La entrada será gratuita los domingos.
es | /comarca/cosecha-almendra | La cosecha de almendra crece un veinte por ciento | Las lluvias de marzo han favorecido a los cultivos de secano. ¶ La cooperativa espera recoger unas ochocientas toneladas, aunque teme que bajen los precios.
ru | /novosti/parom | Паром через озеро начнёт ходить в мае | Новое судно берёт на борт двенадцать машин и восемьдесят пассажиров. ¶ Дорога до заречных сёл сократится с двух часов до двадцати минут. Причалы отремонтировали ещё осенью. ¶ Для школьников и пенсионеров проезд будет бесплатным.
ru | /novosti/biblioteka | Библиотека оцифровала довоенные газеты | Сотрудники отсканировали более девяти тысяч страниц. ¶ Работа заняла три года. Самый ранний номер вышел в 1924 году.
ja | /articles/20180514-01 | 木造駅舎、築百年で記念列車 | 葉凪駅の木造駅舎が築百年を迎え、十三日に記念列車が運行された。 ¶ ホームには約六百人が集まり、地元の中学生が演奏で出迎えた。駅舎は昨年、住民の寄付で屋根をふき替えたばかり。 ¶ 待合室では今月末まで古い写真が展示される。
ja | /articles/20180514-02 | 新茶の摘み取り始まる | 山あいの茶畑で一番茶の収穫が始まった。 ¶ 春先の気温が高く、例年より五日早いという。
zh | /xinwen/2018/0514/301.html | 百年石桥修缮完工 | 历时十个月，城南石桥修缮工程于本周完工。 ¶ 施工队沿用传统工艺，更换了四十余块破损石板，并加固了两座桥墩。石桥始建于清代，曾是进城的必经之路。 ¶ 今后该桥仅供行人通行。
zh | /xinwen/2018/0514/302.html | 枇杷迎来丰收季 | 今年全县枇杷产量预计达三千吨。 ¶ 合作社新建了冷库，鲜果可在两天内送到省城。
ar | /akhbar/1204 | افتتاح مكتبة عامة في البلدة القديمة | افتتحت البلدية يوم السبت مكتبة تضم عشرين ألف كتاب. ¶ وتشغل المكتبة مبنى خان قديم استغرق ترميمه عامين، وفيها قاعة للأطفال وأخرى للمخطوطات. ¶ وسيكون الاشتراك مجانيا للطلاب.
ar | /akhbar/1205 | موسم الزيتون يبشر بمحصول وفير | يتوقع المزارعون زيادة في الإنتاج هذا العام. ¶ وقد استعدت المعاصر للعمل ليلا ونهارا.
pl | /wiadomosci/mlyn | Stary młyn zamieni się w dom kultury | Radni przeznaczyli na przebudowę cztery miliony złotych. ¶ W budynku powstanie sala na dwieście miejsc oraz pracownia ceramiki. Zabytkowe maszyny zostaną na swoim miejscu. ¶ Prace potrwają do przyszłej jesieni.
pl | /wiadomosci/bociany | W gminie przybyło bocianów | Ochotnicy naliczyli 64 zajęte gniazda. ¶ To o dziewięć więcej niż przed rokiem.
tr | /haber/tarihi-carsi | Tarihi çarşıda restorasyon tamamlandı | İki yıl süren çalışmaların ardından kırk dükkân yeniden açıldı. ¶ Ahşap kepenkler aslına uygun olarak yenilendi, sokaklara taş döşendi. Esnaf, yaz aylarında ziyaretçi sayısının artmasını bekliyor.
tr | /haber/kiraz-hasadi | Kiraz hasadı erken başladı | Ilık geçen bahar hasadı on gün öne çekti. ¶ Ürünün yarısı ihraç edilecek.
cy | /newyddion/neuadd | Neuadd y pentref yn ailagor | Mae'r neuadd wedi ailagor ar ôl blwyddyn o waith. ¶ Cododd y trigolion hanner yr arian eu hunain. Bydd y côr yn ymarfer yno bob nos Fawrth.
cy | /newyddion/sioe | Torf fawr yn y sioe | Daeth dwy fil o bobl i'r sioe eleni. ¶ Roedd y tywydd yn braf drwy'r dydd.
et | /uudised/sadam | Sadam sai uue kai | Uus kai mahutab kolmkümmend paati. ¶ Ehitus kestis kaheksa kuud ja läks maksma pool miljonit eurot. Esimesi külalisi oodatakse juunis.
et | /uudised/laulupaev | Laulupäev tõi kokku kakskümmend koori | Laval oli üle viiesaja laulja. ¶ Järgmine laulupäev peetakse kahe aasta pärast.
`,
);
