import { MigrationExecutor, type QueryRunner } from 'typeorm';
import { Failure } from '#base/errors';
import { CreateLog1798170000000 } from './migrations/1798170000000-create-log.js';
import { AddSources1798520000000 } from './migrations/1798520000000-add-sources.js';
import { AddSubscriptions1798690000000 } from './migrations/1798690000000-add-subscriptions.js';
import { AddCredentials1798700000000 } from './migrations/1798700000000-add-credentials.js';

export const MIGRATIONS = [
  CreateLog1798170000000,
  AddSources1798520000000,
  AddSubscriptions1798690000000,
  AddCredentials1798700000000,
];

/** The `log_head.format` that the last migration leaves. */
export const DATABASE_FORMAT = 2;

/** Any fixed number: it makes coordinators that start together migrate one after the other. */
const MIGRATION_LOCK = 0x0cada57e;

/** Brings an empty or older database to today's format in one transaction, and refuses a newer one untouched. */
export async function migrate(runner: QueryRunner): Promise<void> {
  await runner.manager.transaction('READ COMMITTED', async (manager) => {
    const [facts] = await manager.query<{ encoding: string; schema: string | null }[]>(
      `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK}), current_setting('server_encoding') AS encoding, current_schema() AS schema`,
    );
    if (facts?.encoding !== 'UTF8')
      throw new Failure('invalid', `the database's encoding is ${facts?.encoding}: create it with ENCODING 'UTF8'`);
    if (facts.schema === null)
      throw new Failure(
        'invalid',
        "the database has no schema on this user's search_path: create it, and grant the user USAGE and CREATE on it",
      );

    const [table] = await manager.query<{ name: string | null }[]>(`SELECT to_regclass('log_head')::text AS name`);
    const [head] = table?.name ? await manager.query<{ format: number }[]>('SELECT format FROM log_head') : [];
    if (head && head.format > DATABASE_FORMAT) {
      throw new Failure(
        'conflict',
        `the database has format ${head.format}, written by a newer Cadastre; this one reads up to ${DATABASE_FORMAT}. Upgrade Cadastre`,
      );
    }
    await new MigrationExecutor(runner.dataSource, runner).executePendingMigrations();
  });
}
