import { createHash } from 'node:crypto';
import Sqlite, { type Database } from 'better-sqlite3';
import { removeDatabase } from '../replica-file.js';
import { isCorruption } from '../schema.js';
import { statement } from '../statements.js';
import type { Passage } from './passages.js';

/** One vector for each entity, a byte a dimension. It is a file apart from the replica, so that a rebuild embeds nothing again. */
export class VectorFile {
  private readonly db: Database;
  private readonly model: string;

  /** Starts afresh if the file is damaged, and drops what another model made. */
  constructor(path: string, model: string) {
    try {
      this.db = open(path);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      removeDatabase(path);
      this.db = open(path);
    }
    this.model = hashOf(model);
    this.db.prepare('DELETE FROM vectors WHERE model != ?').run(this.model);
  }

  /** Those whose text is not what their vector was made from. */
  outdated(passages: readonly Passage[]): Passage[] {
    const stored = statement<string>(this.db, 'SELECT text FROM vectors WHERE urn = ?').pluck();
    return passages.filter(({ urn, text }) => stored.get(urn) !== hashOf(text));
  }

  put({ urn, text }: Passage, vector: Float32Array): void {
    const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
    const bytes = Buffer.from(Int8Array.from(vector, (value) => Math.round(127 * (value / largest))).buffer);
    statement(this.db, 'REPLACE INTO vectors VALUES (?, ?, ?, ?)').run(urn, this.model, hashOf(text), bytes);
  }

  /** Leaves no trace of other entities' vectors, nor of replaced ones: a vector tells much of a text that may have been purged. */
  keepOnly(urns: readonly string[]): void {
    this.db.prepare('DELETE FROM vectors WHERE urn NOT IN (SELECT value FROM json_each(?))').run(JSON.stringify(urns));
    this.db.pragma('wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.db.close();
  }
}

export function* storedVectors(path: string): Generator<[urn: string, vector: Int8Array]> {
  const db = new Sqlite(path, { readonly: true, fileMustExist: true });
  try {
    for (const [urn, bytes] of db.prepare<[], [string, Buffer]>('SELECT urn, vector FROM vectors').raw().iterate())
      yield [urn, new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length)];
  } finally {
    db.close();
  }
}

function open(path: string): Database {
  const db = new Sqlite(path);
  try {
    return db.exec(`
      PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
      -- model and text are hashes.
      CREATE TABLE IF NOT EXISTS vectors (urn TEXT PRIMARY KEY, model TEXT, text TEXT, vector BLOB) STRICT`);
  } catch (error) {
    db.close();
    throw error;
  }
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64').slice(0, 16);
}
