import type { Command } from 'commander';
import { action, needsConfig } from './action.ts';

export function describeOperations(program: Command): void {
  program
    .command('doctor')
    .description('test the config, logins, keys and helper programs; with --stack, from inside Lambda')
    .action(action(async () => (await import('../commands/doctor.ts')).doctor));

  program
    .command('pause')
    .description('stop all requests to the wikis and the Wayback Machine; work waits, and none is lost')
    .option('--wiki <id>', 'only this wiki')
    .option('--edits', 'only editing: reading, checking and capturing go on')
    .hook('preAction', needsConfig)
    .action(action(async () => (await import('../commands/pause.ts')).pause));

  program
    .command('resume')
    .description('undo a pause, or a stop after a jump in reverts')
    .option('--wiki <id>', 'only this wiki')
    .hook('preAction', needsConfig)
    .action(action(async () => (await import('../commands/pause.ts')).resume));

  program
    .command('moved')
    .description("carry a wiki's stored work over to the new address that the config gives")
    .argument('<id>', "the wiki's id")
    .action(action(async () => (await import('../commands/moved.ts')).moved));

  program
    .command('retry')
    .description('try failed jobs again; with --stack and no id, dead letters too')
    .argument('[id...]', 'the jobs (default: all that failed)')
    .action(action(async () => (await import('../commands/retry.ts')).retry));

  const secret = program.command('secret').description('manage the secrets of a deployed stack');
  secret
    .command('set')
    .description('store a secret, read from a prompt or standard input')
    .argument('<name>', 'such as CITEKEEPER_WAYBACK_KEYS')
    .action(action(async () => (await import('../commands/secret.ts')).setSecret));
  secret
    .command('list')
    .description('print the names of the stored secrets')
    .action(action(async () => (await import('../commands/secret.ts')).listSecrets));
  secret
    .command('delete')
    .description('delete a secret')
    .argument('<name>')
    .action(action(async () => (await import('../commands/secret.ts')).deleteSecret));

  program
    .command('export')
    .description('copy all records and files to a folder, as a backup or to move them')
    .argument('<folder>', 'a new folder, or an earlier export to bring up to date')
    .hook('preAction', needsConfig)
    .action(action(async () => (await import('../commands/backup.ts')).exportState));

  program
    .command('import')
    .description('verify an export, and load it')
    .argument('<folder>')
    .option('--overwrite', 'load it into a store that is not empty; where both have a record, the export wins')
    .option('--salvage', 'load a damaged export without its damaged files, and replace no file of the store')
    .action(action(async () => (await import('../commands/backup.ts')).importState));

  program
    .command('purge')
    .description("delete a stored item's files for good, and bar its return")
    .argument('<item>', 'the id of a media item or a browser capture')
    .option('--force', 'bar an item that has no files here')
    .action(action(async () => (await import('../commands/purge.ts')).purge));
}
