import type { ReadScope } from '#core/access';
import type { AutocompleteQuery, BrowsePage, BrowseQuery, EntitySummary, SearchPage, SearchQuery } from '#core/catalog';

/** `Search`, synchronous. Arguments and results can cross threads. Each call reads one snapshot. */
export interface SearchReader {
  search(query: SearchQuery, scope: ReadScope): SearchPage;
  autocomplete(query: AutocompleteQuery, scope: ReadScope): EntitySummary[];
  browse(query: BrowseQuery, scope: ReadScope): BrowsePage;
  summaries(urns: readonly string[], scope: ReadScope): EntitySummary[];
}
