import { connect } from 'node:net';
import pg from 'pg';
import { messageOf } from '#base/errors';
import { readDatabaseUrl } from './database-url.js';
import { TimedClient, type Supervisor } from './timed-client.js';

export const CONNECT_TIMEOUT_MS = 10_000;
const CANCEL_TIMEOUT_MS = 1000;
const CANCEL_REQUEST_CODE = 80877102;
/** How long connections go straight to an `sslmode`'s second choice after its first was refused. */
const FALLBACK_MS = 5000;

const CLIENT_OPTIONS = { application_name: 'cadastre', keepAlive: true, keepAliveInitialDelayMillis: 10_000 };

const IS_RUNNING = `
  SELECT WHERE NOT current_setting('track_activities')::boolean OR EXISTS (
    SELECT FROM pg_stat_activity WHERE state = 'active' AND wait_event_type IS DISTINCT FROM 'Client' AND starts_with(query, $1))`;

type Connected = (error: Error | undefined, client: pg.PoolClient | undefined, release: () => void) => void;

/** Makes every connection to a Postgres server, pooled or not, so that all have the same TLS and deadlines. */
export class PostgresServer implements Supervisor {
  private choices: pg.ClientConfig[];
  private fallbackUntil = 0;
  /** Errors of connections that the other choice of TLS might have got through. */
  private readonly refusals = new WeakSet<object>();

  constructor(
    private readonly url: string,
    readonly timeoutMs: number,
  ) {
    this.choices = readDatabaseUrl(url);
  }

  /** The `pg` module, with a `Pool` that leads to this server. */
  driver(): unknown {
    const newClient = (): TimedClient => this.newClient({ pipeline: true });
    const eitherWay = this.eitherWay.bind(this);
    function Client(): TimedClient {
      return newClient();
    }
    class Pool extends pg.Pool {
      constructor(options: pg.PoolConfig) {
        super({ ...options, Client: Client as unknown as typeof pg.Client });
      }

      override connect(callback?: Connected): Promise<pg.PoolClient> {
        const connecting = eitherWay(() => super.connect());
        if (callback)
          connecting.then(
            (client) => callback(undefined, client, () => client.release()),
            (error: Error) => callback(error, undefined, () => undefined),
          );
        return connecting;
      }
    }
    return { Pool, defaults: pg.defaults, types: pg.types };
  }

  /** A connection outside the pool. The caller ends it. */
  connect(): Promise<TimedClient> {
    return this.eitherWay(async () => {
      const client = this.newClient({ connectionTimeoutMillis: Math.min(CONNECT_TIMEOUT_MS, 2 * this.timeoutMs) });
      try {
        await client.connect();
        return client;
      } catch (error) {
        void client.end();
        throw error;
      }
    });
  }

  async isRunning(prefix: string): Promise<boolean> {
    let client: TimedClient | undefined;
    try {
      client = await this.connect();
      return (await client.query(IS_RUNNING, [prefix])).rows.length > 0;
    } catch (error) {
      // A server that refuses one more connection is there, at least.
      return error instanceof pg.DatabaseError;
    } finally {
      void client?.end();
    }
  }

  cancel(client: pg.Client): Promise<void> {
    const { host, port, processID, secretKey } = client as pg.Client & { processID: number; secretKey: number };
    const request = Buffer.alloc(16);
    [request.length, CANCEL_REQUEST_CODE, processID, secretKey].forEach((n, at) => request.writeInt32BE(n, at * 4));
    const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    socket.setTimeout(CANCEL_TIMEOUT_MS, () => socket.destroy());
    socket.on('error', () => undefined).resume();
    socket.write(request);
    return new Promise((resolve) => socket.once('close', () => resolve()));
  }

  private newClient(options: pg.ClientConfig & { pipeline?: boolean }): TimedClient {
    try {
      this.choices = readDatabaseUrl(this.url);
    } catch {
      // A certificate is being replaced: the one that was read last serves until then.
    }
    const isFallback = Date.now() < this.fallbackUntil;
    const client = new TimedClient({ ...CLIENT_OPTIONS, ...this.choices[Number(isFallback)], ...options }, this);
    if (this.choices.length === 1) return client;

    const refused = (error: Error): void => {
      if (error instanceof pg.DatabaseError && !/^(28|08)/.test(error.code ?? '')) return;
      this.refusals.add(error);
      this.fallbackUntil = isFallback ? 0 : Date.now() + FALLBACK_MS;
    };
    const { connection } = client;
    connection.once('connect', () =>
      connection.prependListener('error', refused).prependListener('errorMessage', refused),
    );
    connection.once('readyForQuery', () => connection.off('error', refused).off('errorMessage', refused));
    return client;
  }

  private async eitherWay<T>(attempt: () => Promise<T>): Promise<T> {
    try {
      return await attempt();
    } catch (first) {
      if (!this.refusals.has(first as object)) throw first;
      return attempt().catch((second: Error) => {
        const causes = new Set([first, second].map(messageOf).filter((text) => !text.includes('does not support SSL')));
        throw Object.assign(second, { message: [...causes].sort().join('; ') || second.message });
      });
    }
  }
}
