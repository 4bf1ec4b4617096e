import { z } from 'zod';
import {
  MAX_PAGE_SIZE,
  type AutocompleteQuery,
  type BrowseQuery,
  type SearchQuery,
  type Selection,
  type SortKey,
} from '#core/catalog';
import { parseInput, queryCount, queryFlag } from '#core/api';
import { Failure, type Result } from '#base/errors';
import { checkEntityType, checkField, filterOf, parseCriterion, type SearchSchema } from '#core/indexing';

const repeated = z.union([z.string().transform((one) => [one]), z.array(z.string())]).default([]);
const names = repeated.transform((lists) => lists.flatMap((list) => list.split(',')).filter((name) => name !== ''));
const pageSize = queryCount.pipe(
  z.number().max(MAX_PAGE_SIZE, `must be at most ${MAX_PAGE_SIZE}; page with the cursor`),
);

const selectionInput = z.object({ type: names, filter: repeated, includeDeleted: queryFlag.default(false) });
const autocompleteInput = selectionInput.extend({ q: z.string().default(''), limit: pageSize.default(10) });
const browseInput = selectionInput.extend({
  path: repeated,
  limit: pageSize.default(100),
  cursor: z.string().optional(),
});
const searchInput = selectionInput.extend({
  q: z.string().default(''),
  sort: names,
  limit: pageSize.default(20),
  cursor: z.string().optional(),
  facets: names,
  facetLimit: pageSize.optional(),
  correct: queryFlag.default(true),
});

export function readSearchQuery(schema: SearchSchema, query: unknown): SearchQuery {
  const input = parseInput(searchInput, query);
  const facets = input.facets
    .filter((name) => name !== 'none')
    .map((name) => valid('facets', checkField(schema, name)));
  return {
    ...selectionOf(schema, input),
    text: input.q,
    sort: input.sort.map((key) => sortKeyOf(schema, key)),
    limit: input.limit,
    cursor: input.cursor,
    facets: input.facets.length === 0 ? 'default' : facets,
    facetLimit: input.facetLimit,
    highlight: true,
    correctTypos: input.correct,
  };
}

export function readAutocompleteQuery(schema: SearchSchema, query: unknown): AutocompleteQuery {
  const input = parseInput(autocompleteInput, query);
  return { ...selectionOf(schema, input), text: input.q, limit: input.limit };
}

export function readBrowseQuery(schema: SearchSchema, query: unknown): BrowseQuery {
  const input = parseInput(browseInput, query);
  return { ...selectionOf(schema, input), path: input.path, limit: input.limit, cursor: input.cursor };
}

function selectionOf(schema: SearchSchema, input: z.output<typeof selectionInput>): Selection {
  return {
    entityTypes: input.type.map((name) => valid('type', checkEntityType(schema, name))),
    filter: filterOf(input.filter.map((text) => valid('filter', parseCriterion(schema, text)))),
    includeSoftDeleted: input.includeDeleted,
  };
}

/** `name` is the name that results show: the field of that name is one of several that it can come from. */
function sortKeyOf(schema: SearchSchema, key: string): SortKey {
  const name = key.replace(/^-/, '');
  const field = name === 'name' ? '_entityName' : name === '_score' ? name : valid('sort', checkField(schema, name));
  return { field, descending: key.startsWith('-') };
}

function valid<T>(parameter: string, result: Result<T>): T {
  if (!result.ok) throw new Failure('invalid', `${parameter}: ${result.error}`);
  return result.value;
}
