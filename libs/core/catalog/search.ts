import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import type { Answers, BrowsePage, EntitySummary, Moment, SearchPage } from '#core/api';
import type { Filter } from './filter.js';

/** Which entities a query is about. Its parts narrow each other. */
export interface Selection {
  /** What a person typed. None, blank or `*` matches everything. */
  readonly text?: string;
  /** Reads the text as DataHub does, and refuses what it cannot answer so. Otherwise whatever is not syntax is words. */
  readonly syntax?: 'datahub';
  /** Entity type names or DataHub's enum names: case and `_` do not count. None means every type. */
  readonly entityTypes?: readonly string[];
  /** Over the fields of `@Searchable`, `urn` and `_entityType`. An unknown field is an `invalid` failure. */
  readonly filter?: Filter;
  /** Only these entities. It lets a caller filter or name the result of a graph walk, however large. */
  readonly urns?: readonly string[];
  /** Soft-deleted entities are hidden unless this is set or the filter names `removed`. */
  readonly includeSoftDeleted?: boolean;
  /** Selects assets, not names. An asset has the words and values of all its names that the caller may read. */
  readonly merge?: boolean;
}

export interface SortKey {
  /** A search field, `urn`, `_entityName` or `_score`. Entities that lack it come last. */
  readonly field: string;
  readonly descending: boolean;
}

export interface SearchQuery extends Selection {
  /** By default the best match comes first. */
  readonly sort?: readonly SortKey[];
  /** From 0 to `MAX_PAGE_SIZE`. */
  readonly limit: number;
  readonly offset?: number;
  /** From the page before, with the same query. Unlike an offset it skips nothing while entities are being deleted. */
  readonly cursor?: string;
  /** Fields to count values of. `default` is `_entityType` and the fields marked `addToFilters`. */
  readonly facets?: 'default' | readonly string[];
  /** The most values per facet: 20 unless set. */
  readonly facetLimit?: number;
  /** Whether to fill in each hit's `matches`. */
  readonly highlight?: boolean;
  /** Whether text that finds nothing is corrected. For people only: a script may delete what it finds. */
  readonly correctTypos?: boolean;
}

export interface AutocompleteQuery extends Selection {
  readonly text: string;
  readonly limit: number;
}

/** A place in the tree of platforms and their containers. */
export interface BrowseQuery extends Omit<Selection, 'text'> {
  /** Empty for the root; else a platform's URN, then the `id` of each group on the way down. */
  readonly path: readonly string[];
  /** These two page the entities. Groups always come whole. */
  readonly limit: number;
  readonly cursor?: string;
}

export interface NamesQuery {
  readonly urns: readonly string[];
  /** Soft-deleted names take no part unless this is set. */
  readonly includeRemoved?: boolean;
  /** The names as they were linked then. Throws a `gone` failure if it is before a trim. */
  readonly asOf?: Moment;
}

/**
 * Queries of the search index. Results, totals, facets and corrections draw only on entities that the principal may read.
 * A bad cursor or limit is an `invalid` failure. Like those of `Graph`, a query stops at the principal's `signal`, and can fail
 * as `overloaded` or by `queryTimedOut`.
 */
export abstract class Search {
  abstract search(query: SearchQuery, principal: Principal): Promise<SearchPage>;

  /** Entities whose names match what has been typed so far, best first. */
  abstract autocomplete(query: AutocompleteQuery, principal: Principal): Promise<EntitySummary[]>;

  abstract browse(query: BrowseQuery, principal: Principal): Promise<BrowsePage>;

  /** Those of the entities that exist, soft-deleted ones too, in the order asked. */
  abstract summaries(urns: readonly string[], principal: Principal): Promise<EntitySummary[]>;

  /**
   * For each URN, in the order asked, the names of its asset with the primary one first. A URN that is unknown, soft-deleted or
   * not readable joins nothing and is alone. A name that only lineage mentions takes part, though it has no aspects.
   */
  abstract assetNames(query: NamesQuery, principal: Principal): Promise<string[][]>;
}

export interface Question extends Pick<Selection, 'entityTypes' | 'filter'> {
  /** Plain words. Filters and exclusions in it work as in a search. */
  readonly text: string;
  readonly limit: number;
}

/** Ranks assets by a question. Scores, like results, depend only on what the principal may read. It fails as `Search` does. */
export abstract class Questions {
  abstract ask(question: Question, principal: Principal): Promise<Answers>;
}

export function queryTimedOut(timeoutMs: number): Failure {
  return new Failure(
    'tooLarge',
    `the query takes longer than the limit of ${timeoutMs / 1000} s: narrow it, or raise the server's --query-timeout`,
  );
}
