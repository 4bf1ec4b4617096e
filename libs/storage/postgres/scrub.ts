import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#base/errors';
import type { Database } from './database.js';
import { UNAVAILABLE } from './faults.js';
import { long } from './sql.js';
import { dropValueStatistics, limitLockWait, VALUE_COLUMNS } from './statistics.js';

const TABLES = Object.keys(VALUE_COLUMNS);
/** With its indexes. A rewrite of this much holds up other work for about a second. */
const MAX_BYTES_AFTER_PURGE = 32 * 1024 * 1024;
const WAIT_AFTER_PURGE_MS = 500;
const WAIT_IN_SCRUB_MS = 10_000;
const POLL_MS = 50;

/** A transaction of any database holds back new snapshots, but a snapshot only matters in its own. */
const OLDER_TRANSACTIONS = `
  SELECT FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND backend_type IS DISTINCT FROM 'autovacuum worker' AND (
    age(backend_xid) > age($1::xid) OR age(backend_xmin) > age($1::xid) AND coalesce(datname = current_database(), true))`;

/** A rewrite copies the dead rows that someone might still see, and records from which transaction on it did. */
const IS_REWRITTEN = 'SELECT FROM pg_class WHERE oid = $1::regclass AND age(relfrozenxid) <= age($2::xid)';

/** Names the segment by its last byte. Before Postgres 14, no number can be subtracted from a `pg_lsn`. */
const END_SEGMENT = `
  SELECT pg_walfile_name((to_hex(last_byte >> 32) || '/' || to_hex(last_byte & 4294967295))::pg_lsn) AS name
  FROM (SELECT (pg_switch_wal() - '0/0'::pg_lsn)::bigint - 1 AS last_byte) AS ended`;

/** Does as much of a scrub as holds nobody up for long. Says why, if the tables' files may still hold the erased values. */
export async function cleanUpAfterPurge(database: Database): Promise<string | undefined> {
  await dropValueStatistics(database).catch(() => database.query(long(`ANALYZE ${TABLES.join()}`)));
  const problems = await eachProblem(TABLES, async (table) => {
    const tooLarge = await database.query('SELECT WHERE pg_total_relation_size($1) > $2', [
      table,
      MAX_BYTES_AFTER_PURGE,
    ]);
    if (tooLarge.length > 0) throw new Error('it is too large to rewrite without holding up writers');
    await rewrite(database, table, WAIT_AFTER_PURGE_MS);
  });
  if (problems.length === 0) return undefined;
  await database.query(long(`VACUUM ${TABLES.join()}`));
  return problems.join('; ');
}

/**
 * Removes every purged or trimmed value from the database's files: vacuum only marks their space as free. Each table is locked
 * while it is rewritten. Gives the places that could not be cleared, each with its reason.
 */
export async function scrub(database: Database): Promise<string[]> {
  const problems = [
    ...(await eachProblem(['pg_stats'], () => dropValueStatistics(database))),
    ...(await eachProblem(TABLES, (table) => rewrite(database, table, WAIT_IN_SCRUB_MS))),
    ...(await eachProblem(['pg_statistic'], () => rewriteStatistics(database))),
  ];
  return [...problems, ...(await eachProblem(['the write-ahead log'], () => overwriteWal(database)))];
}

async function eachProblem(places: string[], clear: (place: string) => Promise<void>): Promise<string[]> {
  const problems: string[] = [];
  for (const place of places) {
    await clear(place).catch((error: unknown) =>
      problems.push(`${place}: ${messageOf(error).replace(UNAVAILABLE, '')}`),
    );
  }
  return problems;
}

/** CLUSTER is VACUUM FULL that can run in a transaction, which a lock timeout needs behind a pooler. */
async function rewrite(database: Database, table: string, waitMs: number): Promise<void> {
  const start = await outliveTransactions(database, waitMs);
  await database.transaction(async (sql) => {
    await limitLockWait(sql, `${waitMs}ms`);
    await sql.query(long(`CLUSTER ${table} USING ${table}_pkey`));
  });
  if ((await database.query(IS_REWRITTEN, [table, start])).length === 0)
    throw new Error('a standby, a replication slot or a prepared transaction still needs its old rows');
}

async function rewriteStatistics(database: Database): Promise<void> {
  const start = await outliveTransactions(database, WAIT_IN_SCRUB_MS);
  await database.query(long('VACUUM FULL pg_catalog.pg_statistic'));
  if ((await database.query(IS_REWRITTEN, ['pg_catalog.pg_statistic', start])).length === 0)
    throw new Error(
      "only the database's owner or a superuser can rewrite it, once no replication slot needs its old rows",
    );
}

/** Waits for the transactions that could see rows which are dead by now. Gives the id of one that came after those rows died. */
async function outliveTransactions(database: Database, waitMs: number): Promise<string | undefined> {
  const [now] = await database.query<{ id: string }>('SELECT (txid_current() % 4294967296)::text AS id');
  for (let waited = 0; (await database.query(OLDER_TRANSACTIONS, [now?.id])).length > 0; waited += POLL_MS) {
    if (waited >= waitMs) throw new Error('an older transaction, such as a backup, can still see its old rows');
    await sleep(POLL_MS);
  }
  return now?.id;
}

/** A checkpoint keeps old segments, with their contents, under future names. Switching through one fills it with zeros. */
async function overwriteWal(database: Database): Promise<void> {
  const segments = async (): Promise<string[]> =>
    (await database.query<{ name: string }>(`SELECT name FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$'`)).map(
      ({ name }) => name,
    );
  const endSegment = async (): Promise<string> => {
    // A segment with nothing in it would not be ended.
    await database.query('SELECT txid_current()');
    const [ended] = await database.query<{ name: string }>(long(END_SEGMENT));
    return ended?.name ?? '';
  };
  const last = await endSegment();
  await database.query(long('CHECKPOINT'));
  const kept = await segments();
  if (kept.some((name) => name <= last))
    throw new Error('archiving, a replication slot or wal_keep_size holds old segments');
  for (let left = kept.length; left > 0; left--) await endSegment();
  await database.query(long('CHECKPOINT'));
}
