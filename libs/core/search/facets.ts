import type { Facet } from '#core/api';
import type { SearchQuery } from '#core/catalog';
import type { FieldInfo } from '#core/indexing';
import { facetFieldsOf } from './fields.js';
import { meeting, urnIn, type Hits } from './hits.js';
import type { Page, PageRequest } from './paging.js';
import { relatedCounts } from './related-counts.js';
import type { Counts, Session } from './session.js';
import { fieldsByUrn, nameOf, summaryOf } from './summaries.js';

const DEFAULT_FACET_LIMIT = 20;

/** A store may find the page, the total and the counts in one pass. */
export function pageWithFacets(
  session: Session,
  hits: Hits,
  request: PageRequest,
  { facets: wanted = [], facetLimit = DEFAULT_FACET_LIMIT, includeSoftDeleted }: SearchQuery,
): Page & { total: number; facets: Facet[] } {
  const fields = facetFieldsOf(session, wanted);
  const names = fields.map(({ name }) => name);
  const { rows, next, total, counts, isCut } = session.countedPage(hits, request, names, facetLimit);
  const related = relatedCounts(session, hits, fields, total);
  const everyValue = (): Counts => sumOf(isCut ? session.countValues(hits, names).counts : counts, related);
  let shown = topValues(session, fields, related.size > 0 ? everyValue() : counts, facetLimit);
  if (shown.hasRemoved && !includeSoftDeleted)
    shown = topValues(session, fields, withoutRemoved(session, everyValue()), facetLimit);
  return { rows, next, total, facets: shown.facets.filter(({ values }) => values.length > 0) };
}

function sumOf(own: Counts, more: Counts): Counts {
  const sum = new Map([...own].map(([field, values]) => [field, new Map(values)]));
  for (const [field, values] of more)
    for (const [value, count] of values) sum.get(field)?.set(value, (own.get(field)?.get(value) ?? 0) + count);
  return sum;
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
function withoutRemoved(session: Session, counts: Counts): Counts {
  const urns = [...counts.values()].flatMap((values) => [...values.keys()]).filter(isUrn);
  const removed = session.urns(meeting(urnIn(urns), { kind: 'removed', is: true }));
  for (const urn of removed) for (const values of counts.values()) values.delete(urn);
  return counts;
}

function isUrn(value: string): boolean {
  return value.startsWith('urn:');
}

function mostFrequent(counts: ReadonlyMap<string, number> | undefined, limit: number): [string, number][] {
  if (!counts || limit <= 0) return [];
  // Numbers alone sort many times faster, and a facet may have thousands of values.
  const least = Float64Array.from(counts.values()).sort().at(-limit) ?? 0;
  const often = [...counts].filter((entry) => entry[1] >= least);
  return often.sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, limit);
}
