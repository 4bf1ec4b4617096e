import { join } from 'node:path';
import pg from 'pg';
import { DataSource, QueryFailedError, type EntityManager } from 'typeorm';
import { Failure, messageOf } from '#problem';
import { migrate, MIGRATIONS } from './migrate.js';
import { TABLES } from './tables.js';

/** Where SQL runs: the pool, or one transaction. */
export interface Sql {
  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]>;
  /** For TypeORM's repositories. */
  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T>;
}

/** Postgres refused the data itself, so sending it again cannot help. Every other database error is an `unavailable` failure. */
export class DataError extends Error {}

const DATA_ERROR_CLASS = /^(22|23|54)/;
const SHARED_OPTIONS = {
  type: 'postgres',
  entities: TABLES,
  migrations: MIGRATIONS,
  installExtensions: false,
} as const;

/**
 * Between the pool handing out a connection and TypeORM taking it, nobody listens for its errors, and one that came then would
 * end the process. The next query on it fails anyway.
 */
class ListenedClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.on('error', () => undefined);
  }
}

/** The database of the log: a Postgres server, or the embedded one in a folder. */
export class Database implements Sql {
  private readonly pool: Sql;

  private constructor(
    readonly dataSource: DataSource,
    /** Absent for the embedded database, which no other process can reach. */
    readonly url: string | undefined,
    private readonly release?: () => Promise<void>,
  ) {
    this.pool = sqlOn(dataSource.manager);
  }

  /** Opens it and migrates it. */
  static async open({ databaseUrl, data }: { databaseUrl?: string; data: string }): Promise<Database> {
    const database = databaseUrl ? Database.onServer(databaseUrl) : await Database.inFolder(join(data, 'postgres'));
    try {
      await migrate(await database.dataSource.initialize());
      return database;
    } catch (error) {
      await database.close();
      throw error instanceof Failure
        ? error
        : new Failure('unavailable', `cannot open the database: ${messageOf(error)}`, { cause: error });
    }
  }

  private static onServer(url: string): Database {
    const extra = { Client: ListenedClient, keepAlive: true, keepAliveInitialDelayMillis: 10_000 };
    const options = { url, driver: pg, applicationName: 'cadastre', connectTimeoutMS: 10_000, extra };
    return new Database(new DataSource({ ...SHARED_OPTIONS, ...options }), url);
  }

  private static async inFolder(folder: string): Promise<Database> {
    const { openEmbeddedPostgres } = await import('#embedded-postgres');
    const embedded = await openEmbeddedPostgres(folder);
    return new Database(new DataSource({ ...SHARED_OPTIONS, driver: embedded.driver, poolSize: 1 }), undefined, () =>
      embedded.close(),
    );
  }

  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]> {
    return this.pool.query(text, parameters);
  }

  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.pool.use(work);
  }

  /** `work` must use only the `Sql` that it is given: the embedded database has one connection, and this holds it. */
  async transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    const sql = sqlOn(runner.manager);
    try {
      await sql.use(() => runner.startTransaction('READ COMMITTED'));
      const result = await work(sql);
      await sql.use(() => runner.commitTransaction());
      return result;
    } catch (error) {
      await runner.rollbackTransaction().catch(() => undefined);
      throw error;
    } finally {
      await runner.release();
    }
  }

  async close(): Promise<void> {
    if (this.dataSource.isInitialized) await this.dataSource.destroy();
    await this.release?.();
  }
}

function sqlOn(manager: EntityManager): Sql {
  const use: Sql['use'] = (work) => work(manager).catch(rethrowClassified);
  return { use, query: (text, parameters) => use(() => manager.query(text, parameters as unknown[])) };
}

/** TypeORM's own error carries the statement's parameters, which must not reach a log. */
function rethrowClassified(error: unknown): never {
  const code = error instanceof QueryFailedError ? (error.driverError as { code?: string }).code : undefined;
  if (code && DATA_ERROR_CLASS.test(code)) throw new DataError(messageOf(error));
  throw new Failure('unavailable', `the database is unavailable: ${messageOf(error)}`);
}
