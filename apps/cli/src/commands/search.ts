import type { Command } from 'commander';
import type { SearchPage } from '#core/api';
import { clientCommand, positiveNumber, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { note, print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';
import { counted } from '../terminal/words.js';

interface SearchOptions extends ConnectionOptions {
  readonly type?: string[];
  readonly filter?: string[];
  readonly limit: number;
  readonly all?: boolean;
}

export function registerSearch(program: Command): void {
  clientCommand(program, 'search [text...]', 'find entities; without text, list them')
    .option('--type <entityType>', 'only this entity type (repeatable)', repeatable)
    .option('--filter <field:value>', 'only entities with this value (repeatable)', repeatable)
    .option('--limit <count>', 'the most results', positiveNumber, 20)
    .option('--all', 'every result')
    .action(withClient(run));
}

async function run(client: Client, options: SearchOptions, words: string[]): Promise<void> {
  const found = await searchPages(client, options, words.join(' ') || '*');
  if (options.json) return printJson(found);
  const { total, results, correctedText } = found;
  if (correctedText !== undefined) note(`Nothing matched as typed. Showing results for: ${correctedText}`);
  if (results.length === 0) return print('No results.');
  await print([
    ...table([['NAME', 'TYPE', 'URN'], ...results.map(({ name, entityType, urn }) => [name, entityType, urn])]),
    results.length < total
      ? `${results.length} of ${total} results; --limit or --all shows more`
      : counted(total, 'result'),
  ]);
}

async function searchPages(
  client: Client,
  { type, filter, limit, all }: SearchOptions,
  q: string,
): Promise<SearchPage> {
  const pages: SearchPage[] = [];
  const reading = client.pages(
    'GET /api/v1/search',
    { q, type, filter },
    all ? Infinity : limit,
    (page) => page.results,
  );
  for await (const page of reading) pages.push(page);
  return {
    total: 0,
    facets: [],
    ...pages[0],
    results: pages.flatMap(({ results }) => results),
    cursor: pages.at(-1)?.cursor,
  };
}
