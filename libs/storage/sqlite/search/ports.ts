import type { ReadScope } from '#core/access';
import type { AutocompleteQuery, BrowsePage, BrowseQuery, EntitySummary, SearchPage, SearchQuery } from '#core/catalog';
import type { JsonObject } from '#base/json';

/** Keeps the index current. Call it inside the replica's transaction; it holds no state that a rollback would spoil. */
export interface SearchWriter {
  /** Replaces an entity's document, given all its versioned aspects by name, after read mutators. None removes it. */
  update(urn: string, aspects: ReadonlyMap<string, JsonObject>): void;
}

/** `Search`, synchronous. Arguments and results can cross threads. Each call reads one snapshot. */
export interface SearchReader {
  search(query: SearchQuery, scope: ReadScope): SearchPage;
  autocomplete(query: AutocompleteQuery, scope: ReadScope): EntitySummary[];
  browse(query: BrowseQuery, scope: ReadScope): BrowsePage;
  summaries(urns: readonly string[], scope: ReadScope): EntitySummary[];
}
