import { describe, expect, it } from '@jest/globals';
import avro from 'avsc';
import fc from 'fast-check';
import { decode, encode, frame, incompatibility, MCL_SCHEMA, MCP_SCHEMA, parseSchema, unframe } from './index.js';
import { schemaOf } from './schema.js';

const record = (name: string, fields: Record<string, unknown>) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});

/** Writes with plain avsc, so that the decoder is checked against another implementation. */
function roundTrip(definition: object, value: unknown) {
  const bytes = avro.Type.forSchema(definition as avro.Schema, { wrapUnions: true }).toBuffer(value);
  return decode(schemaOf(definition as never), bytes);
}

describe('encode', () => {
  const theirs = avro.Type.forSchema(JSON.parse(MCL_SCHEMA.text), { wrapUnions: false });
  const mcl = (rest) => ({ entityType: 'tag', changeType: 'DELETE', ...rest });

  it('writes what avsc reads back', () => {
    const text = fc.oneof(fc.string({ unit: 'binary', size: 'medium' }), fc.constant('表'.repeat(30_000)));
    const time = fc.integer({ min: -(2 ** 51), max: 2 ** 51 });
    const property = fc.property(text, time, fc.uint8Array(), (actor, time, bytes) => {
      const value = Buffer.from(bytes);
      const rest = { created: { time, actor }, headers: { a: actor } };
      const encoded = encode(
        MCL_SCHEMA,
        mcl({ ...rest, aspect: { value: value.toString('latin1'), contentType: '' } }),
      );
      encode(MCL_SCHEMA, mcl({ entityUrn: 'another, which must not touch the first' }));
      const read = theirs.fromBuffer(encoded);
      expect([read.changeType, { ...read.created }, read.headers]).toEqual([
        'DELETE',
        { time, actor, impersonator: null, message: null },
        { a: actor },
      ]);
      expect(value.equals(read.aspect.value)).toBe(true);
    });
    fc.assert(property, { seed: 3 });
  });

  it('replaces a lone surrogate, which no reader would take for UTF-8', () => {
    expect(theirs.fromBuffer(encode(MCL_SCHEMA, mcl({ entityUrn: 'a\ud800' }))).entityUrn).toBe('a\ufffd');
  });

  it.each([
    { entityType: undefined },
    { changeType: 'OTHER' },
    { headers: { a: 1 } },
    { created: { time: 1.5, actor: '' } },
    { created: { time: 2n ** 63n, actor: '' } },
  ])('refuses misfit %#', (rest) => expect(() => encode(MCL_SCHEMA, mcl(rest))).toThrow('does not fit'));
});

describe('decode', () => {
  it('gives the JSON that Rest.li would carry', () => {
    const member = record('com.linkedin.pegasus2avro.schema.StringType', {});
    const cost = record('Cost', { costId: ['null', 'double'], fieldDiscriminator: 'string' });
    const fields = {
      absent: ['null', 'int'],
      present: ['null', 'int'],
      type: [member, 'string'],
      cost,
      score: 'float',
    };
    const written = {
      absent: null,
      present: { int: -7 },
      type: { [member.name]: {} },
      cost: { costId: { double: 2.5 }, fieldDiscriminator: 'costId' },
      score: 0.1,
    };
    expect(roundTrip(record('R', fields), written)).toEqual({
      ok: true,
      value: { present: -7, type: { 'com.linkedin.schema.StringType': {} }, cost: { costId: 2.5 }, score: 0.1 },
    });
  });

  it('reads back every envelope that encode writes, with any long and any key', () => {
    const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((n) => (Number.isSafeInteger(Number(n)) ? Number(n) : n));
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('__proto__'));
    const property = fc.property(long, text, text, (lastObserved, key, runId) => {
      const systemMetadata = { lastObserved, runId, properties: { [key]: runId } };
      const mcp = { entityType: 'tag', changeType: 'PATCH', systemMetadata };
      expect(decode(MCP_SCHEMA, encode(MCP_SCHEMA, mcp))).toEqual({ ok: true, value: mcp });
    });
    fc.assert(property, { seed: 3 });
  });

  it('refuses an envelope that is cut short or followed by more', () => {
    const bytes = encode(MCP_SCHEMA, { entityType: 'tag', changeType: 'UPSERT', headers: { a: 'b' } });
    for (let length = 0; length < bytes.length; length++)
      expect(decode(MCP_SCHEMA, bytes.subarray(0, length))).toEqual({ ok: false, error: 'the bytes end too soon' });
    expect(decode(MCP_SCHEMA, Buffer.concat([bytes, bytes]))).toMatchObject({
      error: expect.stringMatching(/left over/),
    });
  });

  it('refuses a few bytes that claim billions of values, or endless nesting', () => {
    const billions = Buffer.from([0xfe, 0xff, 0xff, 0xff, 0x7f]);
    expect(decode(schemaOf({ type: 'array', items: 'null' }), billions)).toMatchObject({
      error: 'it claims more values than its bytes can hold',
    });
    const chain = schemaOf(record('Link', { next: ['null', 'Link'] }) as never);
    expect(decode(chain, Buffer.alloc(10_000, 2))).toMatchObject({ error: 'it nests too deeply' });
  });
});

it('frames with any schema id, and takes no JSON for a frame', () => {
  const body = Buffer.from('abc');
  expect(unframe(frame(0, body))).toEqual({ schemaId: 0, body });
  expect(unframe(frame(2 ** 32 - 1, body))).toEqual({ schemaId: 2 ** 32 - 1, body });
  expect(unframe(Buffer.from('{"a":1}'))).toBeUndefined();
});

describe('incompatibility', () => {
  const changeType = { type: 'enum', name: 'other.ChangeType', symbols: ['UPSERT', 'NEWER'] };
  const verdict = (fields: Record<string, unknown>) =>
    incompatibility(MCP_SCHEMA, schemaOf(record('other.MetadataChangeProposal', fields) as never));

  it('accepts the schema of an older or newer client', () => {
    expect(verdict({ entityType: 'string', changeType, newer: 'long' })).toBeUndefined();
  });

  it('names what could not be read', () => {
    expect(verdict({ changeType })).toBe('MetadataChangeProposal.entityType is missing');
    expect(verdict({ entityType: 'string', changeType, aspect: ['null', 'string'] })).toBe(
      'MetadataChangeProposal.aspect must be of type record, not string',
    );
    expect(incompatibility(MCP_SCHEMA, MCL_SCHEMA)).toBe('expected a record named MetadataChangeProposal');
  });
});

it.each(['', '{', '7', '{"type":"record"}', '"constructor"', '['.repeat(500) + ']'.repeat(500)])(
  'parseSchema refuses text %#',
  (text) => expect(parseSchema(text).ok).toBe(false),
);
