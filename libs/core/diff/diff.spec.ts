import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { jsonEquals, type JsonObject } from '#base/json';
import { diffAspect, type Difference } from './index.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:postgres,orders,PROD)';
const diff = (aspectName: string, previousValue?: JsonObject, value?: JsonObject): Difference[] =>
  diffAspect({ urn, aspectName, previousValue, value });
const sentences = (...versions: Parameters<typeof diff>): string[] => diff(...versions).map((d) => d.description);
const column = (fieldPath: string, nativeDataType = 'text', more = {}): JsonObject => ({
  fieldPath,
  nativeDataType,
  ...more,
});
const schema = (...fields: JsonObject[]): JsonObject => ({ fields });

describe('columns', () => {
  it('reports one dropped column, not a shift of those after it', () => {
    expect(
      diff(
        'schemaMetadata',
        schema(column('id'), column('email'), column('city')),
        schema(column('id'), column('city')),
      ),
    ).toEqual([
      {
        op: 'removed',
        path: 'fields[email]',
        description: 'column `email` dropped',
        before: column('email'),
        item: { noun: 'column', key: 'email' },
        column: 'email',
        breaking: 'columnDropped',
      },
    ]);
  });

  it('marks a new type as breaking, and a new column or description as not', () => {
    const after = schema(column('id', 'bigint', { description: 'Key' }), column('city'));
    expect(diff('schemaMetadata', schema(column('id', 'int')), after).map((d) => [d.description, d.breaking])).toEqual([
      ['column `id` retyped from `int` to `bigint`', 'columnRetyped'],
      ['description of column `id` set to "Key"', undefined],
      ['column `city` added', undefined],
    ]);
  });

  it('follows a column whose version 2 path spells out its type', () => {
    const [before, after] = ['int', 'long'].map((type) =>
      schema(column(`[version=2.0].[type=Order].[type=${type}].id`, type)),
    );
    expect(diff('schemaMetadata', before, after)).toMatchObject([
      { description: 'column `id` retyped from `int` to `long`', column: '[version=2.0].[type=Order].[type=int].id' },
    ]);
  });

  it('counts a deleted schema as dropping every column', () => {
    expect(diff('schemaMetadata', schema(column('a'), column('b'))).map((d) => d.breaking)).toEqual([
      'columnDropped',
      'columnDropped',
    ]);
  });

  it('does not call it a drop when a column loses its annotations', () => {
    const before = {
      editableSchemaFieldInfo: [{ fieldPath: 'email', globalTags: { tags: [{ tag: 'urn:li:tag:pii' }] } }],
    };
    const found = diff('editableSchemaMetadata', before, { editableSchemaFieldInfo: [] });
    expect(found.map((d) => [d.description, d.breaking])).toEqual([
      ['tag `urn:li:tag:pii` removed from column `email`', undefined],
    ]);
  });

  it('reports a new order once', () => {
    expect(sentences('schemaMetadata', schema(column('a'), column('b')), schema(column('b'), column('a')))).toEqual([
      'fields reordered',
    ]);
  });
});

describe('other aspects', () => {
  it('tells apart two entries of one owner', () => {
    const [steward, technical] = ['DATA_STEWARD', 'TECHNICAL_OWNER'].map((type) => ({
      owner: 'urn:li:corpuser:a',
      type,
    }));
    expect(sentences('ownership', { owners: [technical ?? {}] }, { owners: [steward ?? {}, technical ?? {}] })).toEqual(
      ['owner `urn:li:corpuser:a` (DATA_STEWARD) added'],
    );
  });

  it('names map entries, scalars in lists and the keyed items of a custom aspect', () => {
    const before = { properties: { tier: '1', old: 'x' }, regions: ['eu'], checks: [{ id: 'fresh', hours: 1 }] };
    const after = { properties: { tier: '2' }, regions: ['us', 'eu'], checks: [{ id: 'fresh', hours: 2 }] };
    expect(sentences('sla', before, after)).toEqual([
      'properties.tier changed from "1" to "2"',
      'properties.old removed (was "x")',
      '`us` added to regions',
      'hours of checks `fresh` changed from 1 to 2',
    ]);
  });

  it('marks the removal of a dataset as breaking, soft or hard, and that of a tag as not', () => {
    expect(diff('status', { removed: false }, { removed: true })).toMatchObject([
      { description: 'dataset soft-deleted', breaking: 'entityRemoved' },
    ]);
    expect(diff('datasetKey', { name: 'orders' })).toMatchObject([
      { description: 'dataset deleted', breaking: 'entityRemoved' },
    ]);
    expect(sentences('status', { removed: true }, { removed: false })).toEqual(['dataset restored']);
    expect(diffAspect({ urn: 'urn:li:tag:a', aspectName: 'status', value: { removed: true } })[0]).not.toHaveProperty(
      'breaking',
    );
  });

  it('shows the part of a long text that changed', () => {
    const [before, after] = ['daily', 'hourly'].map((word) => ({ description: `${'x'.repeat(500)} loaded ${word}` }));
    expect(sentences('datasetProperties', before, after)[0]).toMatch(
      /^description changed from …x+ loaded daily" to …x+ loaded hourly"$/,
    );
  });

  it('keeps an audit stamp as one difference that lists may hide', () => {
    const stamped = (time: number): JsonObject => ({ lastModified: { time, actor: `urn:li:corpuser:${time}` } });
    expect(diff('ownership', stamped(1), stamped(2))).toMatchObject([{ path: 'lastModified', audit: true }]);
  });
});

it('finds a difference exactly if two values are unequal', () => {
  const { object } = fc.letrec<{ object: JsonObject; value: JsonObject[string] }>((tie) => ({
    object: fc.dictionary(fc.constantFrom('fields', 'fieldPath', 'name', 'type', '__proto__'), tie('value'), {
      maxKeys: 3,
    }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 1, '1', 2n ** 60n),
      tie('object'),
      fc.array(tie('value'), { maxLength: 3 }) as never,
    ),
  }));
  const property = fc.property(object, object, (before, after) => {
    expect(diff('schemaMetadata', before, after).length === 0).toBe(jsonEquals(before, after));
    expect(diff('schemaMetadata', before, { ...before })).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('does not escape the quotes of a value that is JSON text', () => {
  expect(sentences('druidTableSpec', { grain: '"PT1H"' }, { grain: '"P7D"' })).toEqual([
    'grain changed from `"PT1H"` to `"P7D"`',
  ]);
});
