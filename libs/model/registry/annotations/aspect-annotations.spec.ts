import { describe, expect, it } from '@jest/globals';
import { aspectOf, builtInModel, probe } from '../model.fixture.js';

const names = (fields: string, declarations = '') =>
  probe(fields, declarations).searchFields.map(({ fieldName }) => fieldName);
const INNER =
  'record Inner { @Searchable = {"fieldName": "inner", "boostScore": 2.0} x: string, @Searchable = {} y: string }';

describe('paths', () => {
  it('lets the outermost annotation win whole, and null switch a leaf off', () => {
    const { searchFields } = probe(
      '@Searchable = {"/*/x": {"fieldName": "outer"}, "/*/y": null} a: array[Inner]',
      INNER,
    );
    expect(searchFields).toMatchObject([{ fieldName: 'outer', path: ['a', '*', 'x'], boostScore: 1 }]);
  });

  it('puts a field before its typeref, and a record before the fields that it includes', () => {
    const declarations = `@Searchable = {"fieldName": "byType"} typeref T = string ${INNER}
      @Searchable = {"/x": {"fieldName": "byRecord"}} record Middle includes Inner {} record Outer includes Middle {}`;
    expect(names('a: T, @Searchable = {} b: T, c: Outer', declarations)).toEqual(['byType', 'b', 'byRecord', 'y']);
  });

  it('reads a path on a leaf as an empty annotation, and a value of the wrong type as absent', () => {
    const { searchFields } = probe(
      '@Searchable = {"/*": {"fieldName": "no"}} a: string, @Searchable = {"queryByDefault": "false"} b: string',
    );
    expect(searchFields).toMatchObject([{ fieldName: 'a' }, { fieldName: 'b', queryByDefault: true }]);
  });

  it("is not overridden by settings that are only for DataHub's v3 index", () => {
    expect(names('@Searchable = {"/x": {"v3": {"queryByDefault": true}}} a: Inner', INNER)).toEqual(['inner', 'y']);
  });

  it('names a later clash by its path, and drops one inside a list', () => {
    expect(names('a: Inner, b: Inner, c: array[Inner]', INNER)).toEqual(['inner', 'y', 'b_x', 'b_y']);
  });

  it('enters a recursive type once, and again only along a path', () => {
    expect(
      names('@Searchable = {} name: string, @Searchable = {"/name": {"fieldName": "parent"}} next: optional Probe'),
    ).toEqual(['name', 'parent']);
  });

  it('gives a tag in a schema the names that the schema chooses', () => {
    const relationships = aspectOf(builtInModel, 'schemaMetadata').relationships.map(({ name }) => name);
    expect(relationships).toContain('SchemaFieldTaggedWith');
    expect(relationships).not.toContain('TaggedWith');
  });

  it('refuses records that share so much that their paths cannot be listed', () => {
    const levels = Array.from({ length: 40 }, (_, at) => `record L${at} { a: L${at + 1}, b: L${at + 1} }`).join('\n');
    expect(() => probe('top: L0', `${levels} record L40 { @Searchable = {} x: int }`)).toThrow('more than 50000 paths');
  });
});

describe('leaves', () => {
  it('has a search type for each kind of value', () => {
    const { searchFields } = probe(
      '@Searchable = {} i: int, @Searchable = {} d: float, @Searchable = {} l: long, @Searchable = {"/*": {}} m: map[string, string]',
    );
    expect(searchFields.map(({ fieldType, queryByDefault }) => [fieldType, queryByDefault])).toEqual([
      ['COUNT', false],
      ['DOUBLE', false],
      ['TEXT', true],
      ['KEYWORD', false],
    ]);
  });

  it('yields defaults, union members and the entries of maps', () => {
    const { searchFields } =
      probe(`@Searchable = {} d: int = 7, @Searchable = {"/*/string": {}} u: array[union[string, int]]
      @Searchable = {"/*": {}} m: map[string, int], @Searchable = {"/$key": {"fieldType": "MAP_ARRAY"}} l: map[string, array[string]]`);
    const value = { u: [{ int: 1 }, { string: 's' }], m: { k: 1 }, l: { k: ['a', 'b'] } };
    expect(searchFields.map((field) => field.valuesIn(value))).toEqual([[7], ['s'], ['k=1'], ['k=a', 'k=b']]);
  });

  it("reads a relationship's defaults, and its via from the root of the aspect", () => {
    const [edge] = probe(
      'ups: array[record Up { @Relationship = {"name": "From", "entityTypes": ["dataset"], "via": "ups/*/query"} to: Urn, query: optional Urn }]',
    ).relationships;
    expect(edge).toMatchObject({ name: 'From', isLineage: false, isUpstream: true });
    expect(edge?.via?.valuesIn({ ups: [{ to: 'a', query: 'q' }] })).toEqual(['q']);
  });

  it('applies @UrnValidation on an array to its items', () => {
    expect(probe('@UrnValidation = {"exist": false} a: array[Urn]').urnRules).toMatchObject([
      { path: ['a', '*'], strict: true, exist: false, entityTypes: [] },
    ]);
  });
});

it.each([
  [
    '@Searchable = {"fieldType": "TEXT"} a: array[string]',
    'on this array, each key of @Searchable must be a path such as "/*"',
  ],
  ['@Searchable = {"/z": {}} a: record R { x: int }', 'the @Searchable path "/z" does not lead'],
  ['@Searchable = {"fieldType": "KEYWROD"} a: string', '"KEYWROD" is not a search fieldType. Did you mean "KEYWORD"?'],
  ['@Searchable a: string', '@Searchable must be an object'],
  ['@Relationship = {} a: Urn', '@Relationship needs a "name"'],
  ['@Relationship = {"name": "R"} a: int', '@Relationship can only go on a URN'],
])('refuses %s at its line', (fields, message) => {
  expect(() => probe(fields)).toThrow(`Probe.pdl:4:${fields.indexOf(' a:') + 2}: ${message}`);
});
