import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);

/** The folder of Cadastre's package.json, in a checkout and in an installed package alike. */
export const PACKAGE_ROOT = dirname(require.resolve('cadastre/package.json'));
export const VERSION = (require('cadastre/package.json') as { version: string }).version;
