import type { Database } from 'better-sqlite3';
import type { AspectKey, StoredAspect } from '#core/events';
import type { DerivedStore } from '#core/indexing';
import { FOREVER } from '../schema.js';
import { STORED_COLUMNS } from '../stored-columns.js';
import type { Nodes } from './nodes.js';
import { TRIMMED_POINT } from './retention.js';

export function derivedStore(db: Database, nodes: Nodes): DerivedStore {
  const insert = db.prepare(`
    INSERT OR REPLACE INTO derived (node, aspect, point_id, sequence, version, time, actor, system_metadata, value,
      source_node, source_aspect, source_deleted, source_until)
    VALUES (@node, @aspectName, @pointId, @sequence, @version, @time, @actor, @systemMetadata, @value,
      @sourceNode, @sourceAspect, @sourceDeleted, ${FOREVER})`);
  const supersede = db.prepare('UPDATE derived SET source_until = ? WHERE sequence = ?');
  const newest = db.prepare<[number, string, string], StoredAspect>(`
    SELECT ${STORED_COLUMNS} FROM derived v JOIN nodes n ON n.id = v.node
    WHERE v.node = ? AND v.aspect = ? AND v.point_id = ? AND NOT v.withdrawn ORDER BY v.sequence DESC LIMIT 1`);
  const loggedIn = (table: string) =>
    db.prepare(`SELECT 1 FROM ${table} WHERE node = ? AND aspect = ? AND point_id = ? AND NOT derived`);
  const [loggedAspect, loggedPoint] = [loggedIn('aspects'), loggedIn('points')];
  const returningKeys = (sql: string) =>
    db.prepare<unknown[], AspectKey>(
      `${sql} RETURNING (SELECT urn FROM nodes WHERE id = node) AS urn, aspect AS aspectName, point_id AS pointId`,
    );
  const dropWhere = (condition: string) => returningKeys(`DELETE FROM derived WHERE ${condition}`);
  // What a delete derived stays: a trim can keep that delete and drop the key's, and a replay would then keep it too.
  const ofDeleted = returningKeys(
    'UPDATE derived SET withdrawn = 1 WHERE source_node = ? AND NOT source_deleted AND NOT withdrawn',
  );
  const ofPurged = dropWhere(`source_node = ? AND ? IN ('', source_aspect)`);
  const ofTrimmed = dropWhere(
    `source_until <= @through OR sequence IN (SELECT sequence FROM points WHERE ${TRIMMED_POINT})`,
  );
  const hiddenByTrimmed = db.prepare<[object], AspectKey>(`
    SELECT urn, aspect AS aspectName, point_id AS pointId FROM points JOIN nodes ON id = node
    WHERE (node, aspect, point_id) IN (SELECT node, aspect, point_id FROM derived) AND ${TRIMMED_POINT}`);

  return {
    add(source, output) {
      insert.run({
        ...output,
        node: nodes.idOf(output.urn),
        sourceNode: nodes.idOf(source.urn),
        sourceAspect: source.aspectName,
        sourceDeleted: Number(source.value === null),
      });
    },
    supersede({ sequence, previousSequence }) {
      if (previousSequence !== null) supersede.run(sequence, previousSequence);
    },
    newest: ({ urn, aspectName, pointId }) => newest.get(nodes.idOf(urn), aspectName, pointId),
    isLogged: ({ urn, aspectName, pointId }) =>
      (pointId ? loggedPoint : loggedAspect).get(nodes.idOf(urn), aspectName, pointId) !== undefined,
    withdrawOfDeleted: (urn) => ofDeleted.all(nodes.idOf(urn)),
    dropOfPurged: (urn, aspectName) => ofPurged.all(nodes.idOf(urn), aspectName),
    dropOfTrimmed: (through) => [...ofTrimmed.all({ through }), ...hiddenByTrimmed.all({ through })],
  };
}
