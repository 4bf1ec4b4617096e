import { join } from 'node:path';
import { installFromConda } from './conda.js';

/** Installs `helm` and `docker-compose` on first use, and gives the folder that holds them. */
export async function installDeployTools(): Promise<string> {
  return join(await installFromConda(new URL('deploy-tools.conda.txt', import.meta.url)), 'bin');
}
