import Sqlite, { type Database } from 'better-sqlite3';
import { traitRulesOf, type ReadScope } from '#core/access';
import type { BoundModel } from '#core/catalog';
import { checkInterrupt } from '../interrupt.js';
import { compileScope } from '../read-scope.js';
import { indexReader, type IndexReader } from '../read/index-reader.js';
import { clusterStore, createSearchTables, documentStore, type Cluster } from '../search/index.js';
import { ASSET } from '../search/tables.js';
import { readPosition } from '../state.js';
import { statement } from '../statements.js';
import { seenDocuments } from './seen-documents.js';

/** Each batch is committed, so a query that is stopped leaves less for the next. */
const BATCH = 500;

const PROBLEMS_WITHHELD = JSON.stringify(['what it found is withheld, because it may name what you may not read']);

const TABLES = `
  -- The replica's document that each one here stands for. Its id and its cluster's are new whenever they change.
  CREATE TABLE originals (urn TEXT PRIMARY KEY, id INTEGER NOT NULL, cluster INTEGER) STRICT, WITHOUT ROWID;
  -- The references in each document, where stored state decides whether they are shown.
  CREATE TABLE verdicts (urn TEXT, named TEXT, readable INTEGER, PRIMARY KEY (urn, named)) STRICT, WITHOUT ROWID;
  CREATE TEMP VIEW check_results AS
    SELECT urn, names, name, with_columns, outcome, column_entities,
      iif(problems = '[]', problems, '${PROBLEMS_WITHHELD}') AS problems
    FROM replica.check_results;`;

const IN_SCOPE = `replica.search_documents d WHERE d.role != ${ASSET} AND in_scope(d.urn)`;

const OUTDATED = `
  SELECT d.urn FROM ${IN_SCOPE}
    AND NOT EXISTS (SELECT 1 FROM originals o WHERE o.urn = d.urn AND o.id = d.id AND o.cluster IS d.cluster)
  UNION SELECT urn FROM originals o WHERE NOT EXISTS (SELECT 1 FROM ${IN_SCOPE} AND d.id = o.id AND d.urn = o.urn)
  UNION SELECT urn FROM verdicts WHERE readable != in_scope(named)`;

const ORIGINAL = `SELECT d.id, d.cluster FROM ${IN_SCOPE} AND d.urn = ?`;

const CLUSTER = `SELECT c.names FROM replica.search_cluster_names n JOIN replica.search_clusters c ON c.id = n.cluster
  WHERE n.urn = ?`;

/**
 * The search index of one scope that hides references. It is made only of what that caller sees, so no word, facet, count or
 * correction can tell of anything else. Its tables lie in a temporary file and take the place of the attached replica's.
 */
export class PrivateIndex {
  readonly reader: IndexReader;
  private readonly db: Database = new Sqlite('');
  private readonly write: (urns: readonly string[]) => void;
  private mayRead: (urn: string) => boolean = () => false;
  /** The replica's sequence when it last caught up. */
  private sequence?: number;

  constructor(
    replicaPath: string,
    bound: BoundModel,
    private readonly scope: NonNullable<ReadScope>,
  ) {
    const { db } = this;
    db.pragma('temp_store = MEMORY');
    createSearchTables(db);
    db.prepare('ATTACH ? AS replica').run(replicaPath);
    db.exec(TABLES);
    db.function('in_scope', (urn: string) => (checkInterrupt(), Number(this.mayRead(urn))));
    this.reader = indexReader(db, () => bound.model);
    this.write = this.writerFor(bound);
  }

  /** Afterwards it holds at least what the replica held before. */
  catchUp(): void {
    const { sequence } = readPosition(this.db).cursor;
    if (sequence === this.sequence) return;
    const outdated = this.onSnapshot(() => statement<string>(this.db, OUTDATED).pluck().all());
    for (let at = 0; at < outdated.length; at += BATCH) {
      checkInterrupt();
      this.onSnapshot(() => this.write(outdated.slice(at, at + BATCH)));
    }
    this.sequence = sequence;
  }

  close(): void {
    this.db.close();
  }

  private onSnapshot<Result>(work: () => Result): Result {
    return this.db.transaction(() => {
      this.mayRead = compileScope(this.db, this.scope).admits;
      return work();
    })();
  }

  private writerFor(bound: BoundModel): (urns: readonly string[]) => void {
    const { db } = this;
    const run = (sql: string, ...parameters: unknown[]): unknown => statement(db, sql).run(...parameters);
    const dependsOnState = traitRulesOf(this.scope).length > 0;
    const clusters = clusterStore(db);
    const clusterOf = (urn: string): string | undefined => statement<string>(db, CLUSTER).pluck().get(urn);
    const documents = documentStore(db, (urn, terms) => {
      if (terms !== undefined && clusterOf(urn)) clusters.keepTerms(urn, terms);
    });
    const documentOf = seenDocuments(db, bound);

    const rewrite = (urn: string): void => {
      const original = statement<{ id: number; cluster: number | null }>(db, ORIGINAL).get(urn);
      run('DELETE FROM originals WHERE urn = ?', urn);
      run('DELETE FROM verdicts WHERE urn = ?', urn);
      if (!original) return documents.put(urn, undefined);
      run('INSERT INTO originals VALUES (?, ?, ?)', urn, original.id, original.cluster);
      const document = documentOf(urn, (named) => {
        const readable = this.mayRead(named);
        if (dependsOnState) run('INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?)', urn, named, Number(readable));
        return readable;
      });
      documents.put(urn, document);
    };

    /** Clusters are the replica's, with names that the caller may not read. Those have no document here. */
    const regroup = (names: Set<string>): void => {
      const wanted = new Map<string, Cluster>();
      // A Set's iterator also yields what is added on the way.
      for (const urn of names) {
        const text = clusterOf(urn);
        if (text !== undefined && !wanted.has(text)) wanted.set(text, JSON.parse(text) as Cluster);
        for (const name of wanted.get(text ?? '') ?? []) names.add(name.urn);
        for (const former of clusters.dissolve(urn)) names.add(former);
      }
      for (const cluster of wanted.values()) clusters.add(cluster);
    };

    return (urns) => {
      const names = new Set(urns.flatMap((urn) => [urn, ...clusters.dissolve(urn)]));
      urns.forEach(rewrite);
      regroup(names);
    };
  }
}
