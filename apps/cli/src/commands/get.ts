import type { Command } from 'commander';
import { isFailure, messageOf } from '#base/errors';
import { clientCommand, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { warnOfRunsUnderWay } from '../log/runs-under-way.js';
import { sourceLines } from '../log/source-lines.js';
import { outline } from '../terminal/outline.js';
import { note, print, printJson } from '../terminal/print.js';
import { indented } from '../terminal/words.js';

interface GetOptions extends ConnectionOptions {
  readonly aspect?: string[];
  readonly asOf?: string;
  readonly sources?: boolean;
}

export function registerGet(program: Command): void {
  clientCommand(program, 'get <urn>', 'show an entity')
    .option('--aspect <name>', 'only this aspect (repeatable)', repeatable)
    .option('--as-of <moment>', 'as it was at a sequence or an ISO time')
    .option('--sources', 'who stated each item, in place of the values')
    .action(withClient(run));
}

async function run(client: Client, { json, aspect, asOf, sources }: GetOptions, urn: string): Promise<void> {
  const entity = await client.call('GET /api/v1/entities/:urn', { urn, aspect, asOf, sources });
  if (json) return printJson(entity);
  await warnOfRunsUnderWay(client, asOf);
  const aspects = Object.entries(entity.aspects).flatMap(([name, { value, version, sequence }]) => [
    '',
    `${name} (version ${version}, sequence ${sequence})`,
    ...indented(sources ? sourceLines(entity.sources?.[name] ?? []) : outline(value)),
  ]);
  await print([entity.urn, ...aspects]);
  await noteOtherNames(client, entity.urn, asOf);
}

/** The entity has been printed, so this never fails the command. A lone coordinator has no index to ask. */
async function noteOtherNames(client: Client, urn: string, asOf: string | undefined): Promise<void> {
  try {
    const { names } = await client.call('GET /api/v1/assets/:urn', { urn, asOf });
    const others = names.filter((name) => name !== urn);
    if (others.length > 0) ['This is one name of an asset. It is also called:', ...indented(others)].forEach(note);
  } catch (error) {
    if (!isFailure(error, 'misdirected')) note(`Its other names could not be looked up: ${messageOf(error)}`);
  }
}
