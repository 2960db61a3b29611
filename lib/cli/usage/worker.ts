import type { Command } from 'commander';
import { action, collect } from './action.ts';

export function describeWorker(program: Command): void {
  program
    .command('worker')
    .description('work media downloads and browser captures, and the stages that a stack leaves to other machines')
    .option('--pipeline <name>', "this worker's name, to which captures can be pinned (default: the machine's)")
    .option('--only <pool>', 'media, capture, validate, archive or edit', collect)
    .option('--once', 'work until nothing is due within a minute, and exit')
    .action(action(async () => (await import('../commands/worker.ts')).worker));
}
