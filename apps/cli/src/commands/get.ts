import type { Command } from 'commander';
import { clientCommand, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { warnOfRunsUnderWay } from '../log/runs-under-way.js';
import { outline } from '../terminal/outline.js';
import { print, printJson } from '../terminal/print.js';
import { indented } from '../terminal/words.js';

interface GetOptions extends ConnectionOptions {
  readonly aspect?: string[];
  readonly asOf?: string;
}

export function registerGet(program: Command): void {
  clientCommand(program, 'get <urn>', 'show an entity')
    .option('--aspect <name>', 'only this aspect (repeatable)', repeatable)
    .option('--as-of <moment>', 'as it was at a sequence or an ISO time')
    .action(withClient(run));
}

async function run(client: Client, { json, aspect, asOf }: GetOptions, urn: string): Promise<void> {
  const entity = await client.call('GET /api/v1/entities/:urn', { urn, aspect, asOf });
  if (json) return printJson(entity);
  await warnOfRunsUnderWay(client, asOf);
  const aspects = Object.entries(entity.aspects).flatMap(([name, { value, version, sequence }]) => [
    '',
    `${name} (version ${version}, sequence ${sequence})`,
    ...indented(outline(value)),
  ]);
  await print([entity.urn, ...aspects]);
}
