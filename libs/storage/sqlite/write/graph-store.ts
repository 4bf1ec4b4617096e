import type { Database } from 'better-sqlite3';
import type { GraphStore } from '#core/indexing';
import { FOREVER } from '../schema.js';
import type { Nodes } from './nodes.js';

interface EdgeRow {
  readonly source: number;
  readonly target: number;
  readonly name: string;
  readonly via: number | null;
  readonly flow: number;
}

/** An edge that a new value repeats keeps its row. */
export function graphStore(db: Database, nodes: Nodes): GraphStore {
  const holding = db.prepare<[number, string], EdgeRow & { id: number }>(
    `SELECT id, source, target, name, via, flow FROM edges WHERE owner = ? AND aspect = ? AND until = ${FOREVER}`,
  );
  const endEdge = db.prepare('UPDATE edges SET until = ? WHERE id = ?');
  const beginEdge = db.prepare(`
    INSERT INTO edges (owner, aspect, source, target, name, via, flow, since, until)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ${FOREVER})`);
  const beginRemoval = db.prepare(
    `INSERT OR IGNORE INTO removals (node, until, aspect, since, hard) VALUES (?, ${FOREVER}, ?, ?, ?)`,
  );
  const isRemoved = db.prepare(`SELECT 1 FROM removals WHERE node = ? AND until = ${FOREVER} AND aspect = ?`);
  const endRemoval = db.prepare(
    `UPDATE OR IGNORE removals SET until = ? WHERE node = ? AND until = ${FOREVER} AND aspect = ?`,
  );
  const dropRemoval = db.prepare(`DELETE FROM removals WHERE node = ? AND until = ${FOREVER} AND aspect = ?`);
  const heldPaths = db
    .prepare<[number], string>(`SELECT field_paths FROM schemas WHERE node = ? AND until = ${FOREVER}`)
    .pluck();
  const endPaths = db.prepare(`UPDATE schemas SET until = ? WHERE node = ? AND until = ${FOREVER}`);
  const beginPaths = db.prepare(`INSERT INTO schemas VALUES (?, ?, ?, ${FOREVER}, ?)`);

  return {
    putFieldPaths({ urn, aspectName }, sequence, fieldPaths) {
      const node = nodes.idOf(urn);
      const wanted = fieldPaths.length > 0 ? JSON.stringify(fieldPaths) : undefined;
      const held = heldPaths.get(node);
      if (wanted === held) return;
      if (held) endPaths.run(sequence, node);
      if (wanted) beginPaths.run(node, aspectName, sequence, wanted);
    },
    putRemoval({ urn, aspectName }, sequence, removal) {
      const node = nodes.idOf(urn);
      if (removal) return void beginRemoval.run(node, aspectName, sequence, Number(removal === 'hard'));
      if (!isRemoved.get(node, aspectName)) return;
      // If one already ends here, the open one began here too and never held.
      if (endRemoval.run(sequence, node, aspectName).changes === 0) dropRemoval.run(node, aspectName);
    },
    putEdges({ urn, aspectName }, sequence, edges, isNew) {
      const node = nodes.idOf(urn);
      const wanted = new Map<string, EdgeRow>();
      for (const { source, target, name, via, flow } of edges) {
        const row = {
          source: nodes.idOf(source),
          target: nodes.idOf(target),
          name,
          via: via ? nodes.idOf(via) : null,
          flow,
        };
        wanted.set(identityOf(row), row);
      }
      for (const row of isNew ? [] : holding.all(node, aspectName)) {
        if (!wanted.delete(identityOf(row))) endEdge.run(sequence, row.id);
      }
      for (const { source, target, name, via, flow } of wanted.values()) {
        beginEdge.run(node, aspectName, source, target, name, via, flow, sequence);
      }
    },
  };
}

function identityOf({ source, target, name, via, flow }: EdgeRow): string {
  return `${source} ${target} ${via} ${flow} ${name}`;
}
