import type { AspectKey, Change, StoredAspect } from '#core/events';
import type { CheckResult } from './checks/run-check.js';
import type { SearchDocument } from './document.js';
import type { NameLink } from './name-links.js';
import type { StatedEdge } from './stated-edges.js';

/**
 * Keeps what the `Indexer` makes of changes. A store decides nothing: it runs no plugin and reads no annotation.
 *
 * The invariant: what a store holds is a function of a prefix of the log. So whoever drives the indexer gives it changes in
 * sequence order, and commits their writes together with the cursor, or none of them. Reads here see uncommitted writes.
 * A method that throws aborts the commit.
 */
export interface IndexStore {
  readonly values: ValueStore;
  readonly documents: DocumentStore;
  readonly graph: GraphStore;
  readonly links: LinkStore;
  readonly traits: TraitStore;
  readonly assets: AssetStore;
  readonly checks: CheckStore;
  readonly derived: DerivedStore;
  readonly status: StatusStore;
  /** Drops old points, and what stopped holding at or before the horizon, which a replay of the trimmed log would not have. */
  trim(through: number): void;
  /** Drops the past of the purged aspects. The deletes that come before a purge have already taken their current values. */
  purge(change: Change): void;
}

/** The current value of each versioned aspect, and each point, as stored. */
export interface ValueStore {
  /** No value removes the key. `derived` says that a user's side effect wrote it. Gives whether the key had a value. */
  put(key: AspectKey, stored: StoredAspect | undefined, derived: boolean): boolean;
  /** Of the versioned aspects that an entity has, sorted, but for those that could not be indexed at all. */
  aspectNames(urn: string): string[];
  get(urn: string, aspectName: string): string | undefined;
  /** The URNs of those of an entity's columns that are entities themselves. */
  columnsOf(urn: string): string[];
}

export interface DocumentStore {
  /** Replaces an entity's search document. No document removes it. */
  put(urn: string, document: SearchDocument | undefined): void;
}

/** Edges and deletions, each with the sequences between which it held. */
export interface GraphStore {
  /** From `sequence` on, the aspect states these edges and no others. An edge may be listed twice. With `isNew` it stated none before. */
  putEdges(key: AspectKey, sequence: number, edges: readonly StatedEdge[], isNew?: boolean): void;
  /** From `sequence` on, the aspect gives its entity these columns. */
  putFieldPaths(key: AspectKey, sequence: number, fieldPaths: readonly string[]): void;
  /** From `sequence` on, the aspect marks its entity as deleted in this way, or not at all. */
  putRemoval(key: AspectKey, sequence: number, removal: 'soft' | 'hard' | undefined): void;
}

/** What datasets say of each other's names, each with the sequences between which it held. */
export interface LinkStore {
  /** From `sequence` on, the aspect states these links and no others. */
  put(key: AspectKey, sequence: number, links: readonly NameLink[]): void;
}

/** What grants by domain, tag and owner depend on. It has no past, since access is always judged by the present. */
export interface TraitStore {
  /** From `sequence` on, the aspect's logged value names these URNs and no others. */
  put(key: AspectKey, sequence: number, named: readonly string[]): void;
}

/** One more search document for each asset of several names, made of theirs. */
export interface AssetStore {
  /**
   * Catches up with the links and documents put so far. `writeAgain` puts the document of a name that it needs to see. Gives the names
   * whose assets may have changed.
   */
  flush(writeAgain: (urn: string) => void): Iterable<string>;
}

/** The results of checks that are code. */
export interface CheckStore {
  /** The assets that callers may see among this name and those linked to it, each with its primary name first. Every name is one too. */
  viewsOf(urn: string): readonly (readonly string[])[];
  /** Drops the results of the views in which this name is the primary one. */
  clear(urn: string): void;
  put(view: CheckedView, check: string, result: CheckResult): void;
}

export interface CheckedView {
  readonly names: readonly string[];
  /** Those of the names' columns that are entities, and whether the check saw them. */
  readonly columnEntities: readonly string[];
  readonly withColumns: boolean;
}

/** Ties the output of users' side effects to the changes that it came from. What takes output away gives the keys that lost it. */
export interface DerivedStore {
  add(source: Change, output: StoredAspect): void;
  /** Notes that a change has replaced the one before it, which a trim may now drop. */
  supersede(change: Change): void;
  /** The output of the latest change that derived this key. */
  newest(key: AspectKey): StoredAspect | undefined;
  /** Whether the key has a value from the log, which no derived value replaces. */
  isLogged(key: AspectKey): boolean;
  /** The rows stay until a trim or purge, because the past still has their edges. */
  withdrawOfDeleted(urn: string): AspectKey[];
  /** An empty aspect name means all. */
  dropOfPurged(urn: string, aspectName: string): AspectKey[];
  /** Also gives the keys whose derived value a trimmed point was hiding. Call it before those points go. */
  dropOfTrimmed(through: number): AspectKey[];
}

/** What tells whether the index is what a rebuild would give. */
export interface StatusStore {
  /** What was indexed by two sets of rules fits neither: its hash then equals none, even if the first comes back. */
  putRules(rules: RulesHash): void;
  rules(): RulesHash[];
  /** Past edges are wrong, unless this index was built at or after the sequence. */
  markHistoryStale(sequence: number): void;
  countPluginFailure(plugin: string, sequence: number, message: string): void;
  /** Notes what the index lacks of a key's current value. The note goes with that value. */
  putUnindexed(key: AspectKey, sequence: number, lack: { readonly why: string; readonly whole: boolean }): void;
}

/** Stands for all that the model contributes to the index through one aspect of one entity type. */
export interface RulesHash {
  readonly entityType: string;
  readonly aspectName: string;
  readonly hash: string;
}
