import { expect, it } from '@jest/globals';
import type { JsonObject } from '#base/json';
import { linesOf, type DiffedChange } from './lines.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:hive,a,PROD)';
const change = (aspectName: string, previousValue?: JsonObject, value?: JsonObject): DiffedChange => ({
  kind: 'aspect',
  urn,
  aspectName,
  previousValue,
  value,
});

it('puts what breaks readers first, and counts points last', () => {
  const point: DiffedChange = { ...change('datasetProfile', undefined, {}), kind: 'point' };
  const lines = linesOf([
    point,
    point,
    change('globalTags', { tags: [] }, { tags: [{ tag: 'urn:li:tag:pii' }] }),
    change('schemaMetadata', { fields: [{ fieldPath: 'email' }] }, { fields: [] }),
  ]);
  expect(lines.map(({ description }) => description)).toEqual([
    'column `email` dropped',
    'tag `urn:li:tag:pii` added',
    '2 timeseries points recorded',
  ]);
});

it('gives a long text whole, before and after', () => {
  const [before, after] = ['a'.repeat(200), 'b'.repeat(200)];
  const lines = linesOf([change('datasetProperties', { description: before }, { description: after })]);
  expect(lines).toMatchObject([{ description: 'description changed', texts: { before, after } }]);
});

it('says that a purged change has lost its values, not that it changed nothing', () => {
  expect(linesOf([change('datasetProperties')])).toMatchObject([{ description: 'its values have been erased' }]);
});

it('invents no differences where the value before was trimmed', () => {
  const changes = [
    change('globalTags', undefined, { tags: [{ tag: 'urn:li:tag:pii' }] }),
    change('datasetKey', undefined, { name: 'a' }),
    change('status', undefined, { removed: false }),
    change('ownership'),
  ];
  const lines = linesOf(changes.map((each) => ({ ...each, erased: 'trimmed' })));
  expect(lines.map(({ description }) => description)).toEqual([
    ...Array(3).fill('changed; the value before it was trimmed'),
    'deleted; the value before it was trimmed',
  ]);
});

it('puts bookkeeping last, and says which it is', () => {
  const stamped = (time: number) => ({ name: 'a', lastModified: { time } });
  const owners = [{ owner: 'urn:li:corpuser:kim', type: 'DATA_STEWARD' }];
  const lines = linesOf([
    change('status', undefined, { removed: false }),
    change('datasetProperties', stamped(1), stamped(2)),
    change('ownership', undefined, { owners }),
  ]);
  expect(lines.map(({ description, quiet }) => [description, quiet])).toEqual([
    ['owner `urn:li:corpuser:kim` (data steward) added', undefined],
    ['marked as present', true],
    ['only bookkeeping changed: lastModified', true],
  ]);
});

it('marks the deletion of a table as breaking', () => {
  expect(linesOf([change('datasetKey', { name: 'a' })])).toMatchObject([
    { description: 'deleted', breaking: 'entityRemoved' },
  ]);
});
