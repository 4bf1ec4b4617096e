import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const CACHE = fileURLToPath(new URL('../../.cache', import.meta.url));

export const runToEnd = promisify(execFile);

/** The path of a program on `PATH` or in one of `otherFolders`; if there is none, an error that says what to install. */
export function findProgram(name: string, toInstall: string, otherFolders: readonly string[] = []): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...otherFolders];
  const found = folders.map((folder) => join(folder, name)).find(isExecutable);
  if (!found) throw new Error(`Missing prerequisite: ${name} was not found. Install ${toInstall}.`);
  return found;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A folder under .cache/, filled by `install` unless it was already filled, completely, from this same `manifest` file. */
export async function cachedInstall(
  name: string,
  manifest: string,
  install: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = join(CACHE, name);
  const stamp = join(folder, '.installed-from');
  const wanted = await readFile(manifest, 'utf8');
  if (existsSync(stamp) && (await readFile(stamp, 'utf8')) === wanted) return folder;
  process.stderr.write(`Installing ${name} into ${folder}…\n`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  await install(folder).catch((cause: Error & { stdout?: string }) => {
    throw new Error(`Missing prerequisite: ${name} could not be installed. ${cause.message}${cause.stdout ?? ''}`);
  });
  await writeFile(stamp, wanted);
  return folder;
}
