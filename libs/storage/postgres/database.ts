import { join } from 'node:path';
import type pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { Failure } from '#base/errors';
import type { Logger } from '#base/logger';
import { Connection, type ServerFeatures } from './connection.js';
import type { EmbeddedPostgres } from './embedded/index.js';
import { causeOf, Faults, READ_ONLY } from './faults.js';
import { migrate, MIGRATIONS } from './migrate.js';
import { CONNECT_TIMEOUT_MS, PostgresServer } from './postgres-server.js';
import type { Sql, Statement, Transaction } from './sql.js';
import { dropValueStatistics } from './statistics.js';
import { TABLES } from './tables.js';
import { TimedClient } from './timed-client.js';

const DEFAULT_TIMEOUT_MS = 30_000;

const STATE = `
  SELECT pg_is_in_recovery() AS "isStandby", current_setting('transaction_read_only')::boolean AS "isReadOnly" FROM log_head`;

export interface DatabaseTarget {
  readonly databaseUrl?: string;
  readonly data: string;
  /** In milliseconds. */
  readonly databaseTimeout?: number;
}

/** The database of the log: a Postgres server, or the embedded one in a folder. */
export class Database implements Sql {
  readonly dataSource: DataSource;
  private readonly features: ServerFeatures = { preparesStatements: true };

  private constructor(
    options: { driver: unknown; connectTimeoutMS?: number; extra?: object },
    readonly faults: Faults,
    /** Absent for the embedded database, which no other process can reach. */
    readonly server: PostgresServer | undefined,
    private readonly embedded?: EmbeddedPostgres,
  ) {
    this.dataSource = new DataSource({
      type: 'postgres',
      entities: TABLES,
      migrations: MIGRATIONS,
      installExtensions: false,
      poolErrorHandler: (error: unknown) => faults.classify(error),
      ...options,
    });
  }

  /** Opens it and migrates it. */
  static async open(target: DatabaseTarget, logger?: Logger): Promise<Database> {
    const { databaseUrl, data, databaseTimeout = DEFAULT_TIMEOUT_MS } = target;
    const faults = new Faults(logger);
    const database = databaseUrl
      ? Database.onServer(new PostgresServer(databaseUrl, databaseTimeout), faults)
      : await Database.inFolder(join(data, 'postgres'), databaseTimeout, faults);
    try {
      await database.prepare(logger);
      return database;
    } catch (error) {
      await database.close();
      throw error instanceof Failure
        ? error
        : new Failure('unavailable', `cannot open the database: ${causeOf(error)}`);
    }
  }

  private static onServer(server: PostgresServer, faults: Faults): Database {
    return new Database({ driver: server.driver(), connectTimeoutMS: CONNECT_TIMEOUT_MS }, faults, server);
  }

  private static async inFolder(folder: string, timeoutMs: number, faults: Faults): Promise<Database> {
    const { openEmbeddedPostgres } = await import('./embedded/index.js');
    const embedded = await openEmbeddedPostgres(folder);
    // There is no link to fall silent: a worker that dies closes its connection.
    const supervisor = { timeoutMs, isRunning: () => Promise.resolve(true), cancel: () => embedded.interrupt() };
    class Client extends TimedClient {
      constructor(config?: pg.ClientConfig) {
        super(config, supervisor);
      }
    }
    return new Database({ driver: embedded.driver, extra: { pipeline: true, Client } }, faults, undefined, embedded);
  }

  query<Row>(statement: Statement, parameters?: readonly unknown[]): Promise<Row[]> {
    return this.connected((connection) => connection.query(statement, parameters));
  }

  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.connected((connection) => connection.use(work));
  }

  /**
   * `work` must use only the transaction that it is given: the embedded database has one connection, and this holds it.
   * It must begin with a read, because its first statements travel with the BEGIN and would stand if that failed.
   * It may be run again if its first statement fails.
   */
  transaction<T>(work: (sql: Transaction) => Promise<T>): Promise<T> {
    return this.connected(async (connection) => {
      try {
        connection.send('BEGIN ISOLATION LEVEL READ COMMITTED');
        const result = await work(connection);
        await connection.query('COMMIT');
        this.faults.committed();
        return result;
      } catch (error) {
        await connection.rollBack();
        throw connection.failure ?? error;
      }
    });
  }

  /** Throws unless the database answers and would take a write. */
  async requireWritable(): Promise<void> {
    await this.embedded?.requireSpace().catch((error: unknown) => Promise.reject(this.faults.classify(error)));
    // The first look may be through a session that has outlived the fault.
    const refusal = (await this.readOnlyFailure()) && (await this.readOnlyFailure());
    if (refusal) throw refusal;
    if (this.faults.fullDisk) throw new Failure('unavailable', this.faults.fullDisk);
  }

  async close(): Promise<void> {
    if (this.dataSource.isInitialized) await this.dataSource.destroy();
    await this.embedded?.close();
  }

  private async prepare(logger?: Logger): Promise<void> {
    const runner = (await this.dataSource.initialize()).createQueryRunner();
    const client = (await runner.connect()) as TimedClient;
    try {
      if (this.server && (await client.isPooled())) {
        this.features.preparesStatements = false;
        logger?.info('the database is behind a pooler: statements are not prepared, and the head of the log is polled');
      }
      client.allLong = true;
      await migrate(runner);
    } finally {
      client.allLong = false;
      await runner.release();
    }
    // It is logged, and a purge tries again.
    await dropValueStatistics(this).catch(() => undefined);
  }

  private async readOnlyFailure(): Promise<Error | undefined> {
    const [state] = await this.query<{ isStandby: boolean; isReadOnly: boolean }>(STATE);
    if (!state) throw new Error('the table log_head has lost its row');
    if (!state.isReadOnly) return undefined;
    const message = state.isStandby ? 'it is a standby, and so read-only' : 'it is read-only';
    return this.faults.classify(Object.assign(new Error(message), { code: READ_ONLY }));
  }

  private async connected<T>(work: (connection: Connection) => Promise<T>, mayRetry = true): Promise<T> {
    for (;;) {
      const runner = this.dataSource.createQueryRunner();
      let connection: Connection | undefined;
      try {
        const client = (await runner
          .connect()
          .catch((error: unknown) => Promise.reject(this.faults.classify(error)))) as TimedClient;
        if (this.faults.isSuspect(client)) {
          void client.end();
          continue;
        }
        connection = new Connection(client, runner.manager, this.features, this.faults);
        return await work(connection);
      } catch (error) {
        // A new session may be writable, and nothing but a BEGIN has run on this one.
        if (!mayRetry || connection?.failureCode !== READ_ONLY || connection.answered > 1) throw error;
        mayRetry = false;
      } finally {
        if (connection?.failure instanceof Failure) void connection.client.end();
        await runner.release();
      }
    }
  }
}
