import type { Database } from 'better-sqlite3';
import type { IndexStore } from '#core/indexing';
import type { Nodes } from './nodes.js';

/**
 * A replica whose searches run elsewhere notes when each entity's document last changed. Nothing is taken out once it is sent, so any
 * broker can take over the writing from any cursor, or fill a new index.
 */
export function createOutbox(db: Database): void {
  db.exec(`
    -- The sequence is that of the commit. "linked" says that the name is, or once was, part of an asset with others.
    CREATE TABLE outbox (node INTEGER PRIMARY KEY, sequence INTEGER NOT NULL, linked INTEGER NOT NULL);
    CREATE INDEX outbox_by_sequence ON outbox (sequence);
    -- One row: the last purge, and the last sequence of a row that a purge took.
    CREATE TABLE outbox_state (purged_at INTEGER NOT NULL, pruned_through INTEGER NOT NULL);
    INSERT INTO outbox_state VALUES (0, 0);`);
}

export function hasOutbox(db: Database): boolean {
  return db.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'outbox'`).get() !== undefined;
}

export function withOutbox(store: IndexStore, db: Database, nodes: Nodes): IndexStore {
  const now = '(SELECT sequence FROM state)';
  const noteDocument = db.prepare(
    `INSERT INTO outbox VALUES (?, ${now}, 0) ON CONFLICT DO UPDATE SET sequence = excluded.sequence`,
  );
  const noteLinked = db.prepare(
    `UPDATE outbox SET sequence = ${now}, linked = 1 WHERE node = (SELECT id FROM nodes WHERE urn = ?)`,
  );
  const notePurge = db.prepare('UPDATE outbox_state SET purged_at = ?');
  return {
    ...store,
    documents: {
      put(urn, document) {
        store.documents.put(urn, document);
        noteDocument.run(nodes.idOf(urn));
      },
    },
    assets: {
      flush(writeAgain) {
        const regrouped = [...store.assets.flush(writeAgain)];
        for (const urn of regrouped) noteLinked.run(urn);
        return regrouped;
      },
    },
    purge(change) {
      store.purge(change);
      notePurge.run(change.sequence);
    },
  };
}

/** Must follow the removal of unused nodes, whose ids may be given out again. */
export function pruneOutbox(db: Database): void {
  if (!hasOutbox(db)) return;
  const orphans = 'outbox WHERE node NOT IN (SELECT id FROM nodes)';
  db.exec(`
    UPDATE outbox_state SET pruned_through = max(pruned_through, (SELECT coalesce(max(sequence), 0) FROM ${orphans}));
    DELETE FROM ${orphans}`);
}
