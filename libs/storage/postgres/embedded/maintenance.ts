import type { PGlite } from '@electric-sql/pglite';

/** Bounds both the size of the write-ahead log and the time that recovery takes after a crash. */
const CHECKPOINT_AFTER_BYTES = 64 * 1024 * 1024;

/** Autovacuum's rule: a table is due when enough of it has changed, so the work stays in proportion to the writes. */
const TABLES_DUE = `
  SELECT s.relid::regclass::text AS name
  FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid
  WHERE greatest(s.n_dead_tup, s.n_mod_since_analyze) > 1000 + 0.5 * greatest(c.reltuples, 0)`;

const CHECKPOINT_DUE = `
  SELECT 1 FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES}`;

/** Does the work of a server's background processes, which PGlite lacks. Call it between transactions only. */
export async function runMaintenance(database: PGlite): Promise<void> {
  await database.exec('SELECT pg_stat_force_next_flush()');
  const due = await database.query<{ name: string }>(TABLES_DUE);
  for (const { name } of due.rows) await database.exec(`VACUUM (ANALYZE) ${name}`);
  if ((await database.query(CHECKPOINT_DUE)).rows.length > 0) await database.exec('CHECKPOINT');
}
