import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { startPostgres } from '../../scripts/services/postgres.js';

/** Names the server that `npm run test:full` starts for all test files. */
export const SHARED_POSTGRES = 'TEST_POSTGRES_URL';

export interface TestDatabase {
  /** As `--database-url` takes it. */
  readonly url: string;
  query<Row = Record<string, unknown>>(sql: string, parameters?: unknown[]): Promise<Row[]>;
  drop(): Promise<void>;
}

/** An empty database on a real Postgres: the shared server if there is one, else a server of its own. */
export async function createDatabase(): Promise<TestDatabase> {
  const shared = process.env[SHARED_POSTGRES];
  const server = shared ? { url: shared, stop: undefined } : await startPostgres();
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(server.url, `CREATE DATABASE ${name}`);
  const url = new URL(name, server.url).href;
  return {
    url,
    query: (sql, parameters) => query(url, sql, parameters),
    async drop() {
      await (server.stop ? server.stop() : query(server.url, `DROP DATABASE ${name} WITH (FORCE)`));
    },
  };
}

export async function query<Row>(url: string, sql: string, parameters?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, parameters)).rows as Row[];
  } finally {
    await client.end();
  }
}
