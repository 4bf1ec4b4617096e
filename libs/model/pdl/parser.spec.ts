import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseJson, stringifyJson } from '#base/json';
import { link, ModelError, parsePdl, Source, type NamedType, type RecordType, type Type } from './index.js';

function schemasOf(...texts: string[]) {
  const declarations = texts.flatMap((text, at) => parsePdl(new Source(`${at}.pdl`, text)));
  return link(new Map(declarations.map((declaration) => [declaration.type.name, declaration])));
}
const record = (name: string, ...texts: string[]) => schemasOf(...texts).types.get(name) as RecordType;
const fieldNames = ({ fields }: RecordType) => fields.map(({ name }) => name);
const reference = (name: string) => ({ kind: 'reference', name });

describe('the grammar', () => {
  it('resolves a name as a primitive, a full name, an import or in its namespace', () => {
    const { fields } = record(
      'a.R',
      'namespace a package p.q import b.T record R { p: long, q: b.T, r: T, s: R }',
      'namespace b fixed T 4',
    );
    expect(fields.map(({ type }) => type)).toEqual([
      { kind: 'long' },
      reference('b.T'),
      reference('b.T'),
      reference('a.R'),
    ]);
  });

  it('does not look for an import that nothing uses', () => {
    expect(record('a.R', 'namespace a import no.such.Type record R {}').fields).toEqual([]);
  });

  it('declares inline types in the namespace of the file, or of their scope', () => {
    const { types } = schemasOf(
      'namespace a record R { e: optional enum E { NULL, B } = "B", s: array[{ namespace b record S { t: typeref T = int } }] }',
    );
    expect([...types.keys()].sort()).toEqual(['a.E', 'a.R', 'b.S', 'b.T']);
    expect((types.get('a.R') as RecordType).fields[0]).toEqual({
      name: 'e',
      type: reference('a.E'),
      optional: true,
      default: 'B',
    });
  });

  it('puts included fields first, with their annotations, wherever "includes" stands', () => {
    const bases = 'record A { @k = 1 a: int } record B includes A { b: int } typeref C = record D { d: int }';
    expect(record('R', bases, 'record R includes B, C { r: int }').fields[0]?.properties).toEqual({ k: 1 });
    expect(fieldNames(record('R', bases, 'record R { r: int } includes B, C enum E {}'))).toEqual(['a', 'b', 'd', 'r']);
    expect(fieldNames(record('R', 'record R includes { namespace n record I { i: int } } {}'))).toEqual(['i']);
  });

  it('takes keywords as field names, escaped or not', () => {
    expect(
      fieldNames(record('R', 'record R { `record`: record I {} includes: int, type: int, namespace: int }')),
    ).toEqual(['record', 'includes', 'type', 'namespace']);
  });

  it("keys a union's members by alias, full name or the kind that a typeref leads to", () => {
    const { fields } = record(
      'a.R',
      'namespace a typeref U = string record R { p: union[null, U, R, array[int], map[string, int]], q: union[/** One */ @x one: int, two: int] }',
    );
    expect(fields.map(({ type }) => type.kind === 'union' && type.members.map(({ key }) => key))).toEqual([
      ['null', 'string', 'a.R', 'array', 'map'],
      ['one', 'two'],
    ]);
  });

  it('builds nested objects from dotted properties and merges them', () => {
    const { properties } = record(
      'R',
      '@Aspect = {"name": "r"} @Aspect.Urns = ["u"] @deprecated @Deprecated = "x" @validate.`a.b.C`.max-len = 2 record R {}',
    );
    expect(properties).toEqual({
      Aspect: { name: 'r', Urns: ['u'] },
      deprecated: true,
      Deprecated: 'x',
      validate: { 'a.b.C': { 'max-len': 2 } },
    });
  });

  it('reads JSON with missing and trailing commas, comments, escapes and exact longs', () => {
    const { properties } = record(
      'R',
      '@p = {"/*": [1 2,,] // note\n /* "gone": 1 */ "s": "a\\"\\u00e9*/" "n": 9007199254740993, "__proto__": 1.5e1,} record R {}',
    );
    expect(stringifyJson(properties)).toBe('{"p":{"/*":[1,2],"s":"a\\"é*/","n":9007199254740993,"__proto__":15}}');
  });

  it('strips the margin from docs and decodes their entities', () => {
    expect(record('R', '/**\n\t * One &lt;é&#62;\n *   two\n **/\n/**/ // skipped\nrecord R {}').doc).toBe(
      'One <é>\n  two',
    );
  });
});

describe('errors', () => {
  it.each([
    ['record R {\n  a string\n}', '0.pdl:2:5: expected ":" after the field name a, found "string"'],
    ['record R {\n  a: Duraton\n} record Duration {}', '0.pdl:2:6: unknown type "Duraton". Did you mean "Duration"?'],
    ['namespace a record T {} namespace b record R { t: T }', 'there is no b.T. Did you mean to import a.T?'],
    ['record R { a: int', '0.pdl:1:18: expected a field or "}", found the end of the file'],
    ['record R { a: map[int, int] }', '1:19: expected "string" as the type of the map\'s keys'],
    ['record R { a: int, a: int }', '1:20: the field "a" is declared twice'],
    ['record R { a: int; }', '1:18: unexpected character ";"'],
    ['\n/** open', '2:1: this comment is never closed'],
    ['@p = "open record R {}', '1:6: this string is never closed'],
    ['@p = 1 @p = 2 record R {}', '1:8: @p is already set'],
    ['record A {} record R includes A {} includes A', 'before or after the fields, not both'],
    ['record A includes B {} record B includes A {}', '1:42: A includes itself'],
    ['enum E {} record R includes E {}', 'E cannot be included'],
    ['record A { a: int } record R includes A { a: int }', '1:43: R already has the field "a"'],
    ['typeref A = B typeref B = A', '1:9: the typeref A never reaches a type'],
    ['typeref S = string record R { u: union[S, string] }', 'two members with the key "string"'],
    ['record R { u: union[a: int, long] }', 'an alias, or none'],
    ['record R { u: union[union[int]] }', 'a union cannot be a member of a union'],
    ['import a.T import b.T record R {}', 'the same simple name as a.T'],
    [`typeref T = ${'array['.repeat(5000)}`, 'types nest more than 64 levels'],
    [`@p = ${'['.repeat(5000)}`, 'nests more than 128 levels'],
  ])('locates mistake %#', (text, message) => {
    expect(() => schemasOf(text)).toThrow(message);
  });
});

describe('properties', () => {
  const seeded = { seed: 20_240_611, numRuns: 300 };
  const { anyType } = fc.letrec<{ anyType: Type; member: Type }>((tie) => ({
    member: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom<Type>({ kind: 'int' }, { kind: 'string' }, { kind: 'bytes' }, { kind: 'reference', name: 'n.R' }),
      tie('anyType').map((items): Type => ({ kind: 'array', items })),
      tie('anyType').map((values): Type => ({ kind: 'map', values })),
    ),
    anyType: fc.oneof(
      { maxDepth: 4 },
      tie('member'),
      fc.array(tie('member'), { maxLength: 3 }).map((types): Type => ({
        kind: 'union',
        members: types.map((type, at) => ({ key: `m${at}`, aliased: true, type })),
      })),
    ),
  }));
  const json = fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }).map((value) => parseJson(JSON.stringify(value)));
  const field = fc.record(
    {
      name: fc.stringMatching(/^[a-z]\w{0,8}$/),
      type: anyType,
      optional: fc.constant(true as const),
      default: json,
      doc: fc.stringMatching(/^\w[\w "/]*\w$/),
      properties: json.map((p) => ({ p })),
    },
    { requiredKeys: ['name', 'type'], noNullPrototype: true },
  );
  const anyRecord = fc
    .uniqueArray(field, { selector: ({ name }) => name, maxLength: 5 })
    .map((fields): RecordType => ({ kind: 'record', name: 'n.R', fields }));

  function typeTokens(type: Type | NamedType): string[] {
    if (type.kind === 'array') return ['array', '[', ...typeTokens(type.items), ']'];
    if (type.kind === 'map') return ['map', '[', 'string', ...typeTokens(type.values), ']'];
    if (type.kind === 'union')
      return ['union', '[', ...type.members.flatMap((member) => [member.key, ':', ...typeTokens(member.type)]), ']'];
    return ['name' in type ? type.name : type.kind];
  }
  const tokensOf = ({ fields }: RecordType): string[] => [
    ...['namespace', 'n', 'record', 'R', '{'],
    ...fields.flatMap((f) => [
      ...(f.doc ? [`/** ${f.doc} */`] : []),
      ...(f.properties ? ['@p', '=', stringifyJson(f.properties.p)] : []),
      ...[`\`${f.name}\``, ':', ...(f.optional ? ['optional'] : []), ...typeTokens(f.type)],
      ...(f.default === undefined ? [] : ['=', stringifyJson(f.default)]),
    ]),
    '}',
  ];

  it('reads back any record, whatever stands between its tokens', () => {
    const gaps = fc.array(fc.constantFrom(' ', '\n', '\t', ',', ' /* " */ ', '// }\n'), { minLength: 1 });
    fc.assert(
      fc.property(anyRecord, gaps, (original, between) => {
        const text = tokensOf(original)
          .map((token, at) => token + between[at % between.length])
          .join('');
        expect(record('n.R', text)).toEqual(original);
      }),
      seeded,
    );
  });

  it('refuses any record that is cut short, with a place in the file', () => {
    fc.assert(
      fc.property(anyRecord, fc.nat(), (original, cut) => {
        const text = tokensOf(original).join('\n');
        const parse = () => schemasOf(text.slice(0, cut % text.length));
        expect(parse).toThrow(ModelError);
        expect(parse).toThrow(/^0\.pdl:\d+:\d+: /);
      }),
      seeded,
    );
  });
});
