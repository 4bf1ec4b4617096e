import { expect, it } from '@jest/globals';
import { statementsOf } from './statements.js';

const of = (...aspects) => statementsOf(aspects.map((each, at) => ({ urn: `urn:li:slo:${at}`, aspects: each })));
const source = (description: string) => ({ datasetProperties: { description } });

it.each([
  ['the first source that has one', [source(''), source('B'), source('C')], 'B'],
  ['a person, on any name', [source('A'), { editableDatasetProperties: { description: 'Edit' } }], 'Edit'],
  ['the source under an emptied edit', [{ ...source('A'), editableDatasetProperties: { description: '' } }], 'A'],
  ["a term's definition", [{ glossaryTermInfo: { definition: 'Term' } }], 'Term'],
  ["a custom type's main aspect", [{ alerting: { description: 'Other' }, sloInfo: { description: 'Main' } }], 'Main'],
  ['documentation, last', [{ documentation: { documentations: [{ documentation: 'Docs' }] } }, {}], 'Docs'],
])('takes the description from %s', (_name, aspects, text) => {
  expect(of(...aspects).description?.text).toBe(text);
});

it('does not describe a dataset by an aspect that a custom model adds to it', () => {
  const urn = 'urn:li:dataset:(urn:li:dataPlatform:hive,orders,PROD)';
  const slaInfo = { description: 'By six' };
  expect(statementsOf([{ urn, aspects: { slaInfo } }]).description).toBeUndefined();
  expect(statementsOf([{ urn, aspects: { slaInfo, ...source('Orders') } }]).description?.text).toBe('Orders');
});

it('joins an owner only in the same role', () => {
  const owning = (...types: string[]) => ({ ownership: { owners: types.map((type) => ({ owner: 'ana', type })) } });
  const { owners } = of(owning('DATA_STEWARD'), owning('DATA_STEWARD', 'DATA_STEWARD', 'TECHNICAL_OWNER'));
  expect(owners.map(({ type, from }) => [type, ...from.map(({ urn }) => urn)])).toEqual([
    ['DATA_STEWARD', 'urn:li:slo:0', 'urn:li:slo:1'],
    ['TECHNICAL_OWNER', 'urn:li:slo:1'],
  ]);
});

it('shows both values of a property that two names disagree on', () => {
  const days = (double: number) => ({
    structuredProperties: { properties: [{ propertyUrn: 'p', values: [{ double }] }] },
  });
  expect(of(days(30), days(90)).structuredProperties.map(({ values }) => values)).toEqual([[30], [90]]);
});

it('is deprecated if any name is', () => {
  const { deprecation } = of(
    { deprecation: { deprecated: false } },
    { deprecation: { deprecated: true, note: 'Old' } },
  );
  expect(deprecation).toMatchObject({ note: 'Old', from: [{ urn: 'urn:li:slo:1' }] });
});

it('passes over items whose fields a read mutator has hidden', () => {
  expect(of({ ownership: { owners: [{}] }, globalTags: { tags: [{}] }, domains: {} })).toMatchObject({
    owners: [],
    tags: [],
    domains: [],
  });
});
