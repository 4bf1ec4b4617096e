import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedInstall, runToEnd } from '../../scripts/services/prerequisite.js';

const MANIFEST = fileURLToPath(new URL('./embeddings/package.json', import.meta.url));

/** Installs the optional package outside the project's own, and gives the `NODE_PATH` with which a server finds it. */
export async function installEmbeddings(): Promise<string> {
  const folder = await cachedInstall('embeddings', MANIFEST, async (cwd) => {
    await copyFile(MANIFEST, join(cwd, 'package.json'));
    await runToEnd('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', cwd], { cwd });
  });
  return join(folder, 'node_modules');
}
