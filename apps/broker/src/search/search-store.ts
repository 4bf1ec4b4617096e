import type { Principal } from '#core/access';
import type { IndexReader, ReplicaFile } from '#storage/sqlite';

/** The queries that need a text index. All others are the replica's, wherever that index is. */
export type TextQuery = 'search' | 'autocomplete' | 'browse' | 'scorecard' | 'assetChecks' | 'ask';

export type Asking<Name extends TextQuery> = (
  query: Parameters<IndexReader[Name]>[0],
  principal: Principal,
) => Promise<ReturnType<IndexReader[Name]>>;

/** Where a broker's text index is: in its replica, or with `--search-url` in OpenSearch. */
export abstract class SearchStore {
  abstract queryOf<Name extends TextQuery>(name: Name): Asking<Name>;

  /** Present if the index is not part of the replica, and so is not verified and rebuilt with it. */
  abstract readonly external?: ExternalIndex;
}

export interface ExternalIndex {
  /** Names what differs from a replica that was just built. `catchUp` takes that one to the head of the log. */
  compare(rebuilt: ReplicaFile, catchUp: () => Promise<void>): Promise<string[]>;
  /** Resolves once searches use a new index. */
  rebuild(): Promise<void>;
}
