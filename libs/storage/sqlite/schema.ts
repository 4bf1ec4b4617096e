import Sqlite, { type Database } from 'better-sqlite3';
import { createSearchTables, SEARCH_FORMAT } from './search/tables.js';
import { createOutbox, hasOutbox } from './write/outbox.js';

/** Raise it with any change to these tables or to what fills them: a file of another format is rebuilt. */
const TABLES_FORMAT = 11;
const FORMAT = TABLES_FORMAT * 1000 + SEARCH_FORMAT;

/** The `until` of what still holds. A row holds at the sequences with `since <= sequence < until`. */
export const FOREVER = Number.MAX_SAFE_INTEGER;

/** SQLite makes several system calls for each page that it writes, and rows of a few kilobytes leave much of a small page unused. */
const PAGE_BYTES = 16_384;
const CHECKPOINT_BYTES = 32 * 1024 * 1024;

const VALUE_COLUMNS = `
  node INTEGER NOT NULL, aspect TEXT NOT NULL, point_id TEXT NOT NULL, sequence INTEGER NOT NULL, version INTEGER NOT NULL,
  time INTEGER NOT NULL, actor TEXT NOT NULL, system_metadata TEXT NOT NULL`;

const TABLES = `
  -- One row each. built_at is the head of the log when this replica began to replay it.
  CREATE TABLE state (
    sequence INTEGER NOT NULL, id TEXT NOT NULL, replay_horizon INTEGER NOT NULL, trimmed_through INTEGER NOT NULL,
    built_at INTEGER NOT NULL, history_stale INTEGER NOT NULL, scrub_due TEXT NOT NULL);
  CREATE TABLE model (sequence INTEGER NOT NULL, definition TEXT NOT NULL);

  -- Every URN that another table mentions. A column's parent is the entity that has it.
  CREATE TABLE nodes (id INTEGER PRIMARY KEY, urn TEXT NOT NULL UNIQUE, type TEXT NOT NULL, parent INTEGER);
  CREATE INDEX nodes_by_parent ON nodes (parent) WHERE parent IS NOT NULL;

  -- Current values, as stored.
  CREATE TABLE aspects (${VALUE_COLUMNS}, derived INTEGER NOT NULL, value TEXT NOT NULL, UNIQUE (node, aspect, point_id));
  CREATE TABLE points (${VALUE_COLUMNS}, derived INTEGER NOT NULL, value TEXT NOT NULL, UNIQUE (node, aspect, point_id));
  CREATE INDEX points_by_time ON points (aspect, point_id);

  -- All output of users' side effects, with the change that it came from. That change's sequence is the row's.
  CREATE TABLE derived (
    ${VALUE_COLUMNS}, source_node INTEGER NOT NULL, source_aspect TEXT NOT NULL, source_deleted INTEGER NOT NULL,
    source_until INTEGER NOT NULL, withdrawn INTEGER NOT NULL DEFAULT 0, value TEXT NOT NULL, UNIQUE (node, aspect, point_id, sequence));
  CREATE INDEX derived_by_sequence ON derived (sequence);
  CREATE INDEX derived_by_source ON derived (source_node);

  -- flow: 1 if the target is upstream of the source, -1 if downstream, 0 if the edge is not lineage,
  -- 2 if no aspect states it but the source reads columns of the target.
  CREATE TABLE edges (
    id INTEGER PRIMARY KEY, owner INTEGER NOT NULL, aspect TEXT NOT NULL, source INTEGER NOT NULL, target INTEGER NOT NULL,
    name TEXT NOT NULL, via INTEGER, flow INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL);
  CREATE INDEX edges_by_owner ON edges (owner, aspect, until);
  CREATE INDEX edges_by_source ON edges (source, flow, until);
  CREATE INDEX edges_by_target ON edges (target, flow, until);

  -- The field paths of an entity's schema, as a JSON array.
  CREATE TABLE schemas (
    node INTEGER NOT NULL, aspect TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, field_paths TEXT NOT NULL);
  CREATE INDEX schemas_by_node ON schemas (node, until);

  -- What the owner says of another name. The kinds are those of LinkKind.
  CREATE TABLE name_links (
    id INTEGER PRIMARY KEY, owner INTEGER NOT NULL, aspect TEXT NOT NULL, other INTEGER NOT NULL, kind TEXT NOT NULL,
    since INTEGER NOT NULL, until INTEGER NOT NULL);
  CREATE INDEX name_links_by_owner ON name_links (owner, until);
  CREATE INDEX name_links_by_other ON name_links (other, until);

  -- What the links come to now, for a caller who may read everything: for each name of an asset that has several live ones,
  -- all of them as a JSON array of [id, urn], the primary one first. An empty array stands for too many to list.
  CREATE TABLE current_names (node INTEGER PRIMARY KEY, names TEXT NOT NULL);

  -- The domains, tags, owners, parent domain or groups that an entity's logged value names now. Grants depend on them.
  CREATE TABLE traits (
    node INTEGER NOT NULL, aspect TEXT NOT NULL, named INTEGER NOT NULL, PRIMARY KEY (node, aspect, named)) WITHOUT ROWID;
  CREATE INDEX traits_by_named ON traits (named, aspect);
  -- When each of those was last gained or lost.
  CREATE TABLE trait_stamps (named INTEGER PRIMARY KEY, sequence INTEGER NOT NULL);

  -- When an entity was soft-deleted, or with "hard" had lost its key.
  CREATE TABLE removals (
    node INTEGER NOT NULL, until INTEGER NOT NULL, aspect TEXT NOT NULL, since INTEGER NOT NULL, hard INTEGER NOT NULL,
    PRIMARY KEY (node, until, aspect)) WITHOUT ROWID;

  -- The last sequence of each millisecond in which the log grew.
  CREATE TABLE times (time INTEGER PRIMARY KEY, sequence INTEGER NOT NULL);

  -- For each kind of aspect that has been indexed, a hash of the rules that it was indexed by.
  CREATE TABLE index_rules (
    entity_type TEXT NOT NULL, aspect TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (entity_type, aspect)) WITHOUT ROWID;

  CREATE TABLE plugin_failures (plugin TEXT PRIMARY KEY, count INTEGER NOT NULL, sequence INTEGER NOT NULL, message TEXT NOT NULL);

  -- The results of checks that are code, for each CheckedView. "names" is a JSON array, or empty for one name alone.
  CREATE TABLE check_results (
    urn TEXT NOT NULL, names TEXT NOT NULL, name TEXT NOT NULL, with_columns INTEGER NOT NULL, outcome TEXT NOT NULL,
    problems TEXT NOT NULL, column_entities TEXT NOT NULL, PRIMARY KEY (urn, names, name, with_columns)) WITHOUT ROWID;

  -- Current values of which the index lacks a part, or with "whole" everything.
  CREATE TABLE unindexed (
    node INTEGER NOT NULL, aspect TEXT NOT NULL, point_id TEXT NOT NULL, sequence INTEGER NOT NULL, whole INTEGER NOT NULL,
    why TEXT NOT NULL, PRIMARY KEY (node, aspect, point_id)) WITHOUT ROWID;
  CREATE INDEX unindexed_by_sequence ON unindexed (sequence);

  INSERT INTO state VALUES (0, '', 0, 0, 0, 0, 'none');`;

/** A stored replica that this version cannot use. */
export class OutdatedReplica extends Error {
  readonly code = 'OUTDATED_REPLICA';
}

/** With `outbox`, for a replica whose searches run elsewhere. */
export function createDatabase(path: string, outbox = false): Database {
  const db = forWriting(new Sqlite(path));
  db.transaction(() => {
    db.exec(TABLES);
    createSearchTables(db);
    if (outbox) createOutbox(db);
    db.pragma(`user_version = ${FORMAT}`);
  })();
  return db;
}

export function openForWriting(path: string, outbox = false): Database {
  const db = new Sqlite(path, { fileMustExist: true });
  try {
    const format = db.pragma('user_version', { simple: true }) as number;
    if (format !== FORMAT) throw new OutdatedReplica(`it has format ${format}, and this version uses ${FORMAT}`);
    if (hasOutbox(db) !== outbox) throw new OutdatedReplica(`it was built ${outbox ? 'without' : 'with'} --search-url`);
    return forWriting(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

export function openForReading(path: string): Database {
  const db = new Sqlite(path, { readonly: true, fileMustExist: true });
  db.pragma('temp_store = MEMORY');
  return db;
}

/** Whether an error says that the file is damaged, so that only a rebuild helps. */
export function isCorruption(error: unknown): boolean {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' && /^SQLITE_(CORRUPT|NOTADB)/.test(code);
}

function forWriting(db: Database): Database {
  // It has no effect on a file that has pages already.
  db.pragma(`page_size = ${PAGE_BYTES}`);
  db.pragma('journal_mode = WAL');
  // A power cut may take the last commits. What stays is a shorter prefix of the log, which the follower extends again.
  db.pragma('synchronous = NORMAL');
  // Many commits walk the whole cache, so a larger one slows small transactions more than it helps large ones.
  db.pragma('cache_size = -16384');
  db.pragma(`wal_autocheckpoint = ${CHECKPOINT_BYTES / PAGE_BYTES}`);
  db.pragma(`journal_size_limit = ${2 * CHECKPOINT_BYTES}`);
  return db;
}
