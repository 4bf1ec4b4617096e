import { hasFacetIds, isPropertyField } from '#core/indexing';
import { allOf, presenceKey, type Counts, type Hits, type Tally } from '#core/search';
import { FIELDS } from './expressions.js';
import type { SqlSession } from './session.js';
import { fieldPath, sql } from './sql.js';

export type FacetValue = readonly [field: string, value: string];

/** One pass over the hits gives their number and the counts of every field that has facet ids. */
export function countValues(session: SqlSession, hits: Hits, fields: readonly string[]): Tally {
  if (fields.length === 0) return { total: session.count(hits), counts: new Map() };
  const [[total, ids] = [0, null]] = session.rows<[number, string | null]>(
    session.select(sql`count(*), group_concat(d.facet_ids)`, hits),
  );
  const byId = tally(ids ?? '');
  const used = session.rows<[number, string, string]>(sql`SELECT id, field, value FROM search_facet_values
    WHERE id IN (SELECT value FROM json_each(${JSON.stringify([...byId.keys()])}))`);
  const values = new Map(used.map(([id, ...value]) => [id, value]));
  return { total, counts: countsOf(session, hits, fields, byId, values) };
}

/** `byId` says how many of the hits have each facet id, and `values` what it stands for. */
export function countsOf(
  session: SqlSession,
  hits: Hits,
  fields: readonly string[],
  byId: ReadonlyMap<number, number>,
  values: ReadonlyMap<number, FacetValue>,
): Counts {
  const counts: Counts = new Map(fields.map((name) => [name, new Map<string, number>()]));
  byId.forEach((count, id) => {
    const known = values.get(id);
    if (known) counts.get(known[0])?.set(known[1], count);
  });
  for (const name of fields)
    if (!hasFacetIds(session.schema, name)) counts.set(name, countFromFields(session, hits, name));
  return counts;
}

/** Takes numbers with commas between them. */
export function tally(list: string, counts = new Map<number, number>()): Map<number, number> {
  for (const id of list.split(',').map(Number)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

function countFromFields(session: SqlSession, hits: Hits, field: string): Map<string, number> {
  const having = isPropertyField(field) ? { ...hits, match: allOf([hits.match, presenceKey(field)]) } : hits;
  const lists = session.select(sql`${FIELDS} -> ${fieldPath(field)} AS list`, having);
  return new Map(
    session.rows<[string, number]>(sql`SELECT value, count(*) FROM (${lists}), json_each(list) GROUP BY 1`),
  );
}
