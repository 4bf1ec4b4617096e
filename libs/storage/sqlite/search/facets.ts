import { hasFacetIds, isPropertyField } from '#core/indexing';
import { allOf, presenceKey, type Counts, type Hits, type Tally } from '#core/search';
import { FIELDS } from './expressions.js';
import type { SqlSession } from './session.js';
import { fieldPath, sql } from './sql.js';

const COMMA = ','.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);

/** One pass over the hits gives their number and the counts of every field that has facet ids. */
export function countValues(session: SqlSession, hits: Hits, fields: readonly string[]): Tally {
  if (fields.length === 0) return { total: session.count(hits), counts: new Map() };
  const [[total, ids] = [0, null]] = session.rows<[number, string | null]>(
    session.select(sql`count(*), group_concat(d.facet_ids)`, hits),
  );
  const counts: Counts = new Map(fields.map((name) => [name, new Map<string, number>()]));
  const byId = tally(ids ?? '');
  const used = sql`SELECT id, field, value FROM search_facet_values
    WHERE id IN (SELECT value FROM json_each(${JSON.stringify([...byId.keys()])}))
      AND +field IN (SELECT value FROM json_each(${JSON.stringify([...counts.keys()])}))`;
  for (const [id, field, value] of session.rows<[number, string, string]>(used))
    counts.get(field)?.set(value, byId.get(id) ?? 0);
  for (const name of fields)
    if (!hasFacetIds(session.schema, name)) counts.set(name, countFromFields(session, hits, name));
  return { total, counts };
}

/** Counts a list of numbers with commas between them, without making a string of each. */
function tally(list: string): Map<number, number> {
  const counts = new Map<number, number>();
  let id = 0;
  for (let at = 0; at <= list.length; at++) {
    const code = at < list.length ? list.charCodeAt(at) : COMMA;
    if (code === COMMA) counts.set(id, (counts.get(id) ?? 0) + 1);
    id = code === COMMA ? 0 : id * 10 + code - ZERO;
  }
  return counts;
}

function countFromFields(session: SqlSession, hits: Hits, field: string): Map<string, number> {
  const having = isPropertyField(field) ? { ...hits, match: allOf([hits.match, presenceKey(field)]) } : hits;
  const lists = session.select(sql`${FIELDS} -> ${fieldPath(field)} AS list`, having);
  return new Map(
    session.rows<[string, number]>(sql`SELECT value, count(*) FROM (${lists}), json_each(list) GROUP BY 1`),
  );
}
