import type { Database } from 'better-sqlite3';
import { storedGroups, type Cluster } from '#core/search';
import { assetDocument } from './asset-document.js';
import { documentRows } from './document-rows.js';
import { ALONE, ASSET, MERGED } from './tables.js';

/** Keeps clusters, and the documents of their assets. A cluster never changes: it is dissolved, and another is added. */
export interface ClusterStore {
  /** Keeps the terms of a name's document, until that is replaced. */
  keepTerms(urn: string, terms: string): void;
  /** Whether it has a document whose terms are not kept. */
  lacksTerms(urn: string): boolean;
  /** Removes the cluster of this name, and gives the names that it had. */
  dissolve(urn: string): string[];
  /** None of its names may be in another cluster or lack terms. */
  add(cluster: Cluster): void;
}

export function clusterStore(db: Database): ClusterStore {
  const rows = documentRows(db);
  const ofName = `urn = @urn AND role != ${ASSET}`;
  // With INSERT … SELECT, SQLite would open a savepoint, and at each of those FTS5 writes a segment.
  const keepTerms = db.prepare(`INSERT INTO search_terms VALUES (?, ?)`);
  const lacksTerms = db.prepare(
    `SELECT 1 FROM search_documents WHERE ${ofName} AND id NOT IN (SELECT id FROM search_terms)`,
  );
  const clusterOf = db.prepare<[string], number>('SELECT cluster FROM search_cluster_names WHERE urn = ?').pluck();
  const deleteCluster = db
    .prepare<[number], string>('DELETE FROM search_clusters WHERE id = ? RETURNING names')
    .pluck();
  const deleteName = db.prepare('DELETE FROM search_cluster_names WHERE urn = ?');
  const documentsOf = db.prepare<[number], { id: number; role: number }>(
    'SELECT id, role FROM search_documents WHERE cluster = ?',
  );
  const documentOf = db.prepare<[object], number>(`SELECT id FROM search_documents WHERE ${ofName}`).pluck();
  const insertCluster = db.prepare('INSERT INTO search_clusters (is_pair, names) VALUES (?, ?)');
  const insertName = db.prepare('INSERT INTO search_cluster_names VALUES (?, ?)');

  return {
    keepTerms(urn, terms) {
      const document = documentOf.get({ urn });
      if (document !== undefined) keepTerms.run(document, terms);
    },
    lacksTerms: (urn) => lacksTerms.get({ urn }) !== undefined,
    dissolve(urn) {
      const id = clusterOf.get(urn);
      if (id === undefined) return [];
      const urns = (JSON.parse(deleteCluster.get(id) ?? '[]') as Cluster).map((name) => name.urn);
      for (const name of urns) deleteName.run(name);
      for (const document of documentsOf.all(id)) {
        if (document.role === ASSET) rows.remove(document.id);
        else rows.enrol(document.id, ALONE);
      }
      return urns;
    },
    add(cluster) {
      const groups = storedGroups(cluster);
      const isPair = cluster.length === 2 && groups.length === 1;
      const id = Number(insertCluster.run(Number(isPair), JSON.stringify(cluster)).lastInsertRowid);
      const twinOf = (urn: string): string | null => (isPair && cluster.find((name) => name.urn !== urn)?.urn) || null;
      const merged = new Set(groups.flatMap(({ urns }) => urns));
      for (const [position, { urn }] of cluster.entries()) {
        insertName.run(urn, id);
        const document = documentOf.get({ urn });
        if (document === undefined) continue;
        rows.enrol(document, merged.has(urn) ? MERGED : ALONE, {
          cluster: id,
          key: String(position),
          twin: twinOf(urn),
        });
      }
      for (const { key, urns } of groups) {
        const row = assetDocument(db, urns);
        if (row) rows.insert(row, ASSET, { cluster: id, key, twin: twinOf(row.urn) });
      }
    },
  };
}
