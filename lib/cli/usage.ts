import { type Command, Option } from 'commander';
import { COMMAND_NAMES, COMMANDS, withItemOptions } from '../capture-commands/catalog.ts';
import { PROFILE_NAMES } from '../wikitext/profiles/names.ts';
import { action, collect, needsConfig, wholeNumber } from './action.ts';

/** This file only describes the commands. Their code loads when one runs, which keeps `--help` quick. */

function describeInit(program: Command): void {
  program
    .command('init')
    .description('write a commented citekeeper.yaml, from what the wiki says of itself')
    .argument('[WIKI_URL]', 'any address of the wiki')
    .option('--media', 'also preserve the videos and audio that people link')
    .option('--force', 'replace the file if there is one')
    .action(action(async () => (await import('./commands/init.ts')).init));
}

function describeCitations(program: Command): void {
  program
    .command('watch [wiki-url]')
    .description('watch the configured wikis; with an address, a first look at any wiki')
    .option('--once', 'poll once, work until nothing is due within a minute, and exit')
    .option('--since <when>', 'read changes from this far back, such as 3d or 2027-01-31')
    .action(action(async () => (await import('./commands/watch.ts')).watch));

  program
    .command('page [title...]')
    .description('do all cited links of these pages, now')
    .option('--wiki <id>', 'which wiki, if several are configured')
    .option('--all', 'every page of the watched namespaces')
    .option('--from <file>', 'a list of titles, as text or CSV; - is standard input')
    .option('--category <name>', 'every page in a category', collect)
    .option('--recursive', 'and in the categories below it')
    .option('--domain <name>', 'every link to a domain', collect)
    .option('--search <query>', "every page that the wiki's search finds", collect)
    .option('--transcluding <template>', 'every page that uses a template', collect)
    .option('--task <name>', 'do only this task, such as rescue-dead', collect)
    .option('--dry-run', 'only show the diffs, in any mode: nothing is saved or captured')
    .option('--reviewed', 'you have looked at the dead links, so save them without further checks')
    .action(action(async () => (await import('./commands/page.ts')).page));

  program
    .command('fix <file...>')
    .description('fix wikitext files with existing snapshots; - is standard input')
    .option('--write', 'change the files, rather than print the result')
    .option('--profile <name>', `${PROFILE_NAMES.join(', ')} (default: judged from the text)`)
    .option('--task <name>', 'do only this task, such as rescue-dead or convert-bare', collect)
    .option('--links <which>', 'references, or all to fix other external links too (default: references)')
    .action(action(async () => (await import('./commands/fix.ts')).fix));

  program
    .command('undo')
    .description("take back the bot's edits, keeping what people wrote after them")
    .option('--since <when>', 'such as 2h or 2027-01-31T09:00Z')
    .option('--page <title>', 'only on this page', collect)
    .option('--domain <name>', 'only the changes to links to this domain', collect)
    .option('--revision <id>', 'only this edit', collect)
    .option('--wiki <id>', 'which wiki, if several are configured')
    .option('--dry-run', 'only show the diffs')
    .action(action(async () => (await import('./commands/undo.ts')).undo));

  program
    .command('mark')
    .description("overrule the bot's verdict on links; with no arguments, list the rulings")
    .argument('[target]', 'a URL, a prefix that ends in *, or a host with its subdomains')
    .argument('[ruling]', 'alive, dead, usurped or ignore')
    .option('--forget', "drop the target's ruling")
    .action(action(async () => (await import('./commands/mark.ts')).mark));

  program
    .command('profile [wiki-url]')
    .description('show what the bot will write on a wiki, and where it learned each part')
    .option('--wiki <id>', 'which wiki, if several are configured')
    .option('--yaml', 'print it as config, to keep or to change')
    .action(action(async () => (await import('./commands/profile.ts')).profile));

  program
    .command('status [id-or-url]')
    .description('the queues, or the history of one job or link')
    .action(action(async () => (await import('./commands/status.ts')).status));
}

function describeAudit(program: Command): void {
  program
    .command('audit')
    .description("report on the health of a wiki's links; it needs no account, and changes nothing")
    .argument('<source>', "a wiki's address or id, or an XML dump, plain or gzipped; - is standard input")
    .option('--sample <count>', 'estimate from this many random links; 200 take about a minute', wholeNumber)
    .option('--offline', 'only count the links and their archives, and check none')
    .option('--output <folder>', 'for index.html and links.csv (default: audit-NAME, after the source)')
    .option('--namespace <number>', "read this namespace (default: 0, or a configured wiki's own)", collect)
    .option('--locate', 'also look for the new addresses of dead links; it takes longer')
    .option('--no-archives', 'ask no archive about dead links, as for the dump of a private wiki')
    .action(action(async () => (await import('./commands/audit.ts')).audit));
}

function describeScan(program: Command): void {
  program
    .command('scan')
    .description('list the links in wikitext files, with no network')
    .argument('<file...>', 'wikitext files; - is standard input')
    .addOption(
      new Option('--profile <name>', 'the wiki’s conventions (default: guessed from each file)').choices([
        'auto',
        ...PROFILE_NAMES,
      ]),
    )
    .action(action(async () => (await import('./commands/scan.ts')).scan));
}

function describeCheck(program: Command): void {
  program
    .command('check')
    .description('say whether links are alive, dead or unknown, and why')
    .argument('[url...]')
    .option('--from <file>', 'a list of URLs, as text or CSV; - is standard input')
    .option('--evidence', 'show the requests behind each verdict')
    .action(action(async () => (await import('./commands/check.ts')).check));

  program
    .command('locate')
    .description('find where pages have moved to; it changes nothing')
    .argument('[url...]')
    .option('--from <file>', 'a list of URLs, as text or CSV; - is standard input')
    .option('--title <title>', "the work's title, for a page that has no snapshot")
    .action(action(async () => (await import('./commands/locate.ts')).locate));

  program
    .command('hosts')
    .description('list or override what is known about problem sites')
    .argument('[host]', 'one host, such as example.org')
    .option('--set <habit>', 'the host has this habit: blocks-us, archive-refuses or soft-404', collect)
    .option('--unset <habit>', 'the host does not have this habit, whatever is learned', collect)
    .option('--forget', 'drop what was learned or set for the host')
    .option('--limit <count>', 'the most habits to list', wholeNumber, 200)
    .action(action(async () => (await import('./commands/hosts.ts')).hosts));
}

function describeCite(program: Command): void {
  program
    .command('cite')
    .description("write a citation from a page's title, authors, date and site")
    .argument('[url...]')
    .option('--from <file>', 'a list of URLs, as text or CSV; - is standard input')
    .addOption(new Option('--profile <name>', 'whose citation style to follow').choices(PROFILE_NAMES).default('en'))
    .action(action(async () => (await import('./commands/cite.ts')).cite));
}

function describeSite(program: Command): void {
  program
    .command('site')
    .description('archive every page of a site in the Wayback Machine')
    .argument('[source]', "a Jekyll folder, pages.json, a sitemap, a list of URLs, or the site's address")
    .option('--list', 'only print the URLs, one a line')
    .option('--url <base>', "the site's address, where the source does not give it")
    .option('--all', 'in a Jekyll folder, also take the pages without "created:"')
    .option('--section <path>', 'only the pages under this path, such as /blog', collect)
    .option('--limit <count>', 'try at most this many pages', wholeNumber)
    .option('--delay <time>', 'the minimum interval between two submissions, such as 5s')
    .option('--rearchive-after <time>', 'archive again the pages whose snapshot is older, such as 180d')
    .option('--import <file>', 'first take over the snapshots in an archive_log.json')
    .option('--export <file>', 'only write the snapshots as an archive_log.json; - is standard output')
    .action(action(async () => (await import('./commands/site.ts')).site));
}

function describeMedia(program: Command): void {
  program
    .command('media [url...]')
    .description('preserve videos, tracks and playlists from YouTube, Vimeo, Dailymotion and SoundCloud')
    .option('--from <file>', 'a list of addresses; - is standard input')
    .option('--backfill', 'sweep the pages and comments that a wiki already has')
    .option('--wiki <id>', 'which wiki to sweep, if several are configured')
    .option('--list [name]', 'print the lists, or one: preserved, already-held, passed-over or failed')
    .action(action(async () => (await import('./commands/media.ts')).media));
}

function describeCapture(program: Command): void {
  COMMANDS.capture
    .declare(program.command('capture').description(COMMANDS.capture.summary))
    .option('--wait', 'wait for the end, and do the work here unless a pipeline has claimed it')
    .option('--output <file>', 'wait, and copy the capture to this .warc.gz or .wacz file')
    .action(action(async () => (await import('./commands/capture.ts')).capture));

  const queue = program.command('queue').description('show and change the queue of browser captures');
  for (const name of COMMAND_NAMES.filter((other) => other !== 'capture')) {
    COMMANDS[name]
      .declare(queue.command(name).description(COMMANDS[name].summary))
      .action(action(async () => (await import('./commands/queue.ts')).queueCommand(name)));
  }
  withItemOptions(queue.command('stash').description('put a list of URLs in a stash, to be dripfed'))
    .argument('<stash>')
    .argument('<file>', 'a URL a line, or a CSV file; - for standard input')
    .action(action(async () => (await import('./commands/queue.ts')).stash));
}

function describeWorker(program: Command): void {
  program
    .command('worker')
    .description('work media downloads and browser captures, and the stages that a stack leaves to other machines')
    .option('--pipeline <name>', "this worker's name, to which captures can be pinned (default: the machine's)")
    .option('--only <pool>', 'media, capture, validate, archive or edit', collect)
    .option('--once', 'work until nothing is due within a minute, and exit')
    .action(action(async () => (await import('./commands/worker.ts')).worker));
}

function describeIrc(program: Command): void {
  program
    .command('irc')
    .description('take requests for browser captures in the IRC channels that the config names')
    .action(action(async () => (await import('./commands/irc.ts')).irc));
}

function describeServe(program: Command): void {
  program
    .command('serve')
    .description(
      "show the bot's work in a browser: statistics, each link's history, pending edits and browser captures",
    )
    .option('--port <number>', 'on 127.0.0.1; 0 takes any free port (default: viewer.port, or 8642)', wholeNumber)
    .action(action(async () => (await import('./commands/serve.ts')).serve));
}

function describeOperations(program: Command): void {
  program
    .command('doctor')
    .description('test the config, logins, keys and helper programs; with --stack, from inside Lambda')
    .action(action(async () => (await import('./commands/doctor.ts')).doctor));

  program
    .command('pause')
    .description('stop all requests to the wikis and the Wayback Machine; work waits, and none is lost')
    .option('--wiki <id>', 'only this wiki')
    .option('--edits', 'only editing: reading, checking and capturing go on')
    .hook('preAction', needsConfig)
    .action(action(async () => (await import('./commands/pause.ts')).pause));

  program
    .command('resume')
    .description('undo a pause, or a stop after a jump in reverts')
    .option('--wiki <id>', 'only this wiki')
    .hook('preAction', needsConfig)
    .action(action(async () => (await import('./commands/pause.ts')).resume));

  program
    .command('moved')
    .description("carry a wiki's stored work over to the new address that the config gives")
    .argument('<id>', "the wiki's id")
    .action(action(async () => (await import('./commands/moved.ts')).moved));

  program
    .command('retry')
    .description('try failed jobs again; with --stack and no id, dead letters too')
    .argument('[id...]', 'the jobs (default: all that failed)')
    .action(action(async () => (await import('./commands/retry.ts')).retry));

  const secret = program.command('secret').description('manage the secrets of a deployed stack');
  secret
    .command('set')
    .description('store a secret, read from a prompt or standard input')
    .argument('<name>', 'such as CITEKEEPER_WAYBACK_KEYS')
    .action(action(async () => (await import('./commands/secret.ts')).setSecret));
  secret
    .command('list')
    .description('print the names of the stored secrets')
    .action(action(async () => (await import('./commands/secret.ts')).listSecrets));
  secret
    .command('delete')
    .description('delete a secret')
    .argument('<name>')
    .action(action(async () => (await import('./commands/secret.ts')).deleteSecret));

  program
    .command('export')
    .description('copy all records and files to a folder, as a backup or to move them')
    .argument('<folder>', 'a new folder, or an earlier export to bring up to date')
    .hook('preAction', needsConfig)
    .action(action(async () => (await import('./commands/backup.ts')).exportState));

  program
    .command('import')
    .description('verify an export, and load it')
    .argument('<folder>')
    .option('--overwrite', 'load it into a store that is not empty; where both have a record, the export wins')
    .option('--salvage', 'load a damaged export without its damaged files, and replace no file of the store')
    .action(action(async () => (await import('./commands/backup.ts')).importState));

  program
    .command('purge')
    .description("delete a stored item's files for good, and prevent it from being stored again")
    .argument('<item>', 'the id of a media item or a browser capture')
    .option('--force', 'block an item that has no files here')
    .action(action(async () => (await import('./commands/purge.ts')).purge));
}

/** In the order of `--help`. */
export function describeCommands(program: Command): void {
  describeInit(program);
  describeCitations(program);
  describeAudit(program);
  describeScan(program);
  describeCheck(program);
  describeCite(program);
  describeSite(program);
  describeMedia(program);
  describeCapture(program);
  describeWorker(program);
  describeIrc(program);
  describeServe(program);
  describeOperations(program);
}
