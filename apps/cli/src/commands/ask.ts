import type { Command } from 'commander';
import { counted } from '#base/plurals';
import type { SearchHit } from '#core/api';
import { FIELD_PATHS } from '#core/indexing';
import { clientCommand, positiveNumber, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { note, print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';

interface AskOptions extends ConnectionOptions {
  readonly type?: string[];
  readonly filter?: string[];
  readonly limit: number;
}

const MAX_COLUMNS = 3;

export function registerAsk(program: Command): void {
  clientCommand(program, 'ask <question...>', 'find the assets that answer a question in plain words')
    .option('--type <entityType>', 'only this entity type (repeatable)', repeatable)
    .option('--filter <field:value>', 'only assets with this value (repeatable)', repeatable)
    .option('--limit <count>', 'the most results', positiveNumber, 10)
    .action(withClient(run));
}

async function run(client: Client, { type, filter, limit, json }: AskOptions, words: string[]): Promise<void> {
  const answers = await client.call('GET /api/v1/ask', { q: words.join(' '), type, filter, limit });
  if (json) return printJson(answers);
  if (answers.correctedText) note(`Nothing matched as typed. Showing results for: ${answers.correctedText}`);
  if (answers.unembedded) note(`${counted(answers.unembedded, 'asset')} matched by words alone, not yet by meaning.`);
  if (answers.results.length === 0) return print('Nothing matches any word of the question.');
  await print(table([['NAME', 'TYPE', 'MATCHING COLUMNS', 'URN'], ...answers.results.map(rowOf)]));
}

function rowOf({ name, entityType, matches, urn }: SearchHit): string[] {
  const columns = matches.filter(({ field }) => field === FIELD_PATHS).map(({ value }) => value);
  return [
    name,
    entityType,
    [...columns.slice(0, MAX_COLUMNS), ...(columns.length > MAX_COLUMNS ? ['…'] : [])].join(', '),
    urn,
  ];
}
