import { describe, expect, it } from '@jest/globals';
import { column, not, readingTables, table, tagList, TestLog, TestReplica, where } from './catalogs.js';

const TEAS = 'urn:li:dataProduct:7c1';
const assertion = (id: string) => `urn:li:assertion:${id}`;
const schema = (...paths: string[]) => ({ fields: paths.map((fieldPath) => ({ fieldPath })) });

function catalog() {
  const [log, replica] = [new TestLog(), new TestReplica()];
  for (const name of ['blends', 'leaves']) log.write(table(name), 'schemaMetadata', schema('quokka_id', 'grade'));
  const search = (query, scope = null) =>
    replica.follow(log).index.search({ limit: 100, ...(typeof query === 'string' ? { text: query } : query) }, scope);
  return {
    log,
    search,
    names: (query, scope = null) =>
      search(query, scope)
        .results.map(({ name }) => name)
        .sort(),
    asserts: (id: string, name: string) =>
      log.write(assertion(id), 'assertionInfo', { type: 'DATASET', datasetAssertion: { dataset: table(name) } }),
    ran: (id: string, timestampMillis: number, type: string) =>
      log.write(assertion(id), 'assertionRunEvent', {
        timestampMillis,
        asserteeUrn: table('blends'),
        result: { type },
      }),
  };
}

describe('dataProduct', () => {
  const listing = (...names: string[]) => ({
    name: 'teas',
    assets: names.map((name) => ({ destinationUrn: table(name) })),
  });

  it('finds the assets that a live product lists now', () => {
    const { log, names, search } = catalog();
    log.write(TEAS, 'dataProductProperties', listing('blends'));
    expect(['dataProduct:teas', `dataProduct:${TEAS}`, 'dataProduct:*'].map((text) => names(text))).toEqual(
      Array(3).fill(['blends']),
    );
    expect(names('-dataProduct:teas type:dataset')).toEqual(['leaves']);
    expect(search({ facets: ['dataProduct'] }).facets[0]?.values).toEqual([{ value: TEAS, name: 'teas', count: 1 }]);
    log.write(TEAS, 'dataProductProperties', listing('leaves'));
    expect(names('dataProduct:teas')).toEqual(['leaves']);
    log.write(TEAS, 'status', { removed: true });
    expect(names(`dataProduct:${TEAS}`)).toEqual([]);
  });

  it('tells nothing of a product that the caller may not read', () => {
    const { log, names } = catalog();
    log.write(TEAS, 'dataProductProperties', listing('blends'));
    expect(names(`-dataProduct:${TEAS}`, readingTables('blends', 'leaves'))).toEqual(['blends', 'leaves']);
  });
});

describe('hasFailingAssertions', () => {
  it("follows each live assertion's latest result", () => {
    const { log, names, asserts, ran } = catalog();
    for (const id of ['a', 'b']) asserts(id, 'blends');
    ran('a', 2, 'FAILURE');
    ran('a', 1, 'SUCCESS');
    ran('b', 3, 'SUCCESS');
    expect(names('hasFailingAssertions:true')).toEqual(['blends']);
    expect(names('hasFailingAssertions:false type:dataset')).toEqual(['leaves']);
    expect(
      names({
        filter: [[where('entity', 'EQUAL', table('blends')), not(where('assertionStatus', 'EQUAL', 'PASSING'))]],
      }),
    ).toHaveLength(1);
    expect(names('hasFailingAssertions:true', readingTables('blends'))).toEqual([]);
    log.write(assertion('a'), 'status', { removed: true });
    expect(names('hasFailingAssertions:true')).toEqual([]);
    ran('b', 4, 'FAILURE');
    expect(names('hasFailingAssertions:true')).toEqual(['blends']);
    ran('b', 5, 'SUCCESS');
    expect(names('hasFailingAssertions:true')).toEqual([]);
  });

  it('goes by the last verdict while the next check runs', () => {
    const { names, search, ran } = catalog();
    const having = (status) => search(`assertionStatus:${status}`).results.map(({ urn }) => urn);
    ran('a', 1, 'FAILURE');
    ran('b', 1, 'SUCCESS');
    for (const id of ['a', 'b', 'c']) ran(id, 2, 'INIT');
    expect(names('hasFailingAssertions:true')).toEqual(['blends']);
    expect(['FAILING', 'PASSING', 'INIT'].map(having)).toEqual(['a', 'b', 'c'].map((id) => [assertion(id)]));
  });

  it('takes the table from the run of an assertion that has no definition', () => {
    const { names, ran } = catalog();
    ran('a', 1, 'FAILURE');
    expect(names('hasFailingAssertions:true')).toEqual(['blends']);
  });
});

describe("the other fields of DataHub's CLI", () => {
  it('finds tables with an active incident', () => {
    const { log, names } = catalog();
    log.write('urn:li:incident:1', 'incidentInfo', { entities: [table('blends')], status: { state: 'ACTIVE' } });
    log.write('urn:li:incident:2', 'incidentInfo', { entities: [table('leaves')], status: { state: 'RESOLVED' } });
    expect(names('hasActiveIncidents:true')).toEqual(['blends']);
  });

  it('compares the newest figure for the whole table', () => {
    const { log, names, search } = catalog();
    const profile = (timestampMillis: number, more: object) =>
      log.write(table('blends'), 'datasetProfile', { timestampMillis, ...more });
    profile(1, { rowCount: 5, columnCount: 12 });
    profile(2, { rowCount: 900, partitionSpec: { partition: 'FULL_TABLE_SNAPSHOT' } });
    profile(4, { rowCount: 3, partitionSpec: { type: 'FULL_TABLE', partition: 'SAMPLE (sample rows 3)' } });
    profile(5, { rowCount: -1 });
    profile(3, { rowCount: 2, partitionSpec: { type: 'PARTITION', partition: 'day=1' } });
    expect(['rowCount:>100', 'columnCount:12', 'hasRowCount:true'].map((text) => names(text))).toEqual(
      Array(3).fill(['blends']),
    );
    expect(names('rowCount:<100')).toEqual([]);
    log.write(table('leaves'), 'datasetProfile', { timestampMillis: 1, rowCount: 1000 });
    expect(search({ sort: [{ field: 'rowCount', descending: true }] }).results.map(({ name }) => name)).toEqual([
      'leaves',
      'blends',
    ]);
  });
});

describe("a column's entity", () => {
  const KEY = column('blends', 'quokka_id');
  const tagged = () => {
    const made = catalog();
    made.log.write(KEY, 'globalTags', tagList('Secret'));
    return made;
  };

  it('finds its table by its tags and terms, as the schema would', () => {
    const { log, names, search } = tagged();
    log.write(column('leaves', 'GRADE'), 'glossaryTerms', { terms: [{ urn: 'urn:li:glossaryTerm:9f' }] });
    log.write('urn:li:glossaryTerm:9f', 'glossaryTermInfo', { name: 'Quality' });
    const tables = (text: string, scope = null) => names({ text, entityTypes: ['dataset'] }, scope);
    for (const text of ['tag:secret', 'tags:urn:li:tag:Secret', 'fieldTags:*', 'hasTags:true', '-term:Quality'])
      expect([text, tables(text)]).toEqual([text, ['blends']]);
    expect(tables('tag:secret', readingTables('blends'))).toEqual([]);
    log.write(column('blends', 'grade'), 'globalTags', tagList('Graded'));
    for (const text of ['', 'blends']) {
      const [facet] = search({ text, entityTypes: ['dataset'], facets: ['tags'] }).facets;
      expect(facet?.values.map(({ name, count }) => `${name} ${count}`)).toEqual(['Graded 1', 'Secret 1']);
    }
    log.write(table('blends'), 'schemaMetadata', schema('grade'));
    expect(tables('tag:secret')).toEqual([]);
  });

  it('leaves search while its table is soft-deleted', () => {
    const { log, names } = tagged();
    const live = { filter: [[not(where('removed', 'EQUAL', 'true')), where('tags', 'EXISTS')]] };
    expect(names(live)).toEqual(['blends', 'quokka_id']);
    log.write(table('blends'), 'status', { removed: true });
    expect([names('tag:secret'), names(live)]).toEqual([[], []]);
    log.write(column('blends', 'grade'), 'globalTags', tagList('Secret'));
    expect(names('tag:secret')).toEqual([]);
    log.write(table('blends'), 'status', { removed: false });
    expect(names('tag:secret')).toEqual(['blends', 'grade', 'quokka_id']);
  });
});
