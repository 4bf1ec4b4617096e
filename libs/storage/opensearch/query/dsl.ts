// The few kinds of OpenSearch query that are used. None has a syntax, except `wildcard`, whose text goes through `literal`.

export type Query = Readonly<Record<string, unknown>>;

export const ALL: Query = { match_all: {} };
export const NONE: Query = { match_none: {} };

export function oneOf(field: string, values: readonly (string | boolean)[]): Query {
  if (values.length === 0) return NONE;
  return values.length === 1 ? { term: { [field]: values[0] } } : { terms: { [field]: values } };
}

export function startingWith(field: string, start: string): Query {
  return { prefix: { [field]: start } };
}

export function wildcard(field: string, pattern: string): Query {
  return { wildcard: { [field]: pattern } };
}

/** Text as a part of a wildcard pattern. */
export function literal(text: string): string {
  return text.replace(/[\\*?]/g, '\\$&');
}

export function all(...queries: readonly Query[]): Query {
  const filter = queries.filter((query) => query !== ALL);
  if (filter.includes(NONE)) return NONE;
  return filter.length > 1 ? { bool: { filter } } : (filter[0] ?? ALL);
}

export function any(queries: readonly Query[]): Query {
  const should = queries.filter((query) => query !== NONE);
  if (should.includes(ALL)) return ALL;
  return should.length > 1 ? { bool: { should, minimum_should_match: 1 } } : (should[0] ?? NONE);
}

export function not(query: Query): Query {
  if (query === ALL || query === NONE) return query === ALL ? NONE : ALL;
  return { bool: { must_not: query } };
}

/** Its documents get just these points. A hit lists the names of those that it matched. */
export function worth(points: number, filter: Query, name?: string): Query {
  return filter === NONE ? NONE : { constant_score: { filter, boost: points, _name: name } };
}

/** The points of the best query that a document matches, and a share of those of the others. */
export function best(scored: readonly Query[], shareOfOthers = 0): Query {
  const queries = scored.filter((query) => query !== NONE);
  return queries.length > 1 ? { dis_max: { queries, tie_breaker: shareOfOthers } } : (queries[0] ?? NONE);
}

/** The documents of `filter`, each with the sum of its points. */
export function summed(filter: Query, scored: readonly Query[], atLeast = 0): Query {
  const should = scored.filter((query) => query !== NONE);
  return should.length < atLeast ? NONE : { bool: { filter, should, minimum_should_match: atLeast } };
}
