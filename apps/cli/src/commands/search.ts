import type { Command } from 'commander';
import { counted } from '#base/plurals';
import { partsOf } from '#base/urn';
import type { SearchHit, SearchPage } from '#core/api';
import type { Arguments } from '#core/api/client';
import { UNLISTED_TYPES } from '#core/indexing';
import { clientCommand, positiveNumber, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { note, print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';

interface SearchOptions extends ConnectionOptions {
  readonly type?: string[];
  readonly filter?: string[];
  readonly limit: number;
  readonly all?: boolean;
  readonly merge?: boolean;
}

type SearchRequest = Arguments<'GET /api/v1/search'>;

export function registerSearch(program: Command): void {
  clientCommand(program, 'search [text...]', 'find entities; without text, list them')
    .option('--type <entityType>', 'only this entity type (repeatable)', repeatable)
    .option('--filter <field:value>', 'only entities with this value (repeatable)', repeatable)
    .option('--limit <count>', 'the most results', positiveNumber, 20)
    .option('--all', 'every result')
    .option('--merge', "show an asset's names as one (default, but for --json)")
    .option('--no-merge', 'show each name on its own')
    .action(withClient(run));
}

async function run(client: Client, options: SearchOptions, words: string[]): Promise<void> {
  const { type, filter = [], json, merge = !json } = options;
  const request = { q: words.join(' ') || '*', type, filter, merge };
  const max = options.all ? Infinity : options.limit;
  if (json) return printJson(await searchPages(client, request, max));

  const leftOut = type ? [] : await unlistedAmongOthers(client, request);
  const exclusions = leftOut.map(({ value }) => `-_entityType:${value}`);
  const {
    total,
    results,
    correctedText,
    warnings = [],
  } = await searchPages(client, { ...request, filter: [...filter, ...exclusions] }, max);
  for (const warning of warnings) note(warning);
  if (correctedText !== undefined) note(`Nothing matched as typed. Showing results for: ${correctedText}`);
  if (results.length === 0) return print('No results.');
  await print([
    ...table([['NAME', 'TYPE', 'PLATFORMS', 'URN'], ...results.map(rowOf)]),
    results.length < total
      ? `${results.length} of ${total} results; --limit or --all shows more`
      : counted(total, 'result'),
    ...leftOut.map(({ value, count }) => `--type ${value} shows ${count} more`),
  ]);
}

/** How many matches each unlisted type has, unless nothing else matches. */
async function unlistedAmongOthers(
  client: Client,
  request: SearchRequest,
): Promise<{ value: string; count: number }[]> {
  const { facets } = await client.call('GET /api/v1/search', {
    ...request,
    limit: 0,
    facets: ['_entityType'],
    facetLimit: 1000,
  });
  const types = facets[0]?.values ?? [];
  const unlisted = types.filter(({ value }) => UNLISTED_TYPES.includes(value));
  return unlisted.length < types.length ? unlisted : [];
}

function rowOf({ name, entityType, platform, platforms = platform ? [platform] : [], urn }: SearchHit): string[] {
  return [name, entityType, platforms.map((each) => partsOf(each)[0] ?? each).join(' + '), urn];
}

async function searchPages(client: Client, request: SearchRequest, max: number): Promise<SearchPage> {
  const pages: SearchPage[] = [];
  for await (const page of client.pages('GET /api/v1/search', request, max, ({ results }) => results)) pages.push(page);
  return {
    total: 0,
    facets: [],
    ...pages[0],
    results: pages.flatMap(({ results }) => results),
    cursor: pages.at(-1)?.cursor,
  };
}
