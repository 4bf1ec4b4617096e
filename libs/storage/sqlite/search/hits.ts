import { EVERYTHING } from './keys.js';
import { allOf, anyOf, NOTHING, without, type Match } from './match.js';
import { isAmong, isAmongAny, type Hits } from './session.js';
import { joinSql, sql, type Sql } from './sql.js';

// Sets of documents, combined. As much as possible stays in the match, which the full-text index answers without reading a row.

/** FTS5 steps through every branch of an OR for each row, so past this many it is quicker to look each up by itself. */
export const MAX_KEYS = 400;

export function matching(match: Match): Hits {
  return { match, conditions: [] };
}

/** Takes any number of matches. */
export function matchingAny(matches: readonly Match[]): Hits {
  if (matches.length <= MAX_KEYS) return matching(anyOf(matches));
  return { match: EVERYTHING, conditions: [isAmongAny(matches)] };
}

export function intersection(sets: readonly Hits[]): Hits {
  return { match: allOf(sets.map(({ match }) => match)), conditions: sets.flatMap(({ conditions }) => conditions) };
}

export function union(sets: readonly Hits[]): Hits {
  const some = sets.filter(({ match }) => match !== NOTHING);
  if (some.length === 1 && some[0]) return some[0];
  const match = anyOf(some.map((set) => set.match));
  if (some.every(({ conditions }) => conditions.length === 0)) return matching(match);
  return { match, conditions: [sql`(${joinSql(some.map(membership), ' OR ')})`] };
}

export function complement(set: Hits): Hits {
  if (set.conditions.length === 0) return matching(without(EVERYTHING, set.match));
  return { match: EVERYTHING, conditions: [sql`NOT ${membership(set)}`] };
}

function membership({ match, conditions }: Hits): Sql {
  const tests = match === EVERYTHING ? [sql`TRUE`, ...conditions] : [isAmong(match), ...conditions];
  return sql`(${joinSql(tests, ' AND ')})`;
}
