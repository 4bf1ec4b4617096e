import { existsSync } from 'node:fs';
import { open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '#base/errors';

/** The major version inside the pinned PGlite, which fixes the format of its files. */
const POSTGRES_VERSION = '19';
const FILES_SYNCED_AT_ONCE = 64;

/**
 * Leaves a whole database of the right version in `folder`. A new one is made beside it and moved into place once it
 * is on disk, so a crash during the first start leaves nothing that the second trips over.
 */
export async function ensureDataFolder(folder: string, create: (draft: string) => Promise<void>): Promise<void> {
  if (!existsSync(folder)) {
    const draft = `${folder}.new`;
    await rm(draft, { recursive: true, force: true });
    await create(draft).catch(async (error: unknown) => {
      // On a full disk, it holds the last of the space.
      await rm(draft, { recursive: true, force: true });
      throw error;
    });
    await syncTree(draft);
    await rename(draft, folder);
    await sync(dirname(folder));
  }
  await checkVersion(folder);
}

async function checkVersion(folder: string): Promise<void> {
  const version = (await readFile(join(folder, 'PG_VERSION'), 'utf8')).trim();
  if (version === POSTGRES_VERSION) return;
  throw new Failure(
    'unsupported',
    `${folder} holds a Postgres ${version} database, and this release embeds Postgres ${POSTGRES_VERSION}. ` +
      'Run `cadastre export` with the release that wrote it, then `cadastre import` into a new folder.',
  );
}

async function syncTree(folder: string): Promise<void> {
  const paths = ['.', ...(await readdir(folder, { recursive: true }))].map((name) => join(folder, name));
  while (paths.length > 0) await Promise.all(paths.splice(0, FILES_SYNCED_AT_ONCE).map(sync));
}

async function sync(path: string): Promise<void> {
  const file = await open(path, 'r');
  try {
    await file.sync();
  } finally {
    await file.close();
  }
}
