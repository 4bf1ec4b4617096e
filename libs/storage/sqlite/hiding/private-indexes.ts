import type { Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { hidesReferences, type ReadScope } from '#core/access';
import type { BoundModel } from '#core/catalog';
import { bindModel, lacksLoggedCode, rebindModel } from '#core/indexing';
import type { IndexReader } from '../read/index-reader.js';
import { readModel, readModelSequence } from '../state.js';
import { PrivateIndex } from './private-index.js';

const MAX_INDEXES = 16;
const IDLE_MS = 3_600_000;

/** They follow edges and links, each of which they test against the scope. Any other query gets the private index. */
const GRAPH_QUERIES: ReadonlySet<keyof IndexReader> = new Set([
  'assetNames',
  'columnEdges',
  'impact',
  'lineage',
  'listTwins',
  'planTwins',
  'relationships',
  'scrollEdges',
  'scrollPoints',
] as const);

export function needsPrivateIndex(name: keyof IndexReader, scope: ReadScope): scope is NonNullable<ReadScope> {
  return hidesReferences(scope) && !GRAPH_QUERIES.has(name);
}

/** One reader thread's private indexes of a replica file. Each is built when its scope first asks, and dropped when it is idle. */
export class PrivateIndexes {
  private bound?: BoundModel;
  private readonly indexes = new LRUCache<string, PrivateIndex>({
    max: MAX_INDEXES,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (index) => index.close(),
  });

  constructor(
    private readonly replica: Database,
    private readonly modelFolders: readonly string[],
  ) {}

  /** Runs a query on the scope's index, once that has caught up with the replica. */
  async read<Answer>(scope: NonNullable<ReadScope>, query: (reader: IndexReader) => Answer): Promise<Answer> {
    const bound = await this.currentModel();
    if (bound !== this.bound) this.indexes.clear();
    this.bound = bound;
    const key = JSON.stringify(scope);
    const index = this.indexes.get(key) ?? new PrivateIndex(this.replica.name, bound, scope);
    this.indexes.set(key, index);
    index.catchUp();
    return query(index.reader);
  }

  close(): void {
    this.indexes.clear();
  }

  /** With its plugins, since documents are made after read mutators. */
  private async currentModel(): Promise<BoundModel> {
    const { bound, replica, modelFolders } = this;
    if (bound?.sequence !== readModelSequence(replica)) return bindModel(readModel(replica), modelFolders);
    return (lacksLoggedCode(bound) && (await rebindModel(bound, modelFolders))) || bound;
  }
}
