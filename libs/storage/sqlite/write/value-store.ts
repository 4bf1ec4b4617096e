import type { Database } from 'better-sqlite3';
import type { ReplicaEvent, Updater } from './effect.js';

/** Keeps the current value of each versioned aspect. */
export function cacheUpdater(db: Database): Updater {
  return valueUpdater(db, 'aspects', ({ pointId }) => pointId === '');
}

/** Keeps each timeseries point. */
export function timeseriesUpdater(db: Database): Updater {
  return valueUpdater(db, 'points', ({ pointId }) => pointId !== '');
}

function valueUpdater(db: Database, table: string, takes: (event: ReplicaEvent) => boolean): Updater {
  const remove = db.prepare(`DELETE FROM ${table} WHERE node = ? AND aspect = ? AND point_id = ?`);
  const write = db.prepare(`
    INSERT INTO ${table} (node, aspect, point_id, sequence, version, time, actor, system_metadata, derived, value)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET sequence = excluded.sequence, version = excluded.version, time = excluded.time,
      actor = excluded.actor, system_metadata = excluded.system_metadata, derived = excluded.derived, value = excluded.value`);
  return {
    handle(event) {
      if (!takes(event)) return;
      const { node, aspectName, pointId, stored, derived } = event;
      if (!stored) return void remove.run(node, aspectName, pointId);
      const { sequence, version, time, actor, systemMetadata, value } = stored;
      write.run(node, aspectName, pointId, sequence, version, time, actor, systemMetadata, Number(derived), value);
    },
  };
}
