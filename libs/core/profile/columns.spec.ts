import { describe, expect, it } from '@jest/globals';
import { columnEditPlace, schemaOf } from './columns.js';

const TABLE = 'urn:li:dataset:(urn:li:dataPlatform:snowflake,orders,PROD)';
const MODEL = 'urn:li:dataset:(urn:li:dataPlatform:dbt,orders,PROD)';
const typed = (name: string) => `[version=2.0].[type=string].${name}`;
const tagged = (...tags: string[]) => ({ globalTags: { tags: tags.map((tag) => ({ tag })) } });

function name(urn: string, fields: (string | object)[], edits: object[] = [], rest = {}) {
  const schemaMetadata = { fields: fields.map((it) => (typeof it === 'string' ? { fieldPath: it } : it)), ...rest };
  return { urn, aspects: { schemaMetadata, editableSchemaMetadata: { editableSchemaFieldInfo: edits } } };
}
const entity = (parent: string, path: string, aspects) => ({ urn: `urn:li:schemaField:(${parent},${path})`, aspects });
const spellings = (...names) => schemaOf(names, []).columns.map(({ from }) => from.map((place) => place.fieldPath));

describe('the columns of several names', () => {
  it('join across path versions and case, and keep what only one name has', () => {
    expect(spellings(name(TABLE, ['ID', typed('email')]), name(MODEL, ['email', 'id', 'planned']))).toEqual([
      ['ID', 'id'],
      [typed('email'), 'email'],
      ['planned'],
    ]);
  });

  it('stay apart where one schema has both cases', () => {
    expect(spellings(name(TABLE, ['id']), name(MODEL, ['ID', 'id']))).toEqual([['id', 'id'], ['ID']]);
    expect(spellings(name(TABLE, ['ID', 'id']), name(MODEL, ['Id']))).toEqual([['ID'], ['id'], ['Id']]);
  });

  it('keep the members of a union apart', () => {
    const members = ['[version=2.0].[type=union].u', '[version=2.0].[type=union].[type=long].u'];
    expect(spellings(name(TABLE, members), name(MODEL, members))).toEqual(members.map((path) => [path, path]));
  });

  it('give keys by the joined path', () => {
    const [sourceFields, foreignFields] = [[entity(MODEL, 'id', {}).urn], [entity(TABLE, 'f%28x%29', {}).urn]];
    const foreignKeys = [{ name: 'fk', sourceFields, foreignDataset: TABLE, foreignFields }];
    const schema = schemaOf(
      [name(TABLE, ['ID', 'n']), name(MODEL, ['id'], [], { primaryKeys: ['id'], foreignKeys })],
      [],
    );
    expect(schema.columns.map(({ isKey }) => isKey)).toEqual([true, false]);
    expect(schema.foreignKeys).toMatchObject([{ columns: ['ID'], foreignColumns: ['f(x)'] }]);
  });
});

describe('one column', () => {
  it('gathers the edits and entities of every spelling, with the place of each', () => {
    const edits = [
      { fieldPath: 'email', ...tagged('a') },
      { fieldPath: typed('EMAIL'), ...tagged('a', 'b') },
    ];
    const own = entity(TABLE, 'Email', tagged('c'));
    const [column] = schemaOf([name(TABLE, [typed('email')], edits)], [own]).columns;
    expect(column.tags.map(({ urn, from }) => [urn, ...from.map((place) => place.fieldPath ?? place.urn)])).toEqual([
      ['a', 'email', typed('EMAIL')],
      ['b', typed('EMAIL')],
      ['c', own.urn],
    ]);
  });

  it('takes nothing from a removed entity, or from a spelling that fits two columns', () => {
    const entities = [
      entity(TABLE, 'id', { ...tagged('a'), status: { removed: true } }),
      entity(TABLE, 'Id', tagged('b')),
    ];
    expect(schemaOf([name(TABLE, ['id', 'ID'])], entities).columns.flatMap(({ tags }) => tags)).toEqual([]);
  });

  it("is described by a person, else by a source, else by its entity's documentation", () => {
    const documented = [entity(TABLE, 'id', { documentation: { documentations: [{ documentation: 'Entity' }] } })];
    const textOf = (...names) => schemaOf(names, documented).columns[0].description?.text;
    const described = { fieldPath: 'id', description: 'Source' };
    expect(textOf(name(TABLE, ['id']))).toBe('Entity');
    expect(textOf(name(TABLE, ['id'], [{ fieldPath: 'id', description: '' }]), name(MODEL, [described]))).toBe(
      'Source',
    );
    expect(textOf(name(TABLE, [described]), name(MODEL, [], [{ fieldPath: 'ID', description: 'Edit' }]))).toBe('Edit');
  });

  it('is edited where its text is, else on a name that has the column', () => {
    const names = [
      name(TABLE, ['A', 'B', 'C']),
      name(MODEL, ['a', 'b'], [{ fieldPath: typed('a'), description: 'x' }]),
    ];
    const [a, b, c] = schemaOf(names, []).columns;
    expect([columnEditPlace(a, TABLE), columnEditPlace(b, MODEL), columnEditPlace(c, MODEL)]).toMatchObject([
      { urn: MODEL, fieldPath: typed('a') },
      { urn: MODEL, fieldPath: 'b' },
      { urn: TABLE, fieldPath: 'C' },
    ]);
  });
});

it("lists a chart's input that has no field of its own", () => {
  const inputFields = { fields: [{ schemaFieldUrn: entity(TABLE, 'total', {}).urn }] };
  const { columns } = schemaOf([{ urn: 'urn:li:chart:(looker,1)', aspects: { inputFields } }], []);
  expect(columns).toMatchObject([{ fieldPath: 'total' }]);
});
