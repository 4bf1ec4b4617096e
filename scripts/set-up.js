// Takes a fresh or updated clone to an installed, built one, and does nothing when it already is.
import { existsSync, readFileSync } from 'node:fs';
import { npm } from './npm.js';

const INSTALLED = 'node_modules/.package-lock.json';
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function checkNode() {
  const wanted = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(wanted, 'en', { numeric: true }) >= 0) return;
  console.error(`Cadastre needs Node ${wanted} or later, and this is Node ${process.versions.node}.`);
  process.exit(1);
}

function matchesLockfile() {
  const installed = readJson(INSTALLED).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, locked]) => path === '' || locked.optional || installed[path]?.version === locked.version,
  );
}

checkNode();
const fresh = !existsSync(INSTALLED);
if (fresh || !matchesLockfile()) {
  console.error('Installing dependencies. The first time, this can take a few minutes…');
  // The warnings are about indirect dependencies, such as those that ask for a newer Node, and need no action.
  npm(fresh ? 'ci' : 'install', '--include=dev', '--no-audit', '--loglevel=error');
}
await import('./build-if-stale.js');
