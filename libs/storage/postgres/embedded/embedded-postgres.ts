import { join } from 'node:path';
import pg from 'pg';
import { Failure, messageOf } from '#base/errors';
import { lockFolder } from '#storage/folder-lock';
import { ensureDataFolder } from './data-folder.js';
import { requireSpace } from './disk-space.js';
import { WorkerServer } from './worker-server.js';

export interface EmbeddedPostgres {
  /** The `pg` module, with a `Pool` of one connection that leads to this database whatever its options say. */
  readonly driver: unknown;
  /** Ends the running statement and its connection. */
  interrupt(): Promise<void>;
  /** Throws if its disk is full. */
  requireSpace(): Promise<void>;
  /** Shuts the database down and frees its folder. */
  close(): Promise<void>;
}

/**
 * Opens the Postgres database in `folder`, creating it on first use. A commit is on disk when it is acknowledged.
 * There is one session, so a query on the pool from inside a transaction waits forever: use the transaction's client.
 */
export async function openEmbeddedPostgres(folder: string): Promise<EmbeddedPostgres> {
  const lock = lockFolder(folder);
  try {
    const dataFolder = join(folder, 'pgdata');
    await ensureDataFolder(dataFolder, async (draft) => (await WorkerServer.start(draft)).stop());
    const server = await WorkerServer.start(dataFolder);
    return {
      driver: driverFor(server),
      interrupt: () => server.interrupt(),
      requireSpace: () => requireSpace(folder),
      close: () => server.stop().finally(() => lock.release()),
    };
  } catch (cause) {
    lock.release();
    if (cause instanceof Failure) throw cause;
    throw new Failure('unavailable', `The database in ${folder} cannot be opened: ${messageOf(cause)}`, { cause });
  }
}

function driverFor(server: WorkerServer): unknown {
  class Pool extends pg.Pool {
    constructor(options: pg.PoolConfig = {}) {
      super({ ...options, user: 'postgres', ssl: false, max: 1, idleTimeoutMillis: 0, stream: () => server.connect() });
    }
  }
  return { Pool, defaults: pg.defaults, types: pg.types };
}
