import { dataset, indexOf, REMOVED, tagList } from './catalogs.js';

const platform = (name) => `urn:li:dataPlatform:${name}`;
const on = (name) => ({ dataPlatformInstance: { platform: platform(name) } });
const inFolders = (...ids) => ({ browsePathsV2: { path: ids.map((id) => ({ id })) } });
const listing = (index, path, more = {}) => {
  const { groups, entities } = index.reader.browse({ path, limit: 9, ...more }, null);
  return [...groups.map(({ name, count }) => `${name}/ ${count}`), ...entities.map(({ name }) => name)];
};

it('counts what it lists: jobs and an empty flow, but no flow that is a folder', () => {
  const [nightly, idle] = ['nightly', 'idle'].map((name) => `urn:li:dataFlow:(airflow,${name},PROD)`);
  const job = { ...on('airflow'), browsePathsV2: { path: [{ id: 'Nightly', urn: nightly }] } };
  const index = indexOf({
    [nightly]: { ...on('airflow'), ...inFolders('Default') },
    [idle]: { ...on('airflow'), ...inFolders('Default') },
    [`urn:li:dataJob:(${nightly},load)`]: job,
    [`urn:li:dataJob:(${nightly},test)`]: job,
  });
  const airflow = platform('airflow');
  expect(listing(index, [])).toEqual(['airflow/ 3']);
  expect(listing(index, [airflow, 'Default'])).toEqual(['nightly/ 2', 'idle']);
  expect(listing(index, [airflow, 'Default', nightly])).toEqual(['load', 'test']);
  expect(listing(index, [airflow, 'Default'], { entityTypes: ['dataFlow'] })).toEqual(['idle', 'nightly']);
});

it('lists queries and assertions only when their type is asked for', () => {
  const index = indexOf({ [dataset('t')]: {}, 'urn:li:query:q': on('hive'), 'urn:li:assertion:a': on('hive') });
  expect([listing(index, []), listing(index, [platform('hive')])]).toEqual([['hive/ 1'], ['t']]);
  expect(listing(index, [platform('hive')], { entityTypes: ['query'] })).toEqual(['q']);
});

it('tells copies apart by their environment', () => {
  const index = indexOf({ [dataset('t')]: {}, [dataset('t', 'hive', 'DEV')]: {} });
  const { entities } = index.reader.browse({ path: [platform('hive')], limit: 9 }, null);
  expect(entities.map(({ environment }) => environment)).toEqual(['DEV', 'PROD']);
});

it.each([
  ['no browse path', {}, 'Finance'],
  ['the default folder', inFolders('Default'), 'Finance'],
  ['folders made from its name', inFolders('db'), 'Finance'],
  ['a path that a connector sent', inFolders('Curated'), 'Curated'],
  ['a container', { container: { container: 'urn:li:container:box' } }, 'box'],
])('with legacy browsePaths and %s', (_, aspects, folder) => {
  const index = indexOf({ [dataset('db.t')]: { browsePaths: { paths: ['/prod/hive/Finance/t'] }, ...aspects } });
  const [{ id, name }] = index.reader.browse({ path: [platform('hive')], limit: 9 }, null).groups;
  expect([name, listing(index, [platform('hive'), id])]).toEqual([folder, ['db.t']]);
});

it('shows names that come from a key without their escapes', () => {
  const budget = dataset('Budget%2C plan %28draft%29');
  const index = indexOf({ [budget]: inFolders('a%2Cb'), [`urn:li:schemaField:(${budget},SUM%28t%29)`]: {} });
  const shown = { urn: budget, name: 'Budget, plan (draft)' };
  for (const text of ['budget', 'draft', 'Budget, plan (draft)']) {
    expect(index.search({ text, entityTypes: ['dataset'] }).results).toMatchObject([shown]);
    expect(index.reader.autocomplete({ text, entityTypes: ['dataset'], limit: 9 }, null)).toMatchObject([shown]);
  }
  expect(index.search({ text: 'draft', entityTypes: ['dataset'], highlight: true }).results[0].matches).toMatchObject([
    { value: shown.name, ranges: [[14, 19]] },
  ]);
  expect(index.names({ entityTypes: ['schemaField'] })).toEqual(['SUM(t)']);
  expect(listing(index, [platform('hive')])).toEqual(['a,b/ 1']);
});

it('leaves soft-deleted tags out of a facet, and fills it with the next values', () => {
  const index = indexOf({
    [dataset('a')]: { globalTags: tagList('dropped', 'kept', 'old') },
    [dataset('b')]: { globalTags: tagList('dropped', 'old') },
    'urn:li:tag:dropped': REMOVED,
    'urn:li:tag:old': REMOVED,
  });
  const tags = (more) => index.search({ facets: ['tags'], facetLimit: 1, ...more }).facets[0].values;
  expect(tags({})).toMatchObject([{ name: 'kept', count: 1 }]);
  expect(tags({ includeSoftDeleted: true })).toMatchObject([{ name: 'dropped', count: 2 }]);
});
