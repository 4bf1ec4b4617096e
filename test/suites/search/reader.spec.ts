import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { SearchQuery } from '#core/catalog';
import { dataset, described, indexOf, ownedBy, REMOVED, runs, tagList, type Aspects } from './catalogs.js';

describe('paging', () => {
  const entity = fc.record({
    name: fc.constantFrom('orders', 'Orders', 'orders_eu', 'ördERS x', 'a\0orders', '订单 orders'),
    time: fc.option(fc.integer({ min: 0, max: 3 })),
  });
  const order = fc.constantFrom<Partial<SearchQuery>>(
    {},
    { text: 'orders' },
    { text: 'ordres', correctTypos: true },
    { sort: [{ field: '_entityName', descending: true }] },
    {
      sort: [
        { field: 'createdAt', descending: false },
        { field: 'urn', descending: true },
      ],
    },
  );

  it('returns each entity once and in order while entities are being deleted', () => {
    const run = fc.tuple(fc.array(entity, { minLength: 1, maxLength: 20 }), order, fc.integer({ min: 1, max: 4 }));
    fc.assert(
      fc.property(run, fc.infiniteStream(fc.nat(20)), ([entities, query, limit], victims) => {
        const index = indexOf();
        entities.forEach(({ name, time }, at) =>
          index.put(dataset(`t${at}`), { datasetProperties: { name, ...(time !== null && { created: { time } }) } }),
        );
        const expected = new Set(index.search(query).results.map(({ urn }) => urn));
        const seen: string[] = [];
        let cursor: string | undefined;
        do {
          const page = index.search({ ...query, limit, cursor });
          seen.push(...page.results.map(({ urn }) => urn));
          page.results.forEach(({ urn }) => index.remove(urn));
          const victim = dataset(`t${victims.next().value}`);
          index.put(victim, REMOVED);
          if (!seen.includes(victim)) expected.delete(victim);
          cursor = page.cursor;
        } while (cursor);
        expect(seen).toEqual([...expected]);
      }),
      { seed: 4, numRuns: runs(60) },
    );
  });

  const index = indexOf({
    [dataset('b')]: { datasetProperties: { created: { time: 10 } } },
    [dataset('C')]: { datasetProperties: { created: { time: 9 } } },
    [dataset('á')]: {},
  });

  it('sorts names without regard to case, numbers as numbers, and missing values last', () => {
    const sorted = (field: string, descending: boolean) => index.names({ sort: [{ field, descending }] });
    expect(sorted('_entityName', false)).toEqual(['á', 'b', 'C']);
    expect(sorted('createdAt', false)).toEqual(['C', 'b', 'á']);
    expect(sorted('createdAt', true)).toEqual(['b', 'C', 'á']);
  });

  it('starts at an offset, and gives no cursor with a last page that is full', () => {
    expect(index.names({ offset: 1, limit: 1 })).toEqual(['b']);
    expect(index.search({ limit: 3 }).cursor).toBeUndefined();
  });

  it('refuses a cursor that it did not make', () => {
    expect(() => index.search({ cursor: 'nonsense' })).toThrow('not one that a search returned');
    const { cursor } = index.search({ limit: 1 });
    expect(() => index.search({ cursor, sort: [{ field: 'id', descending: true }] })).toThrow('another sort order');
  });
});

describe('a read scope', () => {
  const SCOPE = [{ entityType: 'dataset', urnGlob: 'urn:li:dataset:(urn:li:dataPlatform:hive,*' }];
  const visible = {
    [dataset('payments')]: {
      ...ownedBy('u1'),
      ...described('Salary runs'),
      container: { container: 'urn:li:container:c' },
    },
    [dataset('mergers')]: {},
  };
  const hidden = {
    [dataset('payroll', 'oracle')]: { globalTags: tagList('layoffs'), ...described('payment merge salaries') },
    [dataset('mergerz', 'oracle')]: {},
    'urn:li:corpuser:u1': { corpUserInfo: { displayName: 'Secret Agent' } },
    'urn:li:container:c': { containerProperties: { name: 'Vault' }, container: { container: 'urn:li:container:d' } },
  };
  const [mixed, clean] = [indexOf({ ...visible, ...hidden }), indexOf(visible)];

  it.each([
    '*',
    'pay',
    'payroll',
    'payrol',
    'layofs',
    'mergerz',
    'merje',
    'salariez',
    'secret agent',
    'container:vault',
  ])('answers %s as if nothing else existed', (text) => {
    const query = { text, facets: 'default', highlight: true, correctTypos: true } as const;
    expect(mixed.search(query, SCOPE)).toEqual(clean.search(query));
    expect(mixed.reader.autocomplete({ text, limit: 9 }, SCOPE)).toEqual(
      clean.reader.autocomplete({ text, limit: 9 }, null),
    );
  });

  it('holds for browsing and for summaries', () => {
    for (const path of [[], ['urn:li:dataPlatform:hive'], ['urn:li:dataPlatform:oracle']])
      expect(mixed.reader.browse({ path, limit: 9 }, SCOPE)).toEqual(clean.reader.browse({ path, limit: 9 }, null));
    expect(mixed.reader.summaries([...Object.keys(hidden), dataset('mergers')], SCOPE)).toMatchObject([
      { name: 'mergers' },
    ]);
  });
});

describe('browsing', () => {
  const HIVE = 'urn:li:dataPlatform:hive';
  const [DB, SCHEMA, LOOP] = ['urn:li:container:1', 'urn:li:container:2', 'urn:li:container:3'];
  const container = (name: string): Aspects => ({
    containerProperties: { name },
    dataPlatformInstance: { platform: HIVE },
  });
  const index = indexOf({
    [DB]: container('db'),
    [SCHEMA]: { ...container('sales'), container: { container: DB } },
    [dataset('b')]: { container: { container: SCHEMA } },
    [dataset('a')]: { container: { container: SCHEMA }, browsePathsV2: { path: [{ id: DB }, { id: SCHEMA }] } },
    [dataset('gone')]: { container: { container: SCHEMA }, ...REMOVED },
    [dataset('filed')]: { browsePathsV2: { path: [{ id: 'Archive' }] } },
    [dataset('loose')]: {},
    [LOOP]: { containerProperties: { name: 'loop' }, container: { container: LOOP } },
    [dataset('topic', 'kafka')]: { container: { container: LOOP } },
  });
  const at = (...path: string[]) => {
    const { groups, entities } = index.reader.browse({ path, limit: 9 }, null);
    return [...groups.map(({ name, count }) => `${name}/ ${count}`), ...entities.map(({ name }) => name)];
  };

  it('goes from platforms through containers and folders to entities', () => {
    expect(at()).toEqual(['hive/ 4', 'kafka/ 1']);
    expect(at(HIVE)).toEqual(['Archive/ 1', 'db/ 2', 'loose']);
    expect(at(HIVE, DB)).toEqual(['sales/ 2']);
    expect(at(HIVE, DB, SCHEMA)).toEqual(['a', 'b']);
    expect(at(HIVE, 'nowhere')).toEqual([]);
  });

  it('ends at a container that holds itself', () => expect(at('urn:li:dataPlatform:kafka', LOOP)).toEqual(['topic']));

  it('pages the entities', () => {
    const query = { path: [HIVE, DB, SCHEMA], limit: 1 };
    const { cursor, total } = index.reader.browse(query, null);
    expect(total).toBe(2);
    expect(index.reader.browse({ ...query, cursor }, null).entities).toMatchObject([{ name: 'b' }]);
  });
});
