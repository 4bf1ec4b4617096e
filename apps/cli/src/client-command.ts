import { InvalidArgumentError, Option, type Command } from 'commander';
import { Failure } from '#base/errors';
import { Client } from './client.js';
import { exitOnBrokenPipe, note } from './terminal/print.js';

export interface ConnectionOptions {
  readonly server: string;
  readonly token?: string;
  readonly json?: boolean;
}

/** Adds a command that talks to a server, with the options that all of those share. */
export function clientCommand(parent: Command, usage: string, description: string, isDefault = false): Command {
  return parent
    .command(usage, { isDefault })
    .description(description)
    .addOption(
      new Option('--server <url>', 'a server or broker').env('CADASTRE_SERVER').default('http://127.0.0.1:8080'),
    )
    .addOption(new Option('--token <token>', 'a bearer token').env('CADASTRE_TOKEN'))
    .option('--json', 'print JSON for scripts');
}

/**
 * Wraps a command's action. A failure becomes one escaped line and exit code 1, and the process ends by itself, so that
 * output on its way through a pipe is not cut off.
 */
export function withClient<Options extends ConnectionOptions, Args extends unknown[]>(
  action: (client: Client, options: Options, ...args: Args) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function () {
    exitOnBrokenPipe();
    const options = this.opts<Options & Record<string, unknown>>();
    try {
      await action(connect(options), options, ...(this.processedArgs as Args));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      note(`cadastre: ${error.message}`);
      process.exitCode = 1;
    }
  };
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function positiveNumber(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('It must be 1 or more.');
  return Number(text);
}

export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function connect({ server, token }: ConnectionOptions): Client {
  let warned = false;
  const onBehind = (count: string): void => {
    const lag = count === 'unknown' ? 'cannot reach its coordinator' : `is ${count} changes behind the log`;
    if (!warned) note(`warning: the broker ${lag}, so this may be out of date`);
    warned = true;
  };
  return new Client({ server, token, onBehind });
}
