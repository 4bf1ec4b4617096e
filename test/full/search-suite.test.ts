import { readdirSync } from 'node:fs';
import { afterAll } from '@jest/globals';
import { searchIn } from '../suites/search/catalogs.js';
import { openSearchStore } from '../support/opensearch-reader/index.js';
import { createSearchSpace } from '../support/opensearch.js';

// `npm test` runs each file of this suite on SQLite.

const space = await createSearchSpace();
const store = openSearchStore(space);
searchIn(store);
afterAll(() => Promise.all([store.stop(), space.drop()]));

for (const file of readdirSync(new URL('../suites/search', import.meta.url)))
  if (file.endsWith('.spec.ts')) await import(`../suites/search/${file}`);
