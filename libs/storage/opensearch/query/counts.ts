import { decodeFields, hasFacetIds, isPropertyField, PLACE, widened, type Fields } from '#core/indexing';
import { presenceKey, shownPlaces, type Counts, type Tally } from '#core/search';
import { facetKeyOf, fitsInTerm, valueTerm } from '../value-terms.js';
import { all, oneOf, type Query } from './dsl.js';
import type { Aggregation, Response } from './requests.js';
import type { ScopedIndex } from './scoped-index.js';

/** The most values of a field that the first request brings, and that each shard offers. Further ones are paged. */
const [MAX_TOP_VALUES, PAGE_SIZE] = [1000, 10_000];
const OVERLONG = 'overlong';

/** Where a field's values are doc values, each behind `start`. */
interface Column {
  readonly field: string;
  readonly start: string;
}

/** What to add to a search, so that `tallyOf` can read the counts from its response. */
export function countRequest(index: ScopedIndex, fields: readonly string[], max: number): object {
  const size = Math.max(1, Math.min(max, MAX_TOP_VALUES));
  const aggregations = fields.flatMap((name, at) => {
    const column = columnOf(index, name);
    if (!column) return [];
    const include = column.start === '' ? undefined : `${column.start.replace(/[^\p{L}\p{N}]/gu, '\\$&')}.*`;
    return [[at, { terms: { field: column.field, include, size, shard_size: MAX_TOP_VALUES } }] as const];
  });
  if (aggregations.length === 0) return { track_total_hits: true };
  const overlong = { terms: { field: OVERLONG, include: fields, size: fields.length } };
  return { track_total_hits: true, aggs: { ...Object.fromEntries(aggregations), [OVERLONG]: overlong } };
}

/** Every count is exact. Where the shards' top values do not prove that, all the values are counted. */
export async function tallyOf(
  index: ScopedIndex,
  query: Query,
  fields: readonly string[],
  max: number,
  response: Response,
): Promise<Tally> {
  let isCut = false;
  const countsOf = async (name: string, at: number): Promise<Map<string, number>> => {
    const column = columnOf(index, name);
    const top = column && response.aggregations[at];
    if (!top)
      return countByReading(index, all(query, oneOf('terms', [presenceKey(name)])), (own) => own.get(name) ?? []);
    const hasOverlong = response.aggregations[OVERLONG]?.buckets.some(({ key }) => key === name);
    const hasMore = top.sum_other_doc_count > 0;
    if (!hasOverlong && top.doc_count_error_upper_bound === 0 && (!hasMore || max <= MAX_TOP_VALUES)) {
      isCut ||= hasMore;
      return new Map(top.buckets.map(({ key, doc_count }) => [key.slice(column.start.length), doc_count]));
    }
    const counts = await countAll(index, query, column);
    if (!hasOverlong) return counts;
    const leftOut = (own: Fields): string[] => valuesOf(own, name).filter((value) => !fitsInTerm(column.start + value));
    return new Map([...counts, ...(await countByReading(index, all(query, oneOf(OVERLONG, [name])), leftOut))]);
  };
  const counts: Counts = new Map(
    await Promise.all(fields.map(async (name, at) => [name, await countsOf(name, at)] as const)),
  );
  return { total: response.hits.total.value, counts, isCut };
}

function columnOf({ schema }: ScopedIndex, field: string): Column | undefined {
  if (hasFacetIds(schema, field)) return { field: `facets.${facetKeyOf(field)}`, start: '' };
  return isPropertyField(field) ? { field: 'propertyValues', start: valueTerm(field, 'text') } : undefined;
}

function valuesOf(fields: Fields, facet: string): string[] {
  const values = [...new Set(widened(facet).flatMap((field) => fields.get(field) ?? []))];
  return facet === PLACE ? shownPlaces(values) : values;
}

async function countAll(index: ScopedIndex, query: Query, { field, start }: Column): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (let after: { value: string } | undefined = { value: start }; after;) {
    const aggs: object = { all: { composite: { size: PAGE_SIZE, sources: [{ value: { terms: { field } } }], after } } };
    const { aggregations } = await index.send<Aggregation<{ value: string }>>({ query, size: 0, aggs });
    const own = aggregations.all?.buckets.filter(({ key }) => key.value.startsWith(start)) ?? [];
    for (const { key, doc_count } of own) counts.set(key.value.slice(start.length), doc_count);
    after = own[PAGE_SIZE - 1]?.key;
  }
  return counts;
}

async function countByReading(
  index: ScopedIndex,
  query: Query,
  counted: (fields: Fields) => readonly string[],
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for await (const page of index.pages(query, 'fields'))
    for (const { _source } of page)
      for (const value of counted(decodeFields(_source.fields))) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
