import fs from 'node:fs';
import { PGlite, type Extension } from '@electric-sql/pglite';
import { messageOf } from '#base/errors';
import { NO_SPACE } from './disk-space.js';

const EIO = 29;

let hasMetFullDisk = false;

interface FileStream {
  readonly nfd?: number;
  readonly node: unknown;
}

/** The part of Emscripten's file system that maps to the host's. */
interface HostFiles {
  realPath(node: unknown): string;
  convertNodeCode: (error: NodeJS.ErrnoException) => number;
  stream_ops: { fsync?: (stream: FileStream) => number };
}

/**
 * Starts PGlite so that commits reach the disk. By default it runs with `-F`, its `fdatasync` does nothing and its file
 * system has no `fsync`, all while it reports `fsync=on`.
 *
 * `crash` must not return: PGlite swallows the exception of a panic and would carry on, or spin.
 */
export async function startDurablePglite(folder: string, crash: (reason: string) => never): Promise<PGlite> {
  // Its buffers are resident from the start, used or not, and the system caches the same files.
  const settings = ['wal_sync_method=fsync', 'max_wal_size=256MB', 'shared_buffers=32MB'];
  let fatal: string | undefined;
  const starting = PGlite.create(folder, {
    startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), ...settings.flatMap((s) => ['-c', s])],
    extensions: { hostFsync },
    onStderr(line) {
      if (/^[\d-]+ [\d:.]+ \S+ \[\d+\] PANIC: /.test(line)) crash(line);
      fatal ??= / FATAL: +(.*)/.exec(line)?.[1];
      return false;
    },
  });
  // PGlite's own error says only that it failed.
  return starting.catch((error: unknown) => crash(hasMetFullDisk ? NO_SPACE : (fatal ?? messageOf(error))));
}

const hostFsync: Extension = {
  name: 'host-fsync',
  setup(_database, options: { preRun: unknown[] }) {
    const install = (module: { NODEFS: HostFiles }): void => {
      const files = module.NODEFS;
      files.stream_ops.fsync = (stream) => syncStream(files, stream);
      const { convertNodeCode } = files;
      files.convertNodeCode = (error) => {
        hasMetFullDisk ||= error.code === 'ENOSPC' || error.code === 'EDQUOT';
        return convertNodeCode(error);
      };
    };
    return Promise.resolve({ emscriptenOpts: { ...options, preRun: [...options.preRun, install] } });
  },
};

/** Reports failure as an errno, which Postgres handles; an exception would unwind through it and hang it. */
function syncStream(files: HostFiles, stream: FileStream): number {
  try {
    if (stream.nfd === undefined) syncPath(files.realPath(stream.node));
    else fs.fsyncSync(stream.nfd);
    return 0;
  } catch {
    return EIO;
  }
}

function syncPath(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
