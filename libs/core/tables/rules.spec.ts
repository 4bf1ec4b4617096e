import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Failure } from '#base/errors';
import { parseJson, stringifyJson, type Json, type JsonObject } from '#base/json';
import { aspectOf, specOf } from './aspect.js';
import { attempt } from './input.js';
import { readSpec } from './rules.js';
import { requireLegalId, tableIdOf, tableUrn } from './table-id.js';

const datasource = (spec: JsonObject) => () => readSpec('druid', { type: 'datasource', ...spec });
const external =
  (properties: JsonObject, columns: Json = []) =>
  () =>
    readSpec('ext', { type: 'extern', properties, columns });

describe('table names', () => {
  it.each(['a.b', 'a b', '100%', '%28', 'a(b),c', '订单', 'edit', '\\?#"', '␟', 'é'.repeat(255)])(
    'allows %s',
    (name) => {
      expect(() => requireLegalId({ schema: 'druid', name })).not.toThrow();
    },
  );

  it.each(['', '.a', 'a/b', ' a', 'a ', 'a\tb', '\u001f', '\u009f', '\uf8ff', '\ufff0', '🚀', 'a'.repeat(256)])(
    'refuses %j',
    (name) => expect(() => requireLegalId({ schema: 'druid', name })).toThrow('the table name'),
  );

  it('have one URN each, which gives the name back', () => {
    const name = fc.string({ unit: fc.constantFrom(...'%(),␟258C9a é'), minLength: 1 });
    const property = fc.property(name, (name) => {
      expect(tableIdOf(tableUrn({ schema: 'druid', name }))).toEqual({ schema: 'druid', name });
    });
    fc.assert(property, { seed: 1 });
    expect(tableIdOf('urn:li:druidTable:(druid,%41)')).toBeUndefined();
  });
});

describe('a datasource', () => {
  it.each(['PT1H', 'P1DT12H', 'P0Y1W', 'day', 'Fifteen_Minute', 'ALL'])('may have the granularity %s', (text) => {
    expect(datasource({ properties: { segmentGranularity: text } })().properties).toEqual({ segmentGranularity: text });
  });

  it.each<JsonObject>([
    ...['P', 'PT', 'P1DT', 'P0D', 'pt1h', 'PT1.5S', 'P-1D', 'NONE', 'PT1H\n'].map((text) => ({
      segmentGranularity: text,
    })),
    ...[0, 2 ** 31, 1.5, '5'].map((rows) => ({ targetSegmentRows: rows })),
    { clusterKeys: [{ column: 'a' }, { column: 'a', desc: true }] },
    { clusterKeys: [{ column: 'a', desc: 'true' }] },
    { hiddenColumns: ['__time'] },
    { hiddenColumns: [''] },
    { sealed: 'true' },
    { description: 1 },
  ])('may not have %j', (properties) => {
    expect(datasource({ properties })).toThrow(`properties.${Object.keys(properties)[0]}`);
  });

  it.each(['long', 'Varchar Array', 'COMPLEX<json>', 'ARRAY<ARRAY<string>>', 'ARRAY<COMPLEX<x>>'])(
    'knows the type %s',
    (dataType) => {
      expect(datasource({ columns: [{ name: 'a', sqlType: dataType }] })().columns).toEqual([{ name: 'a', dataType }]);
    },
  );

  it.each(['', 'INT', 'FLOAT_ARRAY', 'COMPLEX<>', 'complex<x>', 'array<LONG>', 'ARRAY<VARCHAR>', 'ARRAY<>'])(
    'does not know the type %j',
    (dataType) => expect(datasource({ columns: [{ name: 'a', dataType }] })).toThrow('is not a Druid type'),
  );

  it('drops unknown keys and null properties, and keeps deeper nulls', () => {
    const sent = {
      extra: 1,
      properties: { a: null, b: [null] },
      columns: [{ name: 'c', x: 1, properties: { d: null } }],
    };
    expect(datasource(sent)()).toEqual({ type: 'datasource', properties: { b: [null] }, columns: [{ name: 'c' }] });
  });

  it('refuses a number that it could only store as null', () => {
    const properties = parseJson('{"limits": [{"most": 1e400}]}');
    expect(datasource({ properties })).toThrow('properties.limits: holds a number too large');
    expect(datasource({ columns: [{ name: 'a', properties }] })).toThrow('holds a number too large');
  });

  it('comes back from its aspect unchanged, whatever its free properties', () => {
    const free = fc.dictionary(fc.constantFrom('a', '__proto__', 'constructor', '', '\0'), fc.jsonValue());
    const property = fc.property(free, (generated) => {
      const properties = JSON.parse(JSON.stringify(generated)) as JsonObject;
      const spec = datasource({ properties, columns: [{ name: 'a', properties }] })();
      expect(stringifyJson(specOf(aspectOf(spec)))).toBe(stringifyJson(spec));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('an external table', () => {
  const csv = { type: 'csv' };
  const columns = [{ name: 'a', type: 'extern' }];

  it('stores a source that came as text as an object', () => {
    const spec = external({ source: '{"type":"inline","data":"1"}', format: '{"type":"csv"}' }, columns)();
    expect(spec.properties).toEqual({ source: { type: 'inline', data: '1' }, format: csv });
  });

  it.each<JsonObject>([
    { source: { type: 'local', baseDir: '/d', files: [] } },
    { source: { type: 'http' }, uriTemplate: 'https://h/{}' },
    { source: { type: 's3' }, bucket: 'b', sealed: 'unchecked here' },
    { source: { type: 's3', objects: [{ bucket: 'b', path: 'p' }] } },
    { source: { type: 'hdfs' } },
  ])('may be the connection %j', (properties) => {
    expect(external(properties)().properties).toEqual(properties);
  });

  it.each<JsonObject>([
    { source: '{"password": hunter2' },
    { source: { type: 'hunter2' } },
    { source: { type: 'inline', data: 'hunter2' } },
    { source: { type: 'local', files: ['hunter2'], filter: '*' } },
    { source: { type: 'http', uris: ['ftp://u:hunter2@h/'] } },
    { source: { type: 'http' }, uriTemplate: 'https://u:hunter2@h/' },
    { source: { type: 's3', uris: ['s3://b/hunter2'], prefixes: ['s3://b/'] } },
    { source: { type: 's3', objectGlob: 'hunter2' }, bucket: 'b' },
    { source: { type: 'hdfs', password: 'hunter2' }, format: csv },
  ])('refuses %j without repeating a value', (properties) => {
    const failure = attempt(external(properties));
    expect(failure).toBeInstanceOf(Failure);
    expect((failure as Failure).message).not.toContain('hunter2');
  });
});
