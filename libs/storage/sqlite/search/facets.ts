import type { Facet } from '#core/api';
import type { SearchQuery } from '#core/catalog';
import { hasFacetIds, isPropertyField, type FieldInfo } from '#core/indexing';
import { facetFieldsOf } from './fields.js';
import { EVERYTHING, presenceKey } from './keys.js';
import { allOf } from './match.js';
import { addRelatedCounts } from './related-counts.js';
import { FIELDS, urnIn, type Hits, type Session } from './session.js';
import { fieldPath, sql } from './sql.js';
import { fieldsByUrn, nameOf, summaryOf } from './summaries.js';

const DEFAULT_FACET_LIMIT = 20;
const COMMA = ','.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);

/** For each field, how many documents have each value. */
export type Counts = Map<string, Map<string, number>>;

export function countFacets(
  session: Session,
  hits: Hits,
  { facets: wanted = [], facetLimit = DEFAULT_FACET_LIMIT, includeSoftDeleted }: SearchQuery,
): { total: number; facets: Facet[] } {
  const fields = facetFieldsOf(session, wanted);
  const { total, counts } = countValues(session, hits, fields);
  addRelatedCounts(session, hits, fields, { total, counts });
  let shown = topValues(session, fields, counts, facetLimit);
  if (shown.hasRemoved && !includeSoftDeleted) {
    dropRemoved(session, counts);
    shown = topValues(session, fields, counts, facetLimit);
  }
  return { total, facets: shown.facets.filter(({ values }) => values.length > 0) };
}

function topValues(
  session: Session,
  fields: readonly FieldInfo[],
  counts: Counts,
  limit: number,
): { facets: Facet[]; hasRemoved: boolean } {
  const tops = fields.map((field) => ({ field, top: mostFrequent(counts.get(field.name), limit) }));
  const known = fieldsByUrn(session, tops.flatMap(({ top }) => top.map(([value]) => value)).filter(isUrn));
  const facets = tops.map(({ field, top }) => ({
    field: field.name,
    displayName: field.facet ?? field.name,
    values: top.map(([value, count]) => ({ value, count, ...(isUrn(value) && { name: nameOf(value, known) }) })),
  }));
  return { facets, hasRemoved: [...known.values()].some((entity) => summaryOf(entity).removed) };
}

/** A soft-deleted tag, owner or domain is no choice to offer. */
function dropRemoved(session: Session, counts: Counts): void {
  const urns = [...counts.values()].flatMap((values) => [...values.keys()]).filter(isUrn);
  const removed = session.select(sql`d.urn`, { match: EVERYTHING, conditions: [urnIn(urns), sql`d.removed`] });
  for (const urn of session.column<string>(removed)) for (const values of counts.values()) values.delete(urn);
}

function isUrn(value: string): boolean {
  return value.startsWith('urn:');
}

/** One pass over the hits gives their number and the counts of every field that has facet ids. */
export function countValues(
  session: Session,
  hits: Hits,
  fields: readonly Pick<FieldInfo, 'name'>[],
): { total: number; counts: Counts } {
  if (fields.length === 0) return { total: session.count(hits), counts: new Map() };
  const [[total, ids] = [0, null]] = session.rows<[number, string | null]>(
    session.select(sql`count(*), group_concat(d.facet_ids)`, hits),
  );
  const counts: Counts = new Map(fields.map(({ name }) => [name, new Map<string, number>()]));
  const byId = tally(ids ?? '');
  const used = sql`SELECT id, field, value FROM search_facet_values
    WHERE id IN (SELECT value FROM json_each(${JSON.stringify([...byId.keys()])}))
      AND +field IN (SELECT value FROM json_each(${JSON.stringify([...counts.keys()])}))`;
  for (const [id, field, value] of session.rows<[number, string, string]>(used))
    counts.get(field)?.set(value, byId.get(id) ?? 0);
  for (const { name } of fields)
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

function countFromFields(session: Session, hits: Hits, field: string): Map<string, number> {
  const having = isPropertyField(field) ? { ...hits, match: allOf([hits.match, presenceKey(field)]) } : hits;
  const lists = session.select(sql`${FIELDS} -> ${fieldPath(field)} AS list`, having);
  return new Map(
    session.rows<[string, number]>(sql`SELECT value, count(*) FROM (${lists}), json_each(list) GROUP BY 1`),
  );
}

function mostFrequent(counts: ReadonlyMap<string, number> | undefined, limit: number): [string, number][] {
  return [...(counts ?? [])].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).slice(0, Math.max(limit, 0));
}
