import type { Database } from 'better-sqlite3';
import type { ValueStore } from '#core/indexing';
import type { Nodes } from './nodes.js';

/** `mayHaveNotes` is false only while the table `unindexed` is empty. */
export function valueStore(db: Database, nodes: Nodes, mayHaveNotes: () => boolean): ValueStore {
  const statementsFor = (table: string) => ({
    remove: db.prepare(`DELETE FROM ${table} WHERE node = ? AND aspect = ? AND point_id = ?`),
    insert: db.prepare(`
      INSERT INTO ${table} (sequence, version, time, actor, system_metadata, derived, value, node, aspect, point_id)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`),
    update: db.prepare(`
      UPDATE ${table} SET sequence = ?, version = ?, time = ?, actor = ?, system_metadata = ?, derived = ?, value = ?
      WHERE node = ? AND aspect = ? AND point_id = ?`),
  });
  const [aspects, points] = [statementsFor('aspects'), statementsFor('points')];
  const namesOf = db
    .prepare<[number], string>(
      `SELECT aspect FROM aspects v WHERE node = ?
       AND NOT EXISTS (SELECT 1 FROM unindexed u WHERE u.node = v.node AND u.aspect = v.aspect AND whole) ORDER BY aspect`,
    )
    .pluck();
  const dropNote = db.prepare('DELETE FROM unindexed WHERE node = ? AND aspect = ? AND point_id = ?');
  const valueOf = db
    .prepare<[number, string], string>('SELECT value FROM aspects WHERE node = ? AND aspect = ?')
    .pluck();
  const columns = db
    .prepare<[number], string>(
      'SELECT urn FROM nodes n WHERE parent = ? AND EXISTS (SELECT 1 FROM aspects WHERE node = n.id)',
    )
    .pluck();

  return {
    put({ urn, aspectName, pointId }, stored, derived) {
      const { remove, insert, update } = pointId === '' ? aspects : points;
      const node = nodes.idOf(urn);
      if (mayHaveNotes()) dropNote.run(node, aspectName, pointId);
      if (!stored) return remove.run(node, aspectName, pointId).changes > 0;
      const { sequence, version, time, actor, systemMetadata, value } = stored;
      const row = [sequence, version, time, actor, systemMetadata, Number(derived), value, node, aspectName, pointId];
      return insert.run(...row).changes === 0 && update.run(...row).changes > 0;
    },
    aspectNames: (urn) => namesOf.all(nodes.idOf(urn)),
    columnsOf: (urn) => columns.all(nodes.idOf(urn)),
    get: (urn, aspectName) => valueOf.get(nodes.idOf(urn), aspectName),
  };
}
