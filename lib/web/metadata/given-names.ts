import { keyOf, wordPattern } from './words.ts';

/** Names that are everyday words in a large language are left out, since "Guest Author" must not pass for one. */
const GIVEN_NAMES = [
  // Western Europe and the Americas
  `aaron abigail adam adele adrian adriana agnes agustin aidan aimee alain alan albert alberto aldo alec
  alejandra alejandro alessandra alessandro alessia alessio alex alexa alexander alexandra alexandre alexis alfonso
  alfred alfredo alice alicia alina aline alison alistair allan allison alvaro alyssa amanda amelia amelie amy ana anais
  andre andrea andreas andres andrew andy angela angelika angelo angus anita anja anke ann anna anne annette annie annika
  anthony antje antoine anton antonella antonia antonio ariane ariel armando armin arnaud arne arnold arthur arturo ashley
  astrid audrey aurelie axel barbara barry bastian beate beatrice beatriz becky ben benedikt benjamin benoit bernard
  bernardo bernd bernhard bert bertrand beth bethany betsy bettina betty beverly bianca bill billy birgit blake bob bobby
  bonnie brad bradley brandon brenda brendan brett brian bridget brigitte britta brittany brooke bruce bruno bryan caio
  caitlin caleb callum cameron camila camilla camille carl carla carlo carlos carly carmen carol carole carolin carolina
  caroline carolyn carrie carsten casey catalina catarina caterina catherine cathy cecile cecilia cedric celia celine cesar
  chad chantal charles charlie charlotte cheryl chiara chloe chris christian christiane christina christine christoph
  christophe christopher chuck ciara cindy claire clara clare claude claudia claudio clement clive cody colin colleen
  connie connor conor corey corinna corinne cornelia courtney craig cristian cristiano cristina curtis cynthia damian
  damien dan dana daniel daniela daniele danielle danny dario darren dave david davide debbie deborah debra delphine
  denis denise dennis derek diana diane didier diego dieter diogo dirk dolores domenico dominic dominik dominique donald
  donna doris dorothy doug douglas duncan dustin dylan eddie edgar edith edoardo eduardo edward edwin eileen elaine
  eleanor elena eleonora elias elisa elisabeth elisabetta elise eliza elizabeth elke ellen ellie elliot elodie eloise emanuele
  emil emilia emilie emilio emily emma emmanuel enrico enrique eoin eric erica erik erika erin ernest ernesto ernst esteban
  esther ethan etienne eugene eugenio eva evan evelyn fabian fabien fabio fabrice fabrizio federica federico felipe felix
  femke fernanda fernando filipe filippo fiona flavia flavio florian frances francesca francesco francis francisco
  francois francoise frank franz franziska fred frederic frederick friedrich gabi gabriel gabriela gabriele gabrielle gail
  gareth gary gavin gemma geoff geoffrey georg george georges georgina gerald gerard gerardo gerd gerhard giacomo gianluca
  gianni gilles gillian gina giorgia giorgio giovanna giovanni giulia giulio giuseppe glen glenn gloria gonzalo gordon
  grace graeme graham greg gregor gregory guido guilherme guillaume guillermo gunter gustavo hanna hannah hannes hans
  harald harold harriet harry hayley heather hector heidi heike heiko heinrich heinz helen helena helene helga helmut
  hendrik henk henning henri henrique henry herbert hermann herve hilary holger holly horst howard hugh hugo iain ian
  ignacio ilaria ina ines ingo ingrid irene iris isaac isabel isabella isabelle jack jackie jacob jacopo jacqueline jacques
  jaime jake jakob james jamie jan jana jane janet janice janina jared jasmin jasmine jason javier jay jean jeanne jeff
  jeffrey jen jenna jennifer jenny jens jeremy jeroen jerome jerry jess jesse jessica jill jim jimmy joachim joan joana
  joanna joanne joao joaquin jochen joe joel johann johanna johannes john johnny jon jonas jonathan joost jordi jorg jorge
  jose josef josep joseph josh joshua joyce juan judith judy julia julian juliana juliane julie julien juliette julio
  jurgen justin justine jutta kai kara karen karin karina karl karsten kate katharina katherine kathleen kathrin kathryn
  kathy katie katja katrin katy kayla kees keith kelly kelsey ken kenneth kerry kerstin kevin kieran kim kimberly kirsten
  kirsty klaus konrad kristen kristin kristina kurt kyle lara larissa larry lars laura laure lauren laurence laurent
  laurie lawrence lea leah leandro lena leo leon leonard leonardo leonie leslie leticia liam lily linda lindsay lindsey
  lionel lisa liz loic lorena lorenzo lori louis louise luc luca lucas lucia luciana luciano lucie lucy ludwig luigi luis
  luisa luiz lukas luke lutz lydia lynn maarten madeleine madeline maggie maja malcolm manfred manon manuel manuela marc
  marcel marcela marcelo marcia marcio marco marcos marcus mareike margaret margarita margaux maria mariana marianne
  mariano marie marieke marilyn marina mario marion marisa marius mark markus marta martha martijn martin martina martine
  mary massimo mateo mateus mathias mathieu mathilde matias matt matteo matthew matthias matthieu mattia maureen maurice
  mauricio maurizio mauro max maxime maximilian maya megan meghan melanie melinda melissa meredith micaela michael michaela
  michel michela michele michelle miguel mike miriam mitchell molly monica monika monique montserrat moritz nadia nadine
  nancy naomi natalia natalie natasha nathalie nathan nathaniel neil niall niamh nicholas nick nico nicola nicolas nicole
  niels nigel niklas nils nina noah noel nora norbert norman nuno nuria olaf oliver olivia olivier oscar otto owen pablo
  pam pamela paola paolo pascal patrice patricia patrick patrizia paul paula pauline paulo pedro peggy pete peter petra
  phil philip philipp philippe phillip phoebe pia pierre pieter pietro pilar quentin rachael rachel rafael rafaela rainer
  ralf ralph ramon randy raphael raquel raul raymond rebecca regina reinhard remi renata renate renato rene renee ricardo
  riccardo richard rick rita rob robert roberta roberto robin rocio rodney rodrigo roger roland rolf romain ron ronald
  rory rosie ross roy ruben rudolf rui russell ruth ryan sabine sabrina sally salvatore sam samantha samuel sander sandra
  sandrine sandro sanne sara sarah sascha scott seamus sean sebastian sebastien serena serge sergio seth shane shannon
  sharon shaun shawn sheila shirley silke silvia silvio simon simona simone sinead siobhan sofia sonia sonja sophia sophie
  spencer stacey stacy stanley stefan stefania stefanie stefano steffen steffi stephan stephane stephanie stephen steve
  steven stuart susan susana susanna susanne suzanne sven svenja sylvain sylvia sylvie tamara tamsin tania tanja tanya tara
  teresa terry tessa theo theodore theresa thiago thibault thierry thijs thomas thorsten tiago tiffany till tim timo
  timothy tina tobias toby todd tom tomas tommaso tommy tony torsten tracey tracy travis trevor tristan tyler udo ulrich
  ulrike umberto ursula ute uwe valentina valeria valerie valerio vanessa vera verena veronica veronique vicente vicky
  victor victoria vincent vincenzo vinicius virginie vitor vittorio vivian volker walter warren wayne wendy werner wiebke
  wilhelm willem william wim wolfgang wouter xavier yann yolanda yves yvonne zach zachary zoe`,
  // Northern and eastern Europe, and Turkey
  `agnieszka ahmet aleksander aleksandr aleksandra aleksei alexei alexey ali anastasia anders andrei andrej andrey andriy
  andrzej anneli antti attila aysel ayse balazs bartosz bengt birgitta bjorn bjørn bogdan boris burak cecilie dariusz
  dimitri dimitris dmitri dmitry dmytro dorota dragan ekaterina eleni elif emre espen ewa fatih fatma ferenc filip fredrik
  gabor geir georgios giorgos goran grzegorz gunnar gustav hakan hanne heikki henrik igor ilya inger ioana ioannis ionut
  irina iryna istvan ivan ivana jacek jakub janne janos jari jaroslav jelena jesper jiri johan jozef juha jukka jussi
  kasper katarina katarzyna katerina kjell knut konstantin konstantinos kostas kristian krzysztof laszlo leif lenka
  ludmila maciej mads magdalena magnus maksim malin marcin marek marija marko mateusz mats matti małgorzata mehmet mette
  michal michał mihai mikael mikhail mikko milos miroslav morten murat mustafa mykola natalya nikola nikolai nikolay nikos
  oksana oleg oleksandr olena olga ondrej pavel pawel paweł pekka piotr radu rasmus sergei sergey serhii snezana søren
  stanislav svetlana tamas tatiana tatyana tomasz torbjorn tuomas ulf ulla vaclav vadim viktor vladimir volodymyr wojciech
  yannis yulia yuri zeynep zoltan zoran zsofia zsolt łukasz`,
  // Africa and Asia
  `abdul abdullah abhishek aditya adebayo agus ahmad ahmed aisha ajay akiko akira amina amir amit anand ananya anil anjali
  arjun arun ashok ayodele babatunde bambang bilal budi chidi chinedu daisuke deepa deepak dewi divya emeka faisal farah
  fatima gaurav hamid haruki hasan hassan hiroshi hussein ibrahim imran ismail jamal karim kavita kazuo keiko kenji khaled
  khalid kofi kwame layla leila mahmoud mamadou manish manoj mariam maryam masahiro meera mohamed mohammad mohammed moshe
  muhammad naoko nasser neha ngozi nikhil noam olusegun omar pooja pradeep prakash priya priyanka rahul raj rajesh rakesh
  ramesh rania rashid ravi reza rohan rohit salma sameer samir samira sandeep sanjay satoshi shreya sipho siti sneha sunil
  sunita suresh takashi takeshi tariq thabo tomoko vijay vikram vivek yael yasmin yoko yosef youssef yuki yusuf zainab`,
  // Other alphabets
  `александр александра алексей алина анастасия анатолий андрей анна антон артем борис вадим валентина валерий василий
  вера виктор виктория виталий владимир владислав галина георги георгий григорий дарья денис димитър дмитрий евгений
  евгения егор екатерина елена елизавета иван игорь илья ирина кирилл константин ксения лариса леонид людмила максим
  маргарита марина мария михаил наталия наталья никита николай нина оксана олег ольга павел петр полина роман руслан
  светлана сергей софья станислав стефан татьяна федор юлия юрий яна андрій василь володимир ганна дмитро ігор ірина
  катерина марія микола михайло наталія наталя олександр олексій олена петро сергій тарас тетяна юлія юрій драган зоран
  јелена марко никола αλέξανδρος άννα βασίλης γιάννης γιώργος δημήτρης ελένη κατερίνα κώστας μαρία νίκος παναγιώτης σοφία
  χρήστος أحمد احمد إبراهيم حسن حسين خالد سارة طارق عبدالله علي عمر فاطمة محمد محمود مريم مصطفى يوسف حسین رضا زهرا علی
  مریم مهدی אבי איתי אמיר דוד דניאל יואב יוסי יעל מיכל משה נועה רונית अजय अमित अनिल नेहा पूजा प्रिया राजेश राहुल संजय सुनील`,
];

/** Where the family name comes first, it is the family names that are few. */
const LEADING_FAMILY_NAMES = `chen cheng choi horvath huang hwang jeong kang kovacs lee liang liu nguyen pham szabo toth
  tran varga wang wu xu yang yoon zhang zhao zheng zhou zhu`;
const EAST_ASIAN_NAME =
  /^(?:[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫朱胡郭何林罗羅郑鄭梁谢謝宋唐许許邓鄧冯馮曹曾彭萧蕭蔡潘董袁叶葉蒋蔣杜魏吕呂沈姚卢盧姜崔谭譚廖][\p{sc=Han}]{1,2}|(?:佐藤|鈴木|高橋|田中|伊藤|渡辺|山本|中村|小林|加藤|吉田|山田|佐々木|松本|井上|木村|斎藤|清水|山崎|池田|橋本|阿部|山下|中島|石井|小川|前田|岡田|藤田|後藤|近藤|村上) ?[\p{sc=Han}\p{sc=Hiragana}]{1,3}|[김이박최정강조윤장임한오서신권황안송류홍][\p{sc=Hangul}]{2})$/u;
/** The endings of offices, papers and posts, as in 编辑部 and 편집국. */
const EAST_ASIAN_BODY = /[部社网網报報刊台局室组組队隊会會员員者编編辑輯讯訊闻聞団]$|[부팀국실사보자단회스]$/u;

/** Towns and states bear given names, and lend them to papers and bodies. Some of these words are family names too. */
const PAPER_OR_BODY =
  wordPattern(`observer gazette chronicle herald tribune courier post star sun mail mirror telegraph examiner enquirer
  inquirer sentinel dispatch advocate bulletin record register reporter review standard independent guardian globe ledger
  mercury monitor messenger beacon banner citizen democrat republican statesman leader pilot echo express argus courant
  spectator telegram weekly monthly quarterly today now live life insider wire report reports voice business sports?
  anzeiger kurier bote tagblatt nachrichten rundschau gazeta gazzetta corriere giornale jornal noticias heraldo courrier
  tech power energy health bank airport airlines city county state public government tourism united club`);

/** Names that are everyday words in some languages only: "team" in Indonesian, "main" in Turkish. */
const FALSE_FRIENDS = new Map([
  ['tim', /^(?:id|ms|hr|bs|sr)\b/],
  ['ana', /^(?:tr|az)\b/],
]);

const keysOf = (list: string): Set<string> => new Set(list.split(/\s+/).map(keyOf));
const GIVEN = keysOf(GIVEN_NAMES.join(' '));
const FAMILY = keysOf(LEADING_FAMILY_NAMES);

const firstWord = (name: string): string => keyOf(name.split(/[ -]/)[0] ?? '');

/** Evidence for a person where nothing else tells one from a firm. A name that is not listed counts against nobody. */
export function hasCommonGivenName(name: string): boolean {
  return GIVEN.has(firstWord(name));
}

/** Whether something in a name itself shows that it is a person's: a known name in first place, or initials. */
export function showsPerson(name: string, language: string): boolean {
  const natural = name.split(', ').reverse().join(' ');
  if (FALSE_FRIENDS.get(firstWord(natural))?.test(language)) return false;
  if (PAPER_OR_BODY.test(natural)) return false;
  if (EAST_ASIAN_NAME.test(name)) return !EAST_ASIAN_BODY.test(name);
  const hasInitials = /^(?:\p{Lu}\p{Ll}+ )?(?:\p{Lu}\. ){1,3}\p{Lu}\p{Ll}{2,}$/u.test(natural);
  return hasInitials || hasCommonGivenName(natural) || FAMILY.has(firstWord(name.replace(',', '')));
}
