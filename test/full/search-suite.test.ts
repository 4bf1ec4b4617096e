import { readdirSync } from 'node:fs';
import { afterAll, describe, expect, it } from '@jest/globals';
import { siblings } from '../../libs/storage/sqlite/assets.fixture.js';
import { describeFilterRoutes } from '../suites/filter-routes.js';
import { describeSearchRoutes } from '../suites/search-routes.js';
import { indexOf, readingTables, searchIn, table, TestLog, TestReplica } from '../suites/search/catalogs.js';
import { openSearchStore } from '../support/opensearch-reader/index.js';
import { createSearchSpace } from '../support/opensearch.js';

// `npm test` runs the same tests on SQLite.

const space = await createSearchSpace();
const store = openSearchStore(space);
searchIn(store);
afterAll(() => Promise.all([store.stop(), space.drop()]));

for (const file of readdirSync(new URL('../suites/search', import.meta.url)))
  if (file.endsWith('.spec.ts')) await import(`../suites/search/${file}`);

const storeArgs = (name: string) => ['--search-url', space.url, '--search-index', `${space.prefix}_${name}`];
describe('search routes', () => describeSearchRoutes(storeArgs('search')));
describe('filter routes', () => describeFilterRoutes(storeArgs('filters')));

describe('what only SQLite answers', () => {
  it('is a part of an asset of many names, if the query may concern it', () => {
    const names = [...'abcdefg'].map((letter) => `walnut.${letter}`);
    const log = new TestLog().write(table('quince'), 'status', { removed: false });
    for (const name of names.slice(1)) log.write(table(name), 'siblings', siblings(table(names[0])));
    const { index } = new TestReplica().follow(log.write(table(names[0]), 'status', { removed: false }));
    const total = (text: string, ...readable: string[]) =>
      index.search({ text, merge: true, limit: 9 }, readingTables('quince', ...readable)).total;
    expect([total('walnut', ...names), total('walnut', names[1]), total('quince', ...names.slice(0, 3))]).toEqual([
      1, 1, 1,
    ]);
    expect(() => total('walnut', ...names.slice(0, 3))).toThrow(`only some names of the asset of ${table(names[0])}`);
  });

  it('is a query of more clauses than OpenSearch takes', () => {
    const scope = Array.from({ length: 1100 }, (_, at) => ({ entityType: 'dataset', urnGlob: `${at}*` }));
    expect(() => indexOf({ [table('a')]: {} }).search('', scope)).toThrow(
      expect.objectContaining({ code: 'tooLarge', message: expect.stringContaining('max_clause_count') }),
    );
  });

  it('is a role that hides references', () => {
    expect(() => indexOf().search('a', [{ hideReferences: true }])).toThrow(
      'OpenSearch cannot answer a role with hideReferences',
    );
  });
});
