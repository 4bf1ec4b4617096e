import { describe, expect, it } from '@jest/globals';
import { parseCriterion, searchSchema } from '#core/indexing';
import { columns, coreModel, dataset, indexOf, not, tagList, where } from './catalogs.js';

const edited = (fieldPath: string) => ({
  editableSchemaMetadata: {
    editableSchemaFieldInfo: [{ fieldPath, description: 'Insurance number', globalTags: tagList('Restricted') }],
  },
});
const withProperties = (customProperties) => ({ datasetProperties: { customProperties } });

describe('a typed filter', () => {
  const index = indexOf({
    [dataset('parcel_scans', 'kafka')]: {
      ...columns('[version=2.0].[type=Rec].[type=string].barcode'),
      ...withProperties({ ROOT: '/mnt/pool/ingest_a', rows: '10000', 'x-team': 'post' }),
      globalTags: tagList('pii'),
      domains: { domains: ['urn:li:domain:7f'] },
    },
    [dataset('depots')]: withProperties({ ROOT: '/srv', MIRROR: '/mnt/pool', rows: '999' }),
    [dataset('vans')]: withProperties({ rows: 'unknown' }),
    'urn:li:domain:7f': { domainProperties: { name: 'Logistics' } },
  });

  it.each([
    ['column:bar*', ['parcel_scans']],
    ['column:b*de', ['parcel_scans']],
    ['column:*string*', []],
    ['column:*[type=string]*', ['parcel_scans']],
    ['tag:pi*', ['parcel_scans']],
    ['tag:*tag*', []],
    ['domain:logi*', ['parcel_scans']],
    ['urn:urn:li:domain:*', ['Logistics']],
    ['customProperties.ROOT:*/mnt/pool*', ['parcel_scans']],
    ['customProperties.ROOT:*_a', ['parcel_scans']],
    ['customProperties.ROOT:*ROOT*', []],
    ['customProperties.rows:>1000', ['parcel_scans']],
    ['customProperties.rows:<=999', ['depots']],
    ['customProperties.MIRROR:*', ['depots']],
    ['customProperties.x-team:POST', ['parcel_scans']],
  ])('%s finds the same in the text and as a parameter', (text, names) => {
    const criterion = parseCriterion(searchSchema(coreModel), text);
    expect(criterion.ok && index.names({ filter: [[criterion.value]] })).toEqual(names);
    if (!text.startsWith('urn:')) expect(index.names(text)).toEqual(names);
  });

  it.each([
    [not(where('upstreamCountFeature', 'GREATER_THAN', '2')), /"upstreamCountFeature" is not a search field/],
    [where('name.ngram', 'EQUAL', 'x'), /"name.ngram" is not a search field/],
    [where('name', 'DESCENDANTS_INCL', 'x'), /DESCENDANTS_INCL does not apply to "name"/],
    [where('createdAt', 'LESS_THAN', 'yesterday'), /createdAt: "yesterday" is not a number or an ISO time/],
    [not(where('hasOwners', 'EQUAL', 'yes')), /hasOwners: "yes" is not true or false/],
  ])('is refused if it cannot be answered: %p', (criterion, message) => {
    expect(() => index.search({ filter: [[criterion], []] })).toThrow(message);
  });

  it('is refused as a sort or a facet of an unknown field', () => {
    expect(() => index.search({ sort: [{ field: 'usage', descending: true }] })).toThrow(
      /"usage" is not a search field/,
    );
    expect(() => index.search({ facets: ['usage'] })).toThrow(/"usage" is not a search field/);
  });
});

describe('a name with parentheses or commas', () => {
  const index = indexOf({
    [dataset('escaped')]: { ...columns('SUM%28t%29', 'MAX%28a%2Cb%29'), globalTags: tagList('cost%28eur%29') },
    [dataset('typed')]: columns('[version=2.0].[type=int].SUM%28t%29'),
    [dataset('plain')]: columns('SUM(t)', 'MAX(a,b)'),
    [dataset('other')]: columns('sum_t'),
    [dataset('plan%28old%29')]: {},
  });

  it.each([
    ['column:SUM(t)', ['escaped', 'plain', 'typed']],
    ['column:sum%28t%29', ['escaped', 'plain', 'typed']],
    ['column:max(a,b)', ['escaped', 'plain']],
    ['column:MAX%28a%2Cb%29', ['escaped', 'plain']],
    ['column:max(*', ['escaped', 'plain']],
    ['column:max%28*', ['escaped', 'plain']],
    ['column:=SUM(t)', ['plain']],
    ['column:* -column:SUM(t)', ['other']],
    ['tag:cost(eur)', ['escaped']],
    ['tag:cost%28eur%29', ['escaped']],
    ['tag:*(eur)', ['escaped']],
    ['tag:cost%28*', ['escaped']],
    ['id:plan(old)', ['plan(old)']],
    ['id:plan(*', ['plan(old)']],
  ])('is found by %s, escaped or not', (text, names) => {
    expect(index.names(text).sort()).toEqual(names);
  });

  it('is shown by its plain name where it matched', () => {
    const shown = index
      .search({ text: 'column:SUM(t) sum', highlight: true })
      .results.map(({ matches }) => matches[0]?.value);
    expect(shown).toEqual(['SUM(t)', 'SUM(t)', 'SUM(t)']);
  });
});

describe('the edits of a column', () => {
  const found = (aspects) => {
    const index = indexOf({ [dataset('visits')]: aspects });
    return ['tag:Restricted', 'restricted', 'insurance', 'hasTags:true'].filter((text) => index.search(text).total > 0);
  };

  it('find the table while its schema has the column, in any spelling, or is unknown', () => {
    expect(found({ ...edited('ssn'), ...columns('[version=2.0].[type=string].SSN') })).toHaveLength(4);
    expect(found(edited('ssn'))).toHaveLength(4);
  });

  it('do not once the schema lacks it', () => expect(found({ ...edited('ssn'), ...columns('id') })).toEqual([]));
});
