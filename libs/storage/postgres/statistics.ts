import type { Database } from './database.js';
import type { Sql } from './sql.js';

/** The columns that hold what a sender wrote, and that a purge erases. */
export const VALUE_COLUMNS = {
  changes: { value: 'text', system_metadata: 'text', sources: 'text' },
  rejections: { reason: 'text', proposal: 'text', raw: 'bytea' },
} as const;

const SAMPLED = `SELECT FROM pg_attribute WHERE attrelid = $1::regclass AND attname = ANY($2) AND attstattarget IS DISTINCT FROM 0`;

/** Everyone queues behind a statement that waits for a whole table, so it must give up soon. */
export async function limitLockWait(sql: Sql, timeout = '500ms'): Promise<void> {
  await sql.query(`SELECT set_config('lock_timeout', $1, true)`, [timeout]);
}

/**
 * Keeps values out of `pg_stats`, which no plan needs them in. Giving a column the type that it has rewrites nothing, and is
 * the only way for a table's owner to delete the samples taken so far. The format stays: older releases work with the result.
 */
export async function dropValueStatistics(database: Database): Promise<void> {
  for (const [table, columns] of Object.entries(VALUE_COLUMNS)) {
    if ((await database.query(SAMPLED, [table, Object.keys(columns)])).length === 0) continue;
    const actions = Object.entries(columns).map(
      ([name, type]) => `ALTER ${name} TYPE ${type}, ALTER ${name} SET STATISTICS 0`,
    );
    await database.transaction(async (sql) => {
      await limitLockWait(sql);
      await sql.query(`ALTER TABLE ${table} ${actions.join()}`);
    });
  }
}
