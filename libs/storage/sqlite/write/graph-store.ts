import type { Database } from 'better-sqlite3';
import { statedEdges, statesEdges } from '#core/indexing';
import { FOREVER } from '../schema.js';
import type { Updater } from './effect.js';
import type { Nodes } from './nodes.js';

interface EdgeRow {
  readonly source: number;
  readonly target: number;
  readonly name: string;
  readonly via: number | null;
  readonly flow: number;
}

/** Keeps each edge with the sequences between which it held. An edge that a new value repeats keeps its row. */
export function edgeUpdater(db: Database, nodes: Nodes): Updater {
  const holding = db.prepare<[number, string], EdgeRow & { id: number }>(
    `SELECT id, source, target, name, via, flow FROM edges WHERE owner = ? AND aspect = ? AND until = ${FOREVER}`,
  );
  const end = db.prepare('UPDATE edges SET until = ? WHERE id = ?');
  const begin = db.prepare(`
    INSERT INTO edges (owner, aspect, source, target, name, via, flow, since, until)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ${FOREVER})`);

  return {
    handle(event) {
      const { urn, node, aspectName, sequence, spec } = event;
      if (!spec || !statesEdges(spec.aspect)) return;
      const value = event.indexed();
      const wanted = new Map<string, EdgeRow>();
      for (const { source, target, name, via, flow } of value
        ? statedEdges(urn, spec.entity, spec.aspect, value)
        : []) {
        const row = {
          source: nodes.idOf(source),
          target: nodes.idOf(target),
          name,
          via: via ? nodes.idOf(via) : null,
          flow,
        };
        wanted.set(identityOf(row), row);
      }
      for (const row of holding.all(node, aspectName)) {
        if (!wanted.delete(identityOf(row))) end.run(sequence, row.id);
      }
      for (const { source, target, name, via, flow } of wanted.values()) {
        begin.run(node, aspectName, source, target, name, via, flow, sequence);
      }
    },
  };
}

function identityOf({ source, target, name, via, flow }: EdgeRow): string {
  return `${source} ${target} ${via} ${flow} ${name}`;
}
