import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import lz4 from 'lz4js';
import snappy from 'snappyjs';
import { ByteWriter } from '#base/bytes';
import { CODECS } from './codecs.js';
import './kafkajs.js';
import { readBatches } from './record-batches.js';

const MIB = 2 ** 20;
const [TRANSACTIONAL, CONTROL] = [0x10, 0x20];

/** A frame of blocks that each repeat one byte. */
function zstdRuns(blocks: number, blockBytes: number, windowLog = 21): Buffer {
  const block = (last) =>
    Buffer.from([...Buffer.from(Uint32Array.of((blockBytes << 3) | 2 | last).buffer).subarray(0, 3), 0]);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3]);
  return Buffer.concat([header, ...Array(blocks - 1).fill(block(0)), block(1)]);
}

function xerial(blocks: Buffer[]): Buffer {
  const out = new ByteWriter(64).raw(Buffer.from('\x82SNAPPY\0\0\0\0\x01\0\0\0\x01', 'latin1'));
  for (const block of blocks) out.fixed(4, block.length).raw(block);
  return out.written;
}

function batch(
  offset,
  values,
  { attributes = 0, producer = -1, key = 'k', pack = (body) => body, count = values.length } = {},
) {
  const body = new ByteWriter(64);
  for (const [delta, value] of values.entries())
    body.counted(new ByteWriter(64).long(0).long(0).long(delta).counted(key).counted(value).long(0).written);
  const bytes = Buffer.concat([Buffer.alloc(61), pack(body.written)]);
  bytes.writeBigInt64BE(BigInt(offset));
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes[16] = 2;
  bytes.writeInt16BE(attributes, 21);
  bytes.writeInt32BE(count - 1, 23);
  bytes.writeBigInt64BE(BigInt(producer), 43);
  bytes.writeInt32BE(count, 57);
  return bytes;
}

const read = (batches, aborted = [], budget = { bytes: MIB, records: 1000 }) =>
  readBatches(Buffer.concat(batches), aborted, budget);
const valuesOf = (messages) =>
  messages.filter(({ isControlRecord }) => !isControlRecord).map(({ value }) => String(value));

describe.each([
  ['gzip', 1, (zeros) => gzipSync(zeros)],
  ['bare snappy', 2, (zeros) => snappy.compress(zeros)],
  ["Java's snappy", 2, (zeros) => xerial(Array(8).fill(snappy.compress(zeros.subarray(0, zeros.length / 8))))],
  ['lz4', 3, (zeros) => Buffer.from(lz4.compress(zeros))],
  ['zstd', 4, (zeros) => zstdRuns(16, zeros.length / 16)],
])('%s', (_name, codec, compress) => {
  it('is read up to the limit, and no further', async () => {
    const zeros = Buffer.alloc(MIB);
    expect(zeros.equals(await CODECS[codec](compress(zeros), MIB))).toBe(true);
    await expect(async () => CODECS[codec](compress(Buffer.alloc(MIB + 16)), MIB)).rejects.toThrow(
      'over the limit of 1 MiB',
    );
  });
});

it.each([
  [
    'inflates to 2 GB',
    { attributes: 4, pack: () => zstdRuns(16_000, 131_072, 17) },
    'over the limit of 64 MiB once decompressed',
  ],
  ['asks for a window of 1 GiB', { attributes: 4, pack: () => zstdRuns(9, 1, 30) }, 'over the limit for zstd'],
  ['has too many records', { count: 100_001 }, 'offsets 1 to 100001 is over the limit of 100000 records'],
  ['is corrupt', { attributes: 1 }, 'cannot be read'],
  ['has an unknown codec', { attributes: 6 }, 'its codec, 6, is unknown'],
])('gives one unreadable record for a batch that %s', async (_what, options, reason) => {
  expect(await read([batch(0, ['good']), batch(1, ['a', 'b'], options)])).toMatchObject([
    { offset: '0', value: Buffer.from('good') },
    { offset: String(options.count ?? 2), unreadable: expect.stringContaining(reason) },
  ]);
});

it('leaves to the next fetch what is past its budget, or cut short', async () => {
  const batches = [0, 1, 2].map((offset) => batch(offset, ['x'.repeat(600)], { attributes: 1, pack: gzipSync }));
  expect(await read(batches, [], { bytes: 1000, records: 1000 })).toHaveLength(2);
  expect(await read(batches, [], { bytes: MIB, records: 1 })).toHaveLength(1);
  expect(await read([batches[0], batches[1].subarray(0, -1)])).toHaveLength(1);
});

it('reads the record format of Kafka 0.10', async () => {
  const entry = (attributes, value) => {
    const message = new ByteWriter(64).fixed(4, 0).fixed(1, 1).fixed(1, attributes).raw(Buffer.alloc(8)).fixed(4, -1);
    const { written } = message.fixed(4, value.length).raw(value);
    return new ByteWriter(64).raw(Buffer.alloc(8)).fixed(4, written.length).raw(written).written;
  };
  expect(valuesOf(await read([entry(1, gzipSync(entry(0, Buffer.from('old'))))]))).toEqual(['old']);
});

it('gives just the committed records, however transactions overlap and wherever the fetch starts', async () => {
  const steps = fc.array(fc.tuple(fc.nat(2), fc.constantFrom('send', 'send', 'abort', 'commit')), {
    maxLength: 30,
    size: 'max',
  });
  const property = fc.asyncProperty(steps, fc.nat(10), async (planned, from) => {
    const [open, aborted, committed] = [[[], [], []], [], []];
    const batches = [...planned, [0, 'abort'], [1, 'abort'], [2, 'commit']].map(([producer, step], offset) => {
      if (step === 'send') {
        open[producer].push(offset);
        // This key is that of an abort marker.
        return batch(offset, [String(offset)], { producer, attributes: TRANSACTIONAL, key: '\0\0\0\0' });
      }
      const sent = open[producer].splice(0);
      if (step === 'commit') committed.push(...sent);
      else if (sent.length > 0 && offset >= from) aborted.push({ producerId: String(producer), firstOffset: sent[0] });
      return batch(offset, [''], {
        producer,
        attributes: TRANSACTIONAL | CONTROL,
        key: step === 'abort' ? '\0\0\0\0' : '\0\0\0\x01',
      });
    });
    const messages = await read(batches.slice(from), aborted);
    expect(valuesOf(messages).map(Number)).toEqual(committed.filter((offset) => offset >= from).sort((a, b) => a - b));
    expect(messages).toHaveLength(batches.slice(from).length);
  });
  await fc.assert(property, { seed: 20, numRuns: 200 });
});
