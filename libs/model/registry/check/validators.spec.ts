import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseJson, stringifyJson, type Json } from '#base/json';
import { aspectOf, builtInModel, probe } from '../model.fixture.js';

const everything = probe(
  `i: optional int, l: optional long, d: optional double, b: optional boolean, s: optional string, y: optional bytes
   f: optional fixed Pair 2, e: optional enum Colour { RED, GREEN }, a: optional array[string], m: optional map[string, string]
   r: optional record Inner { needed: string, defaulted: int = 1 }, rs: optional map[string, Inner]
   u: optional union[Inner, Urn, double], n: optional array[union[null, int]], c: optional union[id: double, code: string]
   next: optional Probe, urn: optional Urn`,
);
const said = (value: Json, aspect = everything) =>
  aspect.check(value).problems.map(({ path, message }) => `${path}: ${message}`);
const builtIn = (name: string) => aspectOf(builtInModel, name);
const dataset = (name: string) => `urn:li:dataset:(urn:li:dataPlatform:hive,${name},PROD)`;

describe('a valid value', () => {
  it('comes back as the same object, without its defaults written in', () => {
    const value = {
      i: -(2 ** 31),
      l: 2n ** 63n - 1n,
      d: 'NaN',
      y: '\0ÿ',
      f: 'ab',
      r: { needed: '' },
      n: [null, { int: 1 }],
      m: { map: 'x' },
      s: '\0表\ud800',
    };
    const checked = everything.check(value);
    expect(checked.value).toBe(value);
    expect(checked).toMatchObject({ problems: [], warnings: [] });
    expect(value.r).toEqual({ needed: '' });
  });

  it('keeps an unknown field as sent, with a warning', () => {
    const text = '{"r":{"needed":"x","newer":{"a":null},"__proto__":1}}';
    const { value, problems, warnings } = everything.check(parseJson(text.replace('{"r"', '{"s":null,"r"')));
    expect([stringifyJson(value), problems]).toEqual([text, []]);
    expect(warnings.map(({ path }) => path)).toEqual(['r.newer', 'r.__proto__']);
  });

  it.each<[string, Json, Json]>([
    [
      'nulls',
      { s: null, other: null, m: { a: null }, r: { needed: 'x', defaulted: null } },
      { m: {}, r: { needed: 'x' } },
    ],
    [
      'wrapped optionals',
      {
        s: { string: 'x' },
        a: { array: ['x'] },
        m: { map: { k: 'v' } },
        e: { 't.Colour': 'RED' },
        r: { 't.Inner': { needed: 'x' } },
      },
      { s: 'x', a: ['x'], m: { k: 'v' }, e: 'RED', r: { needed: 'x' } },
    ],
    ['a discriminator', { c: { fieldDiscriminator: 'code', code: 'x', id: null } }, { c: { code: 'x' } }],
    ['a bare member of a union', { u: 1.5, n: [1, null] }, { u: { double: 1.5 }, n: [{ int: 1 }, null] }],
    ['a bare URN in a union', { u: 'urn:li:tag:a' }, { u: { string: 'urn:li:tag:a' } }],
    ['a long written as a double', { l: 1e18 }, { l: 10n ** 18n }],
  ])('is converted as the client would convert %s, and the input stays as it was', (_name, sent, stored) => {
    const before = stringifyJson(sent);
    expect(everything.check(sent)).toEqual({ value: stored, problems: [], warnings: [] });
    expect(stringifyJson(sent)).toBe(before);
  });

  it.each(['BATCH', 'SQL'])('gives the bare job type %s the key that the client would', (type) => {
    expect(builtIn('dataJobInfo').check({ name: 'load', type })).toMatchObject({
      value: { type: { string: type } },
      problems: [],
    });
  });

  it("loses Avro's namespace from a union's key", () => {
    const schema = { schemaName: 's', platform: 'urn:li:dataPlatform:hive', version: 0, hash: '', fields: [] };
    const { value } = builtIn('schemaMetadata').check({
      ...schema,
      platformSchema: { 'com.linkedin.pegasus2avro.schema.OtherSchema': { rawSchema: '' } },
    });
    expect(value.platformSchema).toEqual({ 'com.linkedin.schema.OtherSchema': { rawSchema: '' } });
  });
});

describe('a bad value', () => {
  it.each<[Json, string]>([
    [[], ': expected an object (Probe), found an array'],
    [{ i: 1.5 }, 'i: expected an int'],
    [{ i: 2 ** 31 }, 'i: expected an int'],
    [{ l: 0.5 }, 'l: expected a long'],
    [{ l: 2n ** 63n }, 'l: expected a long'],
    [{ l: '1' }, 'found the string "1"'],
    [{ d: Infinity }, 'd: expected a number'],
    [{ b: 'true' }, 'b: expected true or false'],
    [{ y: '表' }, 'y: expected bytes'],
    [{ f: 'abc' }, 'f: expected exactly 2 bytes'],
    [{ e: 'red' }, 'e: "red" is not a Colour. Did you mean "RED"?'],
    [{ m: '{"password":"x"}' }, 'm: expected an object (a map), found a string'],
    [{ a: ['x', null] }, 'a[1]: expected a string, found null'],
    [{ rs: { 'a.b': { needed: null } } }, 'rs["a.b"].needed: this required field is missing'],
    [{ u: true }, 'u: expected an object with exactly one of the keys "t.Inner", "string", "double"'],
    [{ u: { double: 1, string: 'x' } }, 'exactly one'],
    [{ u: { int: 1 } }, 'u: "int" is not a member'],
    [{ u: { string: 'x' } }, 'u.string: "x" is not a URN'],
    [{ next: { next: { s: 1 } } }, 'next.next.s: expected a string, found 1'],
  ])('names the field and the cause (%#)', (value, message) => {
    expect(said(value)).toEqual([expect.stringContaining(message)]);
  });

  it('is pointed to a symbol that contains what it wrote', () => {
    expect(said({ owners: [{ owner: 'urn:li:corpuser:ada', type: 'OWNER' }] }, builtIn('ownership'))).toEqual([
      'owners[0].type: "OWNER" is not an OwnershipType. Did you mean "DATAOWNER"?',
    ]);
  });

  it('is cut off when it nests without end or has very many mistakes', () => {
    const deep = Array.from({ length: 50_000 }).reduce<Json>((next) => ({ next }), {});
    expect(said(deep)).toEqual([expect.stringContaining('at most 128 levels')]);
    expect(said({ a: Array(1000).fill(0) })).toHaveLength(20);
  });

  it('never makes the check throw, and what the check accepts it then leaves alone', () => {
    const values = fc.dictionary(fc.constantFrom(...everything.record.fields.map(({ name }) => name)), fc.jsonValue(), {
      maxKeys: 2,
    });
    fc.assert(
      fc.property(values, (sent) => {
        const { value, problems } = everything.check(sent as Json);
        if (problems.length === 0) expect(everything.check(value).value).toBe(value);
      }),
      { seed: 20_240_613, numRuns: 1000 },
    );
  });
});

describe('a URN inside an aspect', () => {
  const chart = (input: string) => ({ title: 't', description: '', lastModified: {}, inputs: [{ string: input }] });

  it('may not have a raw comma in a dataset name, but may have %2C', () => {
    expect(said(chart(dataset('a,b')), builtIn('chartInfo'))).toEqual([
      expect.stringMatching(/^inputs\[0\]\.string: .* has 4\. Write %2C/),
    ]);
    expect(said({ urn: `urn:li:schemaField:(${dataset('a,b')},id)` })).toEqual([expect.stringContaining('%2C')]);
    expect(said(chart(dataset('a%2Cb')), builtIn('chartInfo'))).toEqual([]);
  });

  it('may be of a type that is not registered', () => {
    expect(said({ urn: 'urn:li:spaceship:(a,b,c)' })).toEqual([]);
  });

  it.each([
    ['urn:li:tag:x', 'takes only urn:li:dataset'],
    ['urn:li:dataset:(hive,a,PROD)', 'must be urn:li:dataPlatform'],
    ['urn:li:dataset:(urn:li:dataPlatform:hive,a,prod)', 'origin must be a symbol of FabricType'],
  ])('must fit its typed field, unlike %s', (input, message) => {
    expect(said(chart(input), builtIn('chartInfo'))).toEqual([expect.stringContaining(message)]);
  });

  it('must be a target of its relationship, only where the relationship applies', () => {
    const aspect = probe(
      '@Relationship = {"/*/to": {"name": "Uses", "entityTypes": ["tag"]}} used: array[record Link { to: Urn }], other: Link',
    );
    const link = { to: 'urn:li:corpuser:ada' };
    expect(said({ used: [{ to: 'urn:li:tag:a' }, link], other: link }, aspect)).toEqual([
      'used[1].to: "urn:li:corpuser:ada": the relationship Uses cannot point to the type corpuser: it takes tag',
    ]);
  });
});
