import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { stringify as toYaml } from 'yaml';
import { stringifyJson, type Json } from '#base/json';
import { BrokenFile } from '#base/text-file';
import { proposalsIn, readRecords, type FileRecord } from './index.js';

async function* inChunks(content: string | Buffer, size: number): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(content);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function read(content: string | Buffer, { name = '<stdin>', size = 7 } = {}) {
  const records: FileRecord[] = [];
  let fault: string | undefined;
  try {
    for await (const record of readRecords(inChunks(content, size), name)) records.push(record);
  } catch (error) {
    if (!(error instanceof BrokenFile)) throw error;
    fault = `${error.line}: ${error.message}`;
  }
  return { values: records.map(({ value }) => value), lines: records.map(({ line }) => line), fault };
}

const records = [
  { name: '订单 🚀 "}{" \\', rows: 9007199254740993n },
  { name: 'two\nlines', nested: [{}, []] },
];
const array = stringifyJson(records, 2);
const jsonLines = records.map((record) => `${stringifyJson(record)}\n`).join('');
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

describe('readRecords', () => {
  it.each<[string, string | Buffer]>([
    ['a JSON array', array],
    ['JSON Lines', jsonLines],
    ['JSON Lines with blank lines', `\n${jsonLines.replace('\n', '\n\n')}`],
    ['files joined by cat', records.map((record) => `\ufeff${stringifyJson([record])}`).join('')],
    ['a YAML list', `# exported\n${toYaml(records)}`],
    ['an indented YAML list', toYaml(records).replace(/^/gm, '  ')],
    ['YAML documents', records.map((record) => `---\n${toYaml(record)}`).join('')],
    ['gzip', gzipSync(array)],
    ['a byte order mark', `\ufeff${array}`],
    ['UTF-16LE', utf16(`\ufeff${array}`)],
    ['UTF-16BE', utf16(`\ufeff${array}`).swap16()],
    ['UTF-16 without a mark', utf16(jsonLines)],
    ['CRLF', array.replaceAll('\n', '\r\n')],
    ['gzipped UTF-16 YAML with CRLF', gzipSync(utf16(`\ufeff${toYaml(records).replaceAll('\n', '\r\n')}`))],
  ])('reads %s', async (_form, content) => {
    for (const size of [1, 7, 65536])
      expect(await read(content, { size })).toMatchObject({ values: records, fault: undefined });
  });

  it('reads one bare object, and an empty array as no record', async () => {
    expect((await read('{\n"a": 1\n}')).values).toEqual([{ a: 1 }]);
    expect(await read('[]')).toEqual({ values: [], lines: [], fault: undefined });
  });

  it('gives the line on which each record starts', async () => {
    expect((await read('[\r\n{"a":\r\n1},\r\n\r\n{}]')).lines).toEqual([2, 5]);
    expect((await read('# note\n- a: 1\n  b: 2\n\n- a: 3\n')).lines).toEqual([2, 5]);
  });

  it('resolves a YAML alias of an earlier item, and leaves dates as text', async () => {
    const { values } = await read('- &base {on: 2026-01-31, in: &in [1]}\n- {<<: *base, b: *in}\n- *base\n');
    const base = { on: '2026-01-31', in: [1] };
    expect(values).toEqual([base, { ...base, b: [1] }, base]);
  });

  it.each<[string | Buffer, number, RegExp]>([
    ['', 0, /^1: the file is empty/],
    ['[{},\n{"a":\n nope}]', 1, /^3: not valid JSON/],
    ['[{}\n{}]', 1, /^2: .*expected "," or "]"/],
    ['[{},\n]', 1, /^2: .*expected another record/],
    ['[{},\n{}\n', 2, /^3: the file ends before its array is closed/],
    ['[{},\n{"a": "cut', 1, /^2: not valid JSON/],
    ['{}\n{"a":1\n{}\n{}\n', 1, /^2: .*not closed/],
    ['{}\n{"a":"x}\n{}\n', 1, /^2: not valid JSON/],
    ['[\n1]', 0, /^2: .*expected a record/],
    ['- a: 1\n- a: 1\n  a: 2\n', 1, /^3: not valid YAML/],
    ['- a: 1\n- *nowhere\n', 1, /^2: not valid YAML.*nowhere/],
    ['- a: 1\n\tb: 2\n', 0, /^2: .*indent with spaces/],
    ['[\n// note\n{}]', 0, /^2: .*comments/],
    ['- a: .inf\n', 0, /^1: .*no number Infinity/],
    ['- &loop [*loop]\n', 0, /^1: not valid YAML/],
    [Buffer.from('{"a":"b"}\n\n{"a":"café"}\n', 'latin1'), 1, /^3: not valid UTF-8/],
    [gzipSync('{}\n').subarray(0, 11), 0, /gzip data is damaged/],
    [Buffer.from('PK\x03\x04'), 0, /zip archive/],
  ])('names the line and cause of a fault, after the records before it (%#)', async (content, before, cause) => {
    const { values, fault } = await read(content);
    expect(fault).toMatch(cause);
    expect(values).toHaveLength(before);
  });

  it('gives a record before the input ends', async () => {
    async function* endless(): AsyncGenerator<Buffer> {
      for (;;) yield Buffer.from('- a: 1\n');
    }
    expect((await readRecords(endless(), '<stdin>').next()).value).toEqual({ line: 1, value: { a: 1 } });
  });

  it('reads any JSON records however they are cut into chunks', async () => {
    const objects = fc.array(fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ maxDepth: 2 })), {
      maxLength: 4,
    });
    const property = fc.asyncProperty(objects, fc.integer({ min: 1, max: 50 }), async (values, size) => {
      const text = JSON.stringify(values, undefined, size % 3);
      expect(stringifyJson((await read(text, { size })).values)).toBe(JSON.stringify(values));
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('proposalsIn', () => {
  const urn = 'urn:li:tag:pii';
  const mcp = (json: Json): Json => ({ entityUrn: urn, changeType: 'UPSERT', aspectName: 'status', aspect: { json } });

  it('splits a snapshot into its aspects, in order', () => {
    const aspects = [{ 'com.linkedin.pegasus2avro.common.Status': {} }, { 'com.linkedin.common.Ownership': {} }];
    expect(proposalsIn({ proposedSnapshot: { TagSnapshot: { urn, aspects } } })).toMatchObject([
      { urn, aspectName: 'com.linkedin.common.Status' },
      { urn, aspectName: 'com.linkedin.common.Ownership' },
    ]);
  });

  it('takes the body of a Rest.li request', () => {
    expect(proposalsIn({ proposal: mcp({}) })).toMatchObject([{ urn }]);
    expect(proposalsIn({ proposals: [mcp({}), 7] })).toMatchObject([{ urn }, { unreadable: expect.any(String) }]);
  });

  it('refuses what nests too deep, and usage buckets', () => {
    const deep = JSON.parse('['.repeat(5000) + ']'.repeat(5000)) as Json;
    expect(proposalsIn(mcp(deep))).toMatchObject([{ urn, unreadable: expect.stringContaining('limit of 128') }]);
    expect(proposalsIn({ bucket: 1 })).toMatchObject([{ unreadable: expect.stringContaining('usage buckets') }]);
  });
});
