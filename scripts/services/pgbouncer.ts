import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type RestartableDaemon, startRestartable } from './daemon.js';
import { freePorts } from './free-ports.js';
import { unprivilegedOwner } from './postgres.js';
import { findProgram } from './prerequisite.js';

export interface LocalPgBouncer extends RestartableDaemon {
  /** The same database, through the pooler. */
  readonly url: string;
}

/** Starts the installed PgBouncer in transaction mode on a free loopback port, in front of a database that asks for no password. */
export async function startPgBouncer(databaseUrl: string, poolSize = 3): Promise<LocalPgBouncer> {
  const program = findProgram('pgbouncer', 'PgBouncer (Debian: pgbouncer)', ['/usr/sbin']);
  const url = new URL(databaseUrl);
  const { port } = await freePorts('port');
  const folder = await mkdtemp(join(tmpdir(), 'cadastre-pgbouncer-'));
  await chmod(folder, 0o755);
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port} user=${url.username}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    `default_pool_size = ${poolSize}`,
    // Hands out sessions in turn, so that a client which relies on keeping one fails at once.
    'server_round_robin = 1',
    'log_connections = 0',
    'log_disconnections = 0',
  ];
  await writeFile(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`, { mode: 0o644 });
  const daemon = await startRestartable({
    name: 'PgBouncer',
    command: [program, 'pgbouncer.ini'],
    options: { ...(await unprivilegedOwner()), cwd: folder },
    ready: /process up/,
    stopSignal: 'SIGKILL',
  });
  url.port = String(port);
  return {
    ...daemon,
    url: url.href,
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
