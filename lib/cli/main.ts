#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, UsageError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { say } from './output.ts';
import { describeCommands } from './usage.ts';

const program = new Command('citekeeper')
  .description('Keeps the links that a wiki cites alive.')
  .version(VERSION)
  .option('--config <file>', 'the configuration (default: citekeeper.yaml)')
  .option('--contact <address>', 'your e-mail or web address, for the User-Agent')
  .option('--stack <name>', 'work against a deployed stack, not this machine')
  .option('--json', 'print one JSON object a line')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

describeCommands(program);

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') say(messageOf(error));
  process.exit(codeOf(error) === 'EPIPE' ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    say(messageOf(error));
    if (process.env.CITEKEEPER_DEBUG) console.error(error);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
