import { MigrationExecutor, type DataSource } from 'typeorm';
import { Failure } from '#base/errors';
import { CreateLog1798170000000 } from './migrations/1798170000000-create-log.js';

export const MIGRATIONS = [CreateLog1798170000000];

/** The `log_head.format` that the last migration leaves. */
export const DATABASE_FORMAT = 1;

/** Any fixed number: it makes coordinators that start together migrate one after the other. */
const MIGRATION_LOCK = 0x0cada57e;

/** Brings an empty or older database to today's format in one transaction, and refuses a newer one untouched. */
export async function migrate(dataSource: DataSource): Promise<void> {
  await dataSource.transaction(async (manager) => {
    const [facts] = await manager.query<{ encoding: string }[]>(
      `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK}), current_setting('server_encoding') AS encoding`,
    );
    if (facts?.encoding !== 'UTF8')
      throw new Failure('invalid', `the database's encoding is ${facts?.encoding}: create it with ENCODING 'UTF8'`);

    const [table] = await manager.query<{ name: string | null }[]>(`SELECT to_regclass('log_head')::text AS name`);
    const [head] = table?.name ? await manager.query<{ format: number }[]>('SELECT format FROM log_head') : [];
    if (head && head.format > DATABASE_FORMAT) {
      throw new Failure(
        'conflict',
        `the database has format ${head.format}, written by a newer Cadastre; this one reads up to ${DATABASE_FORMAT}. Upgrade Cadastre`,
      );
    }
    await new MigrationExecutor(dataSource, manager.queryRunner).executePendingMigrations();
  });
}
