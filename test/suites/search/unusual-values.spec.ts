import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { dataset, indexOf, not, runs, tagList, where } from './catalogs.js';

// What a store may treat in a way of its own: long values, numbers at the edges, its own syntax, and more values than it lists at once.

const NOTE = 'urn:li:structuredProperty:note.(x)';
const NOTE_FIELD = 'structuredProperties.note.(x)';
const LONG = `${'lorem '.repeat(6000)}Zanzibar`;
const noted = (string: string) => ({
  structuredProperties: { properties: [{ propertyUrn: NOTE, values: [{ string }] }] },
});
const NOTES = {
  [NOTE]: { propertyDefinition: { qualifiedName: 'note.(x)', valueType: 'urn:li:dataType:datahub.string' } },
};

describe('a very long value', () => {
  const index = indexOf({
    ...NOTES,
    [dataset('long')]: {
      datasetProperties: { description: LONG },
      ...noted(LONG),
      subTypes: { typeNames: [LONG, 'Table'] },
    },
    [dataset('short')]: {
      datasetProperties: { description: 'lorem' },
      ...noted('a'),
      subTypes: { typeNames: ['Table'] },
    },
  });
  const names = (...criteria) => index.names({ entityTypes: ['dataset'], filter: [criteria] });

  it('is compared whole', () => {
    expect(names(where('description', 'END_WITH', 'zanzibar'))).toEqual(['long']);
    expect(names(not(where('description', 'CONTAIN', 'zanzi')))).toEqual(['short']);
    expect(names(where('description', 'IEQUAL', LONG.toUpperCase()))).toEqual(['long']);
    expect(names(where('description', 'HAS_WORDS', 'lorem zanzibar'))).toEqual(['long']);
    expect(names(where(NOTE_FIELD, 'GREATER_THAN', 'b'))).toEqual(['long']);
    expect(index.names({ text: '*anzib*', syntax: 'datahub' })).toEqual(['long']);
  });

  it('is counted', () => {
    const { facets } = index.search({ facets: ['typeNames', NOTE_FIELD, 'description'] });
    expect(facets.map(({ values }) => values.map(({ value, count }) => `${value.length}: ${count}`))).toEqual([
      ['5: 2', `${LONG.length}: 1`],
      ['1: 1', `${LONG.length}: 1`],
      ['5: 1', `${LONG.length}: 1`],
    ]);
  });
});

describe('text that is syntax elsewhere', () => {
  const VALUES = [
    'a*b',
    'a?b',
    'axb',
    'a\\b',
    'a.b',
    '"a"',
    '(a|b)',
    'A B',
    '${a}',
    "a'b",
    'a\0b',
    '-1',
    '0',
    '2.5',
    '1e3',
    '9007199254740993',
    '9007199254740992',
    'É',
    '😀',
    '\uffee',
    'urn:li:tag:a',
  ];
  const index = indexOf({
    ...NOTES,
    ...Object.fromEntries(
      VALUES.map((value, at) => [
        dataset(`t${at}`),
        {
          datasetProperties: {
            name: value,
            description: value,
            customProperties: { 'k*': value },
            created: { time: at - 3 },
          },
          ...noted(value),
        },
      ]),
    ),
  });
  const names = (...criteria) => index.names({ entityTypes: ['dataset'], filter: [criteria] }).sort();

  it('is only text', () => {
    expect(names(where('name', 'CONTAIN', '*', '?'))).toEqual(['a*b', 'a?b']);
    expect(names(where('name', 'START_WITH', 'a\\'))).toEqual(['a\\b']);
    expect(names(where('name', 'MATCHES', 'a\\*b'))).toEqual(['a*b']);
    expect(names(where('customProperties.k*', 'GREATER_THAN', '9007199254740992'))).toEqual(['9007199254740993']);
    expect(names(where('createdAt', 'LESS_THAN', '-1'))).toEqual(['a*b', 'a?b']);
  });

  it('is passed either by a filter or by its negation', () => {
    const criterion = fc.record({
      field: fc.constantFrom(
        'name',
        'description',
        'customProperties',
        'customProperties.k*',
        NOTE_FIELD,
        '_entityName',
      ),
      condition: fc.constantFrom(
        ...'EQUAL IEQUAL CONTAIN START_WITH END_WITH MATCHES HAS_WORDS GREATER_THAN LESS_THAN_OR_EQUAL_TO'.split(' '),
      ),
      values: fc.array(fc.constantFrom(...VALUES, 'a', 'b', '*', '*b', 'a*', '*a?????*'), {
        minLength: 1,
        maxLength: 2,
      }),
      negated: fc.constant(false),
    });
    const property = fc.property(criterion, (each) => {
      expect([...names(each), ...names(not(each))].sort()).toEqual(VALUES.toSorted());
    });
    fc.assert(property, { seed: 6, numRuns: runs(300) });
  });

  it.each([NOTE_FIELD, 'description', 'createdAt'])('is paged once by %s, either way', (field) => {
    const pagedBy = (descending: boolean) => {
      const query = { entityTypes: ['dataset'], sort: [{ field, descending }], limit: 12 };
      const first = index.search(query);
      return [...first.results, ...index.search({ ...query, cursor: first.cursor }).results].map(({ name }) => name);
    };
    expect(pagedBy(false).toSorted()).toEqual(VALUES.toSorted());
    expect(pagedBy(true)).toEqual(pagedBy(false).toReversed());
  });
});

it('finds what is among more than 65,536 URNs', () => {
  const urns = Array.from({ length: 66_000 }, (_, at) => `urn:li:tag:${at}`);
  expect(indexOf({ 'urn:li:tag:65999': {}, 'urn:li:tag:other': {} }).names({ urns })).toEqual(['65999']);
});

describe('a facet of many values', () => {
  const tags = Array.from({ length: 1200 }, (_, at) => `t${String(at).padStart(4, '0')}`);
  const index = indexOf({
    [dataset('a')]: { globalTags: tagList(...tags) },
    [dataset('b')]: { globalTags: tagList('t1199', 't0001') },
    'urn:li:tag:t0001': { status: { removed: true } },
  });
  const valuesOf = (facetLimit: number) => index.search({ facets: ['tags'], facetLimit }).facets[0].values;

  it('gives the most frequent that are not soft-deleted, or all', () => {
    expect(valuesOf(3).map(({ name, count }) => `${name} ${count}`)).toEqual(['t1199 2', 't0000 1', 't0002 1']);
    expect(valuesOf(2000)).toHaveLength(1199);
  });
});
