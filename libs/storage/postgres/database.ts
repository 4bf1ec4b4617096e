import { join } from 'node:path';
import pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { Failure, messageOf } from '#base/errors';
import { Connection, rethrowClassified, type ServerFeatures } from './connection.js';
import { migrate, MIGRATIONS } from './migrate.js';
import type { Prepared, Sql, Transaction } from './sql.js';
import { TABLES } from './tables.js';

const SHARED_OPTIONS = {
  type: 'postgres',
  entities: TABLES,
  migrations: MIGRATIONS,
  installExtensions: false,
  extra: { pipeline: true },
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
  private readonly features: ServerFeatures = { preparesStatements: true };

  private constructor(
    readonly dataSource: DataSource,
    /** Absent for the embedded database, which no other process can reach. */
    readonly url: string | undefined,
    private readonly release?: () => Promise<void>,
  ) {}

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
    const extra = {
      ...SHARED_OPTIONS.extra,
      Client: ListenedClient,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    };
    const options = { url, driver: pg, applicationName: 'cadastre', connectTimeoutMS: 10_000, extra };
    return new Database(new DataSource({ ...SHARED_OPTIONS, ...options }), url);
  }

  private static async inFolder(folder: string): Promise<Database> {
    const { openEmbeddedPostgres } = await import('./embedded/index.js');
    const embedded = await openEmbeddedPostgres(folder);
    return new Database(new DataSource({ ...SHARED_OPTIONS, driver: embedded.driver, poolSize: 1 }), undefined, () =>
      embedded.close(),
    );
  }

  query<Row>(statement: string | Prepared, parameters?: readonly unknown[]): Promise<Row[]> {
    return this.connected((connection) => connection.query(statement, parameters));
  }

  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return work(this.dataSource.manager).catch(rethrowClassified);
  }

  /**
   * `work` must use only the transaction that it is given: the embedded database has one connection, and this holds it.
   * It must begin with a read, because its first statements travel with the BEGIN and would stand if that failed.
   */
  transaction<T>(work: (sql: Transaction) => Promise<T>): Promise<T> {
    return this.connected(async (connection) => {
      try {
        connection.send('BEGIN ISOLATION LEVEL READ COMMITTED');
        const result = await work(connection);
        await connection.query('COMMIT');
        return result;
      } catch (error) {
        await connection.rollBack();
        throw connection.failure ?? error;
      }
    });
  }

  async close(): Promise<void> {
    if (this.dataSource.isInitialized) await this.dataSource.destroy();
    await this.release?.();
  }

  private async connected<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    try {
      const client = (await runner.connect().catch(rethrowClassified)) as pg.Client;
      return await work(new Connection(client, runner.manager, this.features));
    } finally {
      await runner.release();
    }
  }
}
