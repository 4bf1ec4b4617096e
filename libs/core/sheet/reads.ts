import type { Model } from '#model/registry';
import type { Principal } from '#core/access';
import type { SearchHit } from '#core/api';
import type { Catalog, Search, Selection } from '#core/catalog';

/** The catalog as one caller sees it. */
export interface Reads {
  readonly principal: Principal;
  readonly model: Model;
  readonly catalog: Catalog;
  readonly search: Search;
}

const SEARCH_PAGE = 5000;
/** How many assets are in memory at once, with all their aspects. */
const BATCH = 200;

/** Every result of a search, in the order of their URNs. */
export async function* searchPages(
  { search, principal }: Reads,
  selection: Selection,
): AsyncGenerator<{ total: number; results: readonly SearchHit[] }> {
  const query = { ...selection, sort: [{ field: 'urn', descending: false }], limit: SEARCH_PAGE };
  let cursor: string | undefined;
  do {
    const page = await search.search({ ...query, cursor }, principal);
    yield page;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export async function searchAll(reads: Reads, selection: Selection): Promise<SearchHit[]> {
  const hits: SearchHit[] = [];
  for await (const { results } of searchPages(reads, selection)) hits.push(...results);
  return hits;
}

export function* inBatches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += BATCH) yield items.slice(at, at + BATCH);
}
