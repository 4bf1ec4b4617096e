import { isCommon, type TopicPlaces } from '#core/ask';
import { NOTHING, textOf, type Match } from '#core/search';
import type { SqlSession } from '../search/session.js';
import { sql, Sql } from '../search/sql.js';
import { idsOf, type Positions } from './positions.js';

/** Where the assets have a topic. Each array holds, by position, the weight of the best form that the asset has there. */
export interface Occurrences {
  readonly name: Float32Array;
  readonly column: Float32Array;
  readonly context: Float32Array;
  /** How many assets have it. One that has only a loose form counts in part. */
  readonly count: number;
}

/** Reads the full-text index alone, not the documents, so that a word which most assets have stays cheap. */
export function occurrencesOf(
  session: SqlSession,
  population: Positions,
  { groups, ofType, labelled }: TopicPlaces,
): Occurrences {
  const blank = (): Float32Array => new Float32Array(population.size);
  const [name, column, context] = [blank(), blank(), blank()];
  const note = (place: Float32Array, weight: number, ids: readonly number[]): void => {
    for (const id of ids) {
      const at = population.positionOf(id);
      if (at >= 0 && weight > (place[at] ?? 0)) place[at] = weight;
    }
  };

  for (const { weight, spellings, inNames, inColumns } of groups) {
    const [inName, inQualifier] = splitByShownName(session, population, having(session, inNames), spellings);
    note(name, weight, inName);
    note(context, weight, inQualifier);
    note(column, weight, having(session, inColumns));
  }
  const inColumns = column.reduce((sum, weight) => sum + weight, 0);
  if (!isCommon(inColumns, population.size))
    for (const { weight, elsewhere } of groups) note(context, weight, having(session, elsewhere));
  if (ofType !== NOTHING) note(context, 1, having(session, [ofType]));
  if (labelled.match !== NOTHING)
    note(context, 1, idsOf(session, session.select(sql`d.id AS id`, { ...labelled, merged: population.hits.merged })));

  let count = 0;
  for (let at = 0; at < population.size; at++) count += Math.max(name[at] ?? 0, column[at] ?? 0, context[at] ?? 0);
  return { name, column, context, count };
}

/** The documents with any of the matches, in or out of the population. */
function having(session: SqlSession, matches: readonly Match[]): number[] {
  const of = (
    postings: Sql,
  ): Sql => sql`SELECT p.rowid AS id FROM json_each(${JSON.stringify(matches.map(textOf))}) wanted
    CROSS JOIN ${postings} p WHERE p.${postings} MATCH wanted.value`;
  return idsOf(session, sql`${of(new Sql('search_postings'))} UNION ALL ${of(new Sql('regrouped_postings'))}`);
}

function splitByShownName(
  session: SqlSession,
  population: Positions,
  all: readonly number[],
  spellings: readonly string[],
): [inName: number[], elsewhere: number[]] {
  if (all.length === 0) return [[], []];
  const pattern = new RegExp(spellings.join('|'));
  const shown = session.test(sql`replace(d.name_terms, ' ', '')`, (name) => pattern.test(name));
  const inName = new Set(idsOf(session, session.select(sql`d.id AS id`, population.only(all), shown)));
  return [[...inName], all.filter((id) => !inName.has(id))];
}
