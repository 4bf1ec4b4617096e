import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { CONDITIONS, type Criterion } from '#core/catalog';
import { columns, dataset, indexOf, not, ownedBy, REMOVED, runs, tagList, where, type Aspects } from './catalogs.js';

const [DB, SCHEMA] = ['urn:li:container:db', 'urn:li:container:schema'];
const [ALL, SALES, EMEA] = ['urn:li:domain:all', 'urn:li:domain:sales', 'urn:li:domain:emea'];
const inside = (...path: string[]): Aspects => ({
  container: { container: path.at(-1) },
  browsePathsV2: { path: path.map((id) => ({ id })) },
});

const ENTITIES: Record<string, Aspects> = {
  [dataset('orders', 'snowflake')]: {
    ...inside(DB, SCHEMA),
    ...ownedBy('jdoe'),
    globalTags: tagList('PII'),
    domains: { domains: [EMEA] },
    datasetProperties: { name: 'Orders', customProperties: { team: 'growth' }, created: { time: 9 } },
  },
  [dataset('users', 'snowflake', 'DEV')]: {
    ...inside(DB),
    ...columns({ fieldPath: 'email', globalTags: tagList('PII') }),
    domains: { domains: [ALL] },
    datasetProperties: { name: 'users', created: { time: 9007199254740993n } },
    editableDatasetProperties: { description: 'Everyone who signed up' },
  },
  [dataset('clicks', 'kafka')]: { status: { removed: false }, domains: { domains: [SALES] } },
  [dataset('gone', 'kafka')]: REMOVED,
  [DB]: { containerProperties: { name: 'db', env: 'DEV' } },
  [SCHEMA]: { containerProperties: { name: 'schema' }, ...inside(DB) },
  [ALL]: { domainProperties: { name: 'all', parentDomain: ALL } },
  [SALES]: { domainProperties: { name: 'sales', parentDomain: ALL } },
  [EMEA]: { domainProperties: { name: 'emea', parentDomain: SALES } },
  'urn:li:corpuser:jdoe': {},
};
const index = indexOf(ENTITIES);
const found = (...filter: Criterion[][]) => index.names({ filter }).sort();
const DATASETS = where('_entityType', 'EQUAL', 'DATASET');

describe('filters', () => {
  it.each<[Criterion, string[]]>([
    [where('platform.keyword', 'EQUAL', 'urn:li:dataPlatform:snowflake'), ['Orders', 'users']],
    [where('name', 'EQUAL', 'orders'), []],
    [where('name', 'IEQUAL', 'ORDERS'), ['Orders']],
    [where('name', 'IN', 'Orders', 'db'), ['Orders', 'db']],
    [where('name', 'CONTAIN', 'RDE'), ['Orders']],
    [where('name', 'START_WITH', 's'), ['sales', 'schema']],
    [where('name', 'END_WITH', 'ers'), ['Orders', 'users']],
    [where('name', 'CONTAIN', '%', '_'), []],
    [where('createdAt', 'GREATER_THAN', '10'), ['users']],
    [where('createdAt', 'GREATER_THAN', '9007199254740992'), ['users']],
    [where('createdAt', 'GREATER_THAN_OR_EQUAL_TO', '9'), ['Orders', 'users']],
    [where('createdAt', 'LESS_THAN', '9'), []],
    [where('createdAt', 'LESS_THAN_OR_EQUAL_TO', '9.0'), ['Orders']],
    [where('owners', 'EXISTS'), ['Orders']],
    [where('origin', 'EQUAL', 'DEV'), ['db', 'users']],
    [where('customProperties', 'EQUAL', 'team=growth'), ['Orders']],
    [where('customProperties.team', 'EQUAL', 'growth'), ['Orders']],
    [where('browsePathV2', 'CONTAIN', DB), ['Orders', 'schema', 'users']],
    [where('browsePathV2', 'CONTAIN', 'urn:li:container:d'), []],
    [where('browsePathV2', 'EQUAL', `␟${DB}␟${SCHEMA}`), ['Orders']],
    [where('container', 'EQUAL', DB), ['schema', 'users']],
    [where('container', 'DESCENDANTS_INCL', DB), ['Orders', 'schema', 'users']],
    [where('domains', 'DESCENDANTS_INCL', SALES), ['Orders', 'clicks']],
    [where('domains', 'ANCESTORS_INCL', SALES), ['clicks', 'users']],
    [where('domains', 'RELATED_INCL', SALES), ['Orders', 'clicks', 'users']],
    [where('_entityType', 'EQUAL', 'CORP_USER'), ['jdoe']],
    [where('tags', 'EQUAL', 'urn:li:tag:PII'), ['Orders', 'users']],
    [where('description', 'CONTAIN', 'signed up'), ['users']],
    [where('urn', 'EQUAL', DB), ['db']],
    [where('platform', 'EQUAL'), []],
  ])('%p', (criterion, names) => expect(found([criterion])).toEqual(names));

  it('counts an entity without the aspect as lacking the value', () => {
    expect(found([DATASETS, where('owners', 'IS_NULL')])).toEqual(['clicks', 'users']);
    expect(found([DATASETS, where('hasOwners', 'EQUAL', 'false')])).toEqual(['clicks', 'users']);
    expect(found([DATASETS, not(where('tags', 'EQUAL', 'urn:li:tag:PII'))])).toEqual(['clicks']);
  });

  it('is an OR of ANDs, and an empty group matches everything', () => {
    expect(found([DATASETS, where('env', 'EQUAL', 'DEV')], [where('name', 'END_WITH', 'ea')])).toEqual([
      'emea',
      'users',
    ]);
    expect(found([DATASETS], [])).toHaveLength(9);
  });

  it('hides soft-deleted entities unless the flag or a rule asks for them', () => {
    const removed = where('removed', 'EQUAL', 'true');
    expect(found([DATASETS])).not.toContain('gone');
    expect(found([DATASETS, not(removed)])).toEqual(['Orders', 'clicks', 'users']);
    expect(found([removed])).toEqual(['gone']);
    expect(index.search({ text: 'gone', includeSoftDeleted: true }).results).toMatchObject([{ removed: true }]);
  });

  it('takes thousands of values and of groups', () => {
    const strangers = Array.from({ length: 3000 }, (_, at) => `urn:li:container:${at}`);
    expect(found([where('container', 'EQUAL', ...strangers, SCHEMA)])).toEqual(['Orders']);
    expect(found(...[...strangers, DB].map((urn) => [where('urn', 'EQUAL', urn)]))).toEqual(['db']);
  });

  it('gives the same answer from keys as from testing each document', () => {
    const fields = ['name', 'platform', 'tags', 'owners', 'origin', 'browsePathV2', 'hasTags', 'urn', 'removed'];
    const values = [
      'Orders',
      'orders',
      'snowflake',
      'pii',
      'urn:li:tag:PII',
      'URN:li:tag:pii',
      'dev',
      'db',
      DB,
      'true',
      'false',
      '',
    ];
    const criterion = fc.record({
      field: fc.constantFrom(...fields),
      condition: fc.constantFrom('EQUAL' as const, 'IEQUAL' as const, 'IEQUAL' as const, ...CONDITIONS),
      values: fc.array(fc.constantFrom(...values), { maxLength: 4 }),
      negated: fc.boolean(),
    });
    const answerable = criterion.filter(({ field, condition, values }) =>
      condition.endsWith('_INCL')
        ? !['name', 'origin', 'hasTags', 'removed'].includes(field)
        : field !== 'hasTags' || values.every((value) => value === 'true' || value === 'false'),
    );
    fc.assert(
      fc.property(fc.array(fc.array(answerable, { minLength: 1, maxLength: 2 }), { maxLength: 2 }), (filter) => {
        expect(index.names({ filter })).toEqual(index.names({ filter, urns: Object.keys(ENTITIES) }));
      }),
      { seed: 3, numRuns: runs(600) },
    );
  });
});

describe('facets', () => {
  it('counts all matches, not only the page, and names the entities that values refer to', () => {
    const { total, facets } = index.search({ entityTypes: ['dataset'], limit: 1, facets: 'default' });
    const valuesOf = (field: string) => facets.find((facet) => facet.field === field)?.values;
    expect(total).toBe(3);
    expect(valuesOf('platform')).toEqual([
      { value: 'urn:li:dataPlatform:snowflake', name: 'snowflake', count: 2 },
      { value: 'urn:li:dataPlatform:kafka', name: 'kafka', count: 1 },
    ]);
    expect(valuesOf('tags')).toEqual([{ value: 'urn:li:tag:PII', name: 'PII', count: 2 }]);
    expect(valuesOf('_entityType')).toEqual([{ value: 'dataset', count: 3 }]);
  });

  it('counts any field on request', () => {
    expect(index.search({ facets: ['customProperties', 'origin'], facetLimit: 1 }).facets).toMatchObject([
      { field: 'customProperties', values: [{ value: 'team=growth', count: 1 }] },
      { field: 'origin', values: [{ value: 'DEV', count: 2 }] },
    ]);
  });
});
