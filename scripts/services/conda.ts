import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedInstall, findProgram, runToEnd } from './prerequisite.js';

/**
 * Installs, on first use, the conda-forge packages that `manifest` pins, one on each line. `NAME.conda.txt` goes into `.cache/NAME`,
 * which is returned. `prepare` runs once on a new folder, before that counts as installed.
 */
export function installFromConda(manifest: URL, prepare?: (folder: string) => Promise<unknown>): Promise<string> {
  const file = fileURLToPath(manifest);
  return cachedInstall(basename(file, '.conda.txt'), file, async (folder) => {
    const micromamba = findProgram('micromamba', 'micromamba, which fetches programs from conda-forge');
    await runToEnd(micromamba, [
      ...['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'],
      ...['--prefix', folder, '--file', file],
    ]);
    await prepare?.(folder);
  });
}
