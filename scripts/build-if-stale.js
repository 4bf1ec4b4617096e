// Builds unless dist/ was built from exactly these sources. Plain JavaScript, because it runs before anything is built.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from './npm.js';

const STAMP = 'dist/.sources';
const NOT_BUILT_FROM = /^(node_modules|dist)$|\.(spec|fixture)\.tsx?$/;

function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !NOT_BUILT_FROM.test(entry.name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name)));
}

const hash = createHash('sha256');
for (const file of [
  'package-lock.json',
  'tsconfig.json',
  'rolldown.config.js',
  ...filesUnder('apps'),
  ...filesUnder('libs'),
].sort()) {
  if (existsSync(file)) hash.update(file).update(readFileSync(file));
}
const sources = hash.digest('hex');

if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  console.error('Building Cadastre…');
  npm('run', '--silent', 'build');
  writeFileSync(STAMP, sources);
}
