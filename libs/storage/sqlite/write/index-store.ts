import type { Database } from 'better-sqlite3';
import type { IndexStore, RulesHash, StatusStore } from '#core/indexing';
import { documentStore } from '../search/index.js';
import { assetStore } from './asset-store.js';
import { checkStore } from './check-store.js';
import { derivedStore } from './derived-store.js';
import { graphStore } from './graph-store.js';
import { linkStore } from './link-store.js';
import type { Nodes } from './nodes.js';
import { hasOutbox, withOutbox } from './outbox.js';
import { deletePurged, deleteTrimmed } from './retention.js';
import { traitStore } from './trait-store.js';
import { valueStore } from './value-store.js';

/** Call it inside the replica's transaction. */
export function indexStore(db: Database, nodes: Nodes): IndexStore {
  const assets = assetStore(db);
  const searchesElsewhere = hasOutbox(db);
  let mayHaveNotes = db.prepare('SELECT 1 FROM unindexed').get() !== undefined;
  const store: IndexStore = {
    values: valueStore(db, nodes, () => mayHaveNotes),
    documents: documentStore(db, (urn, terms) => assets.noteDocument(urn, terms), searchesElsewhere),
    graph: graphStore(db, nodes),
    links: linkStore(db, nodes, (urn) => assets.noteLink(urn)),
    assets,
    checks: checkStore(db),
    traits: traitStore(db, nodes),
    derived: derivedStore(db, nodes),
    status: statusStore(db, nodes, () => (mayHaveNotes = true)),
    trim: (through) => deleteTrimmed(db, through),
    purge: (change) => deletePurged(db, nodes.idOf(change.urn), change),
  };
  return searchesElsewhere ? withOutbox(store, db, nodes) : store;
}

function statusStore(db: Database, nodes: Nodes, onNote: () => void): StatusStore {
  const putRules = db.prepare(
    `INSERT INTO index_rules VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET hash = 'mixed' WHERE hash != excluded.hash`,
  );
  const rules = db.prepare<[], RulesHash>(
    'SELECT entity_type AS entityType, aspect AS aspectName, hash FROM index_rules',
  );
  const markStale = db.prepare('UPDATE state SET history_stale = 1 WHERE built_at < ?');
  const countFailure = db.prepare(`
    INSERT INTO plugin_failures VALUES (?, 1, ?, ?)
    ON CONFLICT DO UPDATE SET count = count + 1, sequence = excluded.sequence, message = excluded.message`);
  const putUnindexed = db.prepare('INSERT OR REPLACE INTO unindexed VALUES (?, ?, ?, ?, ?, ?)');
  return {
    putRules: ({ entityType, aspectName, hash }) => putRules.run(entityType, aspectName, hash),
    rules: () => rules.all(),
    markHistoryStale: (sequence) => markStale.run(sequence),
    countPluginFailure: (plugin, sequence, message) => countFailure.run(plugin, sequence, message),
    putUnindexed({ urn, aspectName, pointId }, sequence, { why, whole }) {
      onNote();
      putUnindexed.run(nodes.idOf(urn), aspectName, pointId, sequence, Number(whole), why);
    },
  };
}
