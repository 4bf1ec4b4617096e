import type { Command } from 'commander';
import { isFailure } from '#base/errors';
import { counted } from '#base/plurals';
import type { Verdict } from '#core/api';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { print, printJson } from '../terminal/print.js';
import { indented } from '../terminal/words.js';

interface VerifyOptions extends ConnectionOptions {
  readonly repair?: boolean;
}

export function registerVerify(program: Command): void {
  clientCommand(program, 'verify', "check the log, the current aspects and this server's replica")
    .option('--repair', 'rebuild the replica, or the OpenSearch index, if it differs')
    .action(withClient(run));
}

async function run(client: Client, { json, repair }: VerifyOptions): Promise<void> {
  const log = await client.call('POST /api/v1/verify/log', {});
  const replica = await client.call('POST /api/v1/verify/replica', { repair }).catch((error: unknown) => {
    if (isFailure(error, 'misdirected') && !repair) return undefined;
    throw error;
  });
  const ok = [log, replica].every((verdict) => !verdict || verdict.problems.length === 0 || verdict.repaired);
  if (!ok) process.exitCode = 1;
  if (json) return printJson({ ok, log, replica });
  await print(verdictLines('Log and current aspects', log));
  if (!replica) return print('Replica: not checked, because a coordinator has none. Name a broker with --server.');
  await print(verdictLines('Replica', replica));
  if (replica.problems.length > 0)
    await print(replica.repaired ? `${whatDiffered(replica)} has been rebuilt.` : 'To rebuild it, pass --repair.');
}

function whatDiffered({ problems }: Verdict): string {
  return problems.some((problem) => problem.startsWith('OpenSearch')) ? 'What differed' : 'The replica';
}

function verdictLines(subject: string, { sequence, problems }: Verdict): string[] {
  const result = problems.length === 0 ? 'ok' : counted(problems.length, 'problem');
  return [`${subject}: ${result} at sequence ${sequence}`, ...indented(problems)];
}
