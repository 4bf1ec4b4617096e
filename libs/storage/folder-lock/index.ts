import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { Failure, messageOf } from '#base/errors';

export interface FolderLock {
  release(): void;
}

/** A collected handle would close, and drop its lock while the folder is still in use. */
const held = new Set<Database.Database>();

/**
 * Creates the folder if need be and takes it for this caller alone, or throws a `Failure` having changed nothing.
 * The lock is the operating system's, taken through SQLite, so it ends with the process however that ends.
 */
export function lockFolder(folder: string): FolderLock {
  let file: Database.Database | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    file = new Database(join(folder, '.lock'), { timeout: 0 });
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (cause) {
    file?.close();
    throw lockFailure(resolve(folder), cause);
  }
  const locked = file;
  held.add(locked);
  return {
    release() {
      held.delete(locked);
      locked.close();
    },
  };
}

function lockFailure(folder: string, cause: unknown): Failure {
  if ((cause as { code?: unknown }).code === 'SQLITE_BUSY') {
    const advice = 'Stop that one, or choose another folder with --data.';
    return new Failure('conflict', `The data folder ${folder} is in use by another Cadastre process. ${advice}`);
  }
  return new Failure('unavailable', `The data folder ${folder} cannot be used: ${messageOf(cause)}`, { cause });
}
