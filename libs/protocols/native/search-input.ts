import { Failure, type Result } from '#base/errors';
import type { Input } from '#core/api';
import type { SearchQuery, Selection, SortKey } from '#core/catalog';
import { checkEntityType, checkField, filterOf, parseCriterion, type SearchSchema } from '#core/indexing';

type SearchInput = Input<'GET /api/v1/search'>;

export function searchQueryOf(schema: SearchSchema, input: SearchInput): SearchQuery {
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

export function selectionOf(
  schema: SearchSchema,
  input: Pick<SearchInput, 'type' | 'filter' | 'includeDeleted' | 'merge'>,
): Selection {
  return {
    entityTypes: input.type.map((name) => valid('type', checkEntityType(schema, name))),
    filter: filterOf(input.filter.map((text) => valid('filter', parseCriterion(schema, text)))),
    includeSoftDeleted: input.includeDeleted,
    merge: input.merge,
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
