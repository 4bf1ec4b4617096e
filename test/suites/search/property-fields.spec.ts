import { describe, expect, it } from '@jest/globals';
import { dataset, indexOf, not, where, type Aspects } from './catalogs.js';

const property = (id: string) => `urn:li:structuredProperty:io.demo.${id}`;
const field = (id: string) => `structuredProperties.io.demo.${id}`;
const defined = (id: string, type: string, more = {}, aspects = {}): Record<string, Aspects> => ({
  [property(id)]: {
    propertyDefinition: { qualifiedName: `io.demo.${id}`, valueType: `urn:li:dataType:datahub.${type}`, ...more },
    ...aspects,
  },
});
const having = (values: Record<string, (string | number)[]>): Aspects => ({
  structuredProperties: {
    properties: Object.entries(values).map(([id, own]) => ({
      propertyUrn: property(id),
      values: own.map((value) => (typeof value === 'number' ? { double: value } : { string: value })),
    })),
  },
});

const DEFINITIONS = {
  ...defined('keepDays', 'number', { displayName: 'Days kept', version: '20260101' }),
  ...defined('tier', 'string', {}, { structuredPropertySettings: { showInSearchFilters: true } }),
  ...defined('review', 'date'),
  ...defined('steward', 'urn'),
  ...defined('notes', 'rich_text'),
  ...defined('unused', 'string'),
};
const TABLES = {
  [dataset('samples')]: having({
    keepDays: [30],
    tier: ['Gold'],
    review: ['2026-03-01'],
    steward: ['urn:li:corpuser:u1'],
  }),
  [dataset('assays')]: having({ keepDays: [7.5], tier: ['9'], review: ['2025-12-31'], notes: ['Kept for **audits**'] }),
  [dataset('archive')]: having({ keepDays: [365, 1], tier: ['10'] }),
  [dataset('bare')]: {},
  'urn:li:corpuser:u1': { corpUserInfo: { displayName: 'Lab Desk' } },
};

describe.each([
  ['before', { ...DEFINITIONS, ...TABLES }],
  ['after', { ...TABLES, ...DEFINITIONS }],
])('a structured property that is defined %s its values', (_, entities) => {
  const index = indexOf(entities);
  const tables = (query) => index.names({ entityTypes: ['dataset'], ...query });
  const found = (...criteria) => tables({ filter: [criteria] }).sort();

  it.each([
    [where(field('keepDays'), 'EQUAL', '30'), ['samples']],
    [where(field('keepDays'), 'EQUAL', '30.0'), ['samples']],
    [where(field('keepDays'), 'EXISTS'), ['archive', 'assays', 'samples']],
    [where(field('keepDays'), 'IS_NULL'), ['bare']],
    [not(where(field('keepDays'), 'EQUAL', '30')), ['archive', 'assays', 'bare']],
    [where(field('keepDays'), 'GREATER_THAN', '8'), ['archive', 'samples']],
    [{ ...where(field('keepDays'), 'GREATER_THAN', '8'), upTo: { value: '30', inclusive: true } }, ['samples']],
    [where(field('tier'), 'EQUAL', 'gold'), []],
    [not(where(`${field('tier')}.keyword`, 'IEQUAL', 'gold')), ['archive', 'assays', 'bare']],
    [where(field('tier'), 'LESS_THAN', '2'), ['archive']],
    [where(field('review'), 'GREATER_THAN', '2026-01-01'), ['samples']],
    [where(field('review'), 'EQUAL', String(Date.parse('2025-12-31'))), ['assays']],
    [where(field('review'), 'LESS_THAN', '2026-03-01T00:00:01Z'), ['assays', 'samples']],
    [where(field('steward'), 'EQUAL', 'urn:li:corpuser:u1'), ['samples']],
    [where(field('steward'), 'IEQUAL', 'lab desk'), ['samples']],
    [where(field('notes'), 'CONTAIN', 'audits'), ['assays']],
    [where(field('unused'), 'EXISTS'), []],
    [where('structuredProperties', 'EQUAL', property('notes')), ['assays']],
    [where('structuredProperties.io_demo_keepDays', 'EQUAL', '30'), ['samples']],
    [where('structuredProperties._versioned.io_demo_keepDays.20260101.number', 'EQUAL', '30'), ['samples']],
    [where('structuredProperties._versioned.io_demo_keepDays.*.*', 'EQUAL', '30'), ['samples']],
  ])('filters by %p', (criterion, names) => expect(found(criterion)).toEqual(names));

  it('is read in the text', () => {
    expect(tables({ text: `${field('keepDays')}:<10 -${field('tier')}:9` })).toEqual(['archive']);
  });

  it('sorts by type, with missing values last', () => {
    const by = (id: string, descending = false) => tables({ sort: [{ field: field(id), descending }] });
    expect(by('keepDays')).toEqual(['assays', 'samples', 'archive', 'bare']);
    expect(by('tier')).toEqual(['archive', 'assays', 'samples', 'bare']);
    expect(by('review', true).slice(0, 2)).toEqual(['samples', 'assays']);
  });

  it('is a facet on request, and by default if its settings say so', () => {
    expect(index.search({ text: 'samples', facets: [field('keepDays'), field('steward')] }).facets).toEqual([
      { field: field('keepDays'), displayName: 'Days kept', values: [{ value: '30', count: 1 }] },
      {
        field: field('steward'),
        displayName: 'io.demo.steward',
        values: [{ value: 'urn:li:corpuser:u1', name: 'Lab Desk', count: 1 }],
      },
    ]);
    const defaults = index.search({ facets: 'default' }).facets.map((facet) => facet.field);
    expect(defaults.filter((name) => name.startsWith('structured'))).toEqual([field('tier')]);
  });
});

describe('a filter on a structured property', () => {
  const index = indexOf({ ...DEFINITIONS, ...TABLES, ...defined('a.b_c', 'string'), ...defined('a_b.c', 'string') });
  const onlyTables = [{ entityType: 'dataset', urnGlob: '*' }];

  it.each([
    [not(where(field('keepDay'), 'EXISTS')), /keepDay" names no structured property.*io.demo.keepDays/],
    [where('structuredProperties._versioned.io_demo_keepDays.1.number', 'EXISTS'), /names no structured property/],
    [where('structuredProperties.io_demo_a_b_c', 'EXISTS'), /could be .*a.b_c" or .*a_b.c"/],
    [where(field('keepDays'), 'GREATER_THAN', 'many'), /"many" is not a number/],
    [where(field('review'), 'GREATER_THAN', '2026'), /"2026" is not a date/],
  ])('refuses %p', (criterion, message) => expect(() => index.search({ filter: [[criterion]] })).toThrow(message));

  it('works for a caller who may read the values but not the definition', () => {
    const query = {
      filter: [[where(field('keepDays'), 'GREATER_THAN', '8')]],
      sort: [{ field: field('keepDays'), descending: false }],
    };
    expect(index.names(query, onlyTables)).toEqual(['samples', 'archive']);
  });

  it('says the same of a hidden definition as of none', () => {
    expect(() => index.search({ filter: [[where(field('unused'), 'EXISTS')]] }, onlyTables)).toThrow(
      /unused" names no structured property\.$/,
    );
  });
});
