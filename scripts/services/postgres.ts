import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type DaemonSpec, type RestartableDaemon, startRestartable } from './daemon.js';
import { freePorts } from './free-ports.js';
import { findProgram, runToEnd } from './prerequisite.js';

/** Where Debian, Red Hat, Homebrew and Postgres.app keep one folder for each installed version. */
const VERSION_FOLDERS: readonly [parent: string, name: RegExp][] = [
  ['/usr/lib/postgresql', /^\d/],
  ['/usr', /^pgsql-/],
  ['/opt/homebrew/opt', /^postgresql/],
  ['/usr/local/opt', /^postgresql/],
  ['/Applications/Postgres.app/Contents/Versions', /^\d/],
];

/** A restart stops it without a checkpoint, as a crash would. `stop` deletes its files. */
export interface LocalPostgres extends RestartableDaemon {
  /** The URL of the empty database `postgres`, for a superuser. */
  readonly url: string;
  /** Its data directory. */
  readonly folder: string;
}

/** Starts the installed PostgreSQL server on a free loopback port, with its files in a temporary folder. */
export async function startPostgres(): Promise<LocalPostgres> {
  const programs = findPostgres();
  const folder = await mkdtemp(join(tmpdir(), 'cadastre-postgres-'));
  const owner = await unprivilegedOwner();
  if (owner) await chown(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  const initdbArgs = ['--pgdata', folder, '--username=cadastre', '--auth=trust', '--encoding=UTF8', '--no-sync'];
  await runToEnd(join(programs, 'initdb'), initdbArgs, options);

  const { port } = await freePorts('port');
  const spec: DaemonSpec = {
    name: 'Postgres',
    command: [join(programs, 'postgres'), '-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', ''],
    options,
    ready: /ready to accept (read.only )?connections/,
    stopSignal: 'SIGQUIT',
  };
  const daemon = await startRestartable(spec);
  return {
    ...daemon,
    folder,
    url: `postgres://cadastre@127.0.0.1:${port}/postgres`,
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function findPostgres(): string {
  const newestFirst = VERSION_FOLDERS.filter(([parent]) => existsSync(parent))
    .flatMap(([parent, name]) => readdirSync(parent).flatMap((entry) => (name.test(entry) ? join(parent, entry) : [])))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((folder) => join(folder, 'bin'));
  return dirname(realpathSync(findProgram('initdb', 'the PostgreSQL server (Debian: postgresql)', newestFirst)));
}

/** Postgres refuses to run as root. */
export async function unprivilegedOwner(): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const id = async (flag: string): Promise<number> => Number((await runToEnd('id', [flag, 'nobody'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}
