import type { Fields, SearchSchema } from '#core/indexing';
import type { Hits } from './hits.js';
import type { Page, PageRequest } from './paging.js';

/**
 * One caller's view of the index for one query: all that planning needs of a store. Whatever takes `Hits` applies the caller's scope,
 * so nothing above it can show a document that the caller may not read.
 *
 * It is synchronous, and what uses it is a pure function of its answers. So a remote store can run a query, load what that asked
 * for, and run it again.
 */
export interface Session {
  readonly schema: SearchSchema;

  /** Stops counting at `max`, if that is given. */
  count(hits: Hits, max?: number): number;
  /** For choosing between two ways to read: a remote store starts on neither until it knows. */
  exceeds(hits: Hits, count: number): boolean;
  /** In the order of their bytes. */
  urns(hits: Hits, max?: number): string[];
  /** In the order of their URNs. With `only`, they may lack all fields but those and the URN. */
  documents(hits: Hits, options?: { readonly only?: readonly string[]; readonly max?: number }): Fields[];
  /** Every value of each field that the hits have. A declared facet counts the fields that it widens to as well. */
  countValues(hits: Hits, fields: readonly string[]): Tally;
  page(hits: Hits, request: PageRequest): Page;
  /** Both of the above. It may leave out all but the `max` most frequent values of a field, of which ties go to the lowest. */
  countedPage(hits: Hits, request: PageRequest, fields: readonly string[], max: number): Page & Tally;
  /** The same set, in the form that is cheapest to read several times. */
  prepared(hits: Hits, isCostly: boolean): Hits;

  // The dictionaries may hold what no document has, or none that the caller may read. They only propose.

  /** The values of `_place` that have an entity among their steps. */
  placesWithEntities(): string[];
  /** The longer words that hold this one: the shortest first, then in order. */
  spellingsHolding(part: string): string[];
  /** At least the words within so many edits, or one swap, that have its first letter or its last two. In the same order. */
  spellingsNear(word: string, maxEdits: number): string[];
  /** At least the words that hold one of the parts, each with a space on both sides. */
  vocabulary(parts: readonly string[]): string;

  // What the replica knows of an entity beside its search document.

  /** For each of the entities, those that it has this relationship to now. */
  targetsOf(urns: readonly string[], relationship: string): Map<string, string[]>;
  /** The pairs of these entities that lineage or a foreign key joins, as one of the two states it. */
  linksAmong(urns: readonly string[]): [string, string][];
  /** For each of the entities, the value in its newest point that has one. */
  latestValues(entities: Hits, leaf: PointLeaf): Map<string, string>;
  /** What a check that is code said of the first of these assets, unless it has not run on that. */
  problemsOf(check: string, assets: Hits): string[] | undefined;
}

/** For each field, how many documents have each value. */
export type Counts = Map<string, Map<string, number>>;

export interface Tally {
  readonly total: number;
  readonly counts: Counts;
  /** Some values are left out. */
  readonly isCut?: boolean;
}

export interface PointLeaf {
  readonly entityType: string;
  readonly aspectName: string;
  readonly path: readonly string[];
  /** With `whole`, a point about a part of a table does not count. */
  readonly parts: 'any' | 'whole';
  /** Texts that win over any other value, however much newer. */
  readonly preferred?: readonly string[];
}
