import { type Command, InvalidArgumentError } from 'commander';

export interface GlobalOptions {
  config?: string;
  contact?: string;
  stack?: string;
  json?: boolean;
}

/** 0: done. 1: work failed, or a dead link was found. Bad usage is thrown as a `UsageError`. */
export type ExitStatus = 0 | 1;

export type Run<Options> = (args: string[], options: Options & GlobalOptions) => Promise<ExitStatus>;

export function action<Options>(load: () => Promise<Run<Options>>): (this: Command) => Promise<void> {
  return async function () {
    process.exitCode = await (await load())(this.args, this.optsWithGlobals<Options & GlobalOptions>());
  };
}

/** A `preAction` hook. */
export async function needsConfig(command: Command): Promise<void> {
  (await import('./backend.ts')).requireConfig(command.optsWithGlobals<GlobalOptions>());
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
