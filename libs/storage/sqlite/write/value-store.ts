import type { Database } from 'better-sqlite3';
import type { ValueStore } from '#core/indexing';
import type { Nodes } from './nodes.js';

export function valueStore(db: Database, nodes: Nodes): ValueStore {
  const statementsFor = (table: string) => ({
    remove: db.prepare(`DELETE FROM ${table} WHERE node = ? AND aspect = ? AND point_id = ?`),
    write: db.prepare(`
      INSERT INTO ${table} (node, aspect, point_id, sequence, version, time, actor, system_metadata, derived, value)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET sequence = excluded.sequence, version = excluded.version, time = excluded.time,
        actor = excluded.actor, system_metadata = excluded.system_metadata, derived = excluded.derived, value = excluded.value`),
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
      const { remove, write } = pointId === '' ? aspects : points;
      const node = nodes.idOf(urn);
      dropNote.run(node, aspectName, pointId);
      if (!stored) return void remove.run(node, aspectName, pointId);
      const { sequence, version, time, actor, systemMetadata, value } = stored;
      write.run(node, aspectName, pointId, sequence, version, time, actor, systemMetadata, Number(derived), value);
    },
    aspectNames: (urn) => namesOf.all(nodes.idOf(urn)),
    columnsOf: (urn) => columns.all(nodes.idOf(urn)),
    get: (urn, aspectName) => valueOf.get(nodes.idOf(urn), aspectName),
  };
}
