import type { Database } from 'better-sqlite3';
import type { SearchDocument } from '#core/indexing';
import type { Cluster } from '#core/search';
import {
  outgoingDocuments,
  type OutboxPage,
  type OutboxPlace,
  type OutboxStatus,
  type OutgoingDocument,
} from '#storage/opensearch';
import { readPosition } from '../state.js';
import { statement } from '../statements.js';

const MAX_PAGE_ENTITIES = 1000;
const MAX_PAGE_LENGTH = 4_000_000;

type Row = [sequence: number, node: number, urn: string, linked: number];
type DocumentOf = (urn: string) => SearchDocument | undefined;

/** Documents are built only here, so only the broker that writes to OpenSearch analyses text. Call it between commits. */
export function readOutbox(db: Database, documentOf: DocumentOf, after: OutboxPlace): OutboxPage {
  const rows = statement<Row>(
    db,
    `SELECT sequence, node, urn, linked FROM outbox JOIN nodes ON id = node
     WHERE (sequence, node) > (?, ?) ORDER BY sequence, node LIMIT ${MAX_PAGE_ENTITIES + 1}`,
  )
    .raw()
    .all(...after);
  const builder = new DocumentBuilder(db, documentOf);
  const taken: Row[] = [];
  for (const row of rows.slice(0, MAX_PAGE_ENTITIES)) {
    // A cluster may fill the page by itself, and would then be built again for each of its names.
    if (builder.length > MAX_PAGE_LENGTH && !builder.done.has(row[2])) break;
    builder.add(row[2]);
    taken.push(row);
  }
  const last = taken.at(-1);
  return {
    cursor: readPosition(db).cursor,
    through: last ? [last[0], last[1]] : after,
    isLast: taken.length === rows.length,
    documents: builder.documents,
    gone: builder.gone,
    linked: taken.flatMap(([, , urn, linked]) => (linked ? urn : [])),
    // After the documents are built, which may have added rules.
    status: outboxStatus(db),
  };
}

export function documentIds(db: Database, documentOf: DocumentOf, urns: readonly string[]): string[] {
  const builder = new DocumentBuilder(db, documentOf);
  for (const urn of urns) builder.add(urn);
  return builder.documents.map(({ id }) => id);
}

class DocumentBuilder {
  readonly documents: OutgoingDocument[] = [];
  readonly gone: string[] = [];
  readonly done = new Set<string>();
  length = 0;

  constructor(
    private readonly db: Database,
    private readonly documentOf: DocumentOf,
  ) {}

  /** With the name, its whole cluster. */
  add(urn: string): void {
    if (this.done.has(urn)) return;
    const stored = statement<string>(
      this.db,
      'SELECT c.names FROM search_cluster_names n JOIN search_clusters c ON c.id = n.cluster WHERE n.urn = ?',
    )
      .pluck()
      .get(urn);
    const cluster = stored === undefined ? undefined : (JSON.parse(stored) as Cluster);
    const documents: SearchDocument[] = [];
    for (const { urn: name } of cluster ?? [{ urn }]) {
      this.done.add(name);
      const document = this.documentOf(name);
      if (document) documents.push(document);
      else this.gone.push(name);
    }
    for (const outgoing of documents.length > 0 ? outgoingDocuments(documents, cluster) : []) {
      this.documents.push(outgoing);
      this.length += outgoing.json.length;
    }
  }
}

export function outboxStatus(db: Database): OutboxStatus {
  const rules = statement<[string, string]>(db, `SELECT entity_type || '.' || aspect, hash FROM index_rules`);
  const [purgedAt = 0, prunedThrough = 0] =
    statement<number[]>(db, 'SELECT purged_at, pruned_through FROM outbox_state').raw().get() ?? [];
  return {
    rules: Object.fromEntries(rules.raw().all()),
    purgedAt,
    completeAfter: Math.max(prunedThrough, readPosition(db).replayHorizon),
  };
}
