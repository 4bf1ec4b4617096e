import fs from 'node:fs';
import { PGlite, type Extension } from '@electric-sql/pglite';

const EIO = 29;

interface FileStream {
  readonly nfd?: number;
  readonly node: unknown;
}

/** The part of Emscripten's file system that maps to the host's. */
interface HostFiles {
  realPath(node: unknown): string;
  stream_ops: { fsync?: (stream: FileStream) => number };
}

/**
 * Starts PGlite so that commits reach the disk. By default it runs with `-F`, its `fdatasync` does nothing and its file
 * system has no `fsync`, all while it reports `fsync=on`.
 *
 * `crash` must not return: PGlite swallows the exception of a panic and would carry on, or spin.
 */
export function startDurablePglite(folder: string, crash: (reason: string) => never): Promise<PGlite> {
  const settings = ['wal_sync_method=fsync', 'max_wal_size=256MB'];
  return PGlite.create(folder, {
    startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), ...settings.flatMap((s) => ['-c', s])],
    extensions: { hostFsync },
    onStderr(line) {
      if (/^[\d-]+ [\d:.]+ \S+ \[\d+\] PANIC: /.test(line)) crash(line);
      return false;
    },
  });
}

const hostFsync: Extension = {
  name: 'host-fsync',
  setup(_database, options: { preRun: unknown[] }) {
    const install = (module: { NODEFS: HostFiles }): void => {
      const files = module.NODEFS;
      files.stream_ops.fsync = (stream) => syncStream(files, stream);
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
