import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { Change, ChangeWithPrevious } from '#core/events';
import type { OutgoingRecord, ReceivedRecord } from '#server/kafka-client';
import { decode, MCL_SCHEMA } from './avro/index.js';
import { changeRecord, readChangeRecord } from './change-record.js';

const topics = { proposals: 'p', snapshots: 's', failed: 'f', versioned: 'versioned', timeseries: 'timeseries' };
const change: Change = {
  sequence: 7,
  id: 'b',
  previousId: 'a',
  kind: 'aspect',
  endsRequest: true,
  time: 1000,
  actor: 'urn:li:corpuser:etl',
  runId: 'run',
  urn: 'urn:li:tag:pii',
  aspectName: 'status',
  pointId: '',
  changeType: 'UPSERT',
  version: 2,
  previousSequence: 3,
  value: '{"removed":true}',
  systemMetadata: '{"lastObserved":900,"runId":"run","newer":1}',
};

function published(differences: Partial<ChangeWithPrevious>): OutgoingRecord {
  const previous = { previousValue: '{"removed":false}', previousSystemMetadata: '{"runId":"earlier"}' };
  return changeRecord({ ...change, ...previous, ...differences }, topics, 1) as OutgoingRecord;
}

function received({ topic, value, headers }: OutgoingRecord): ReceivedRecord {
  const asUtf8 = Object.entries(headers).map(([name, text]) => [name, Buffer.from(text).toString()] as const);
  return { topic, partition: 0, offset: 0, timestamp: 0, key: null, value, headers: new Map(asUtf8) };
}

it("is DataHub's MCL, with previous values", () => {
  const record = published({});
  expect(record).toMatchObject({ topic: 'versioned', key: change.urn, headers: { 'cadastre-sequence': '7' } });
  expect(decode(MCL_SCHEMA, record.value.subarray(5))).toMatchObject({
    value: {
      entityType: 'tag',
      entityUrn: change.urn,
      aspect: { value: '{"removed":true}', contentType: 'application/json' },
      systemMetadata: { lastObserved: 900, runId: 'run', version: '2' },
      previousAspectValue: { value: '{"removed":false}' },
      previousSystemMetadata: { runId: 'earlier' },
      created: { time: 1000, actor: change.actor },
    },
  });
});

it('gives a broker the very change that was logged, whatever its text', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '表', '😀', '\0', '"', '\ud800') });
  const property = fc.property(text, text, (description, runId) => {
    const texts = { runId, value: JSON.stringify({ description }), systemMetadata: JSON.stringify({ runId }) };
    expect(readChangeRecord(received(published(texts)))).toEqual({ ...change, ...texts });
  });
  fc.assert(property, { seed: 3 });
});

it('carries deletes of points on the timeseries topic', () => {
  const deleted = { kind: 'deletePoints', pointId: 'p', changeType: 'DELETE', value: null } as const;
  expect(published(deleted).topic).toBe('timeseries');
  expect(readChangeRecord(received(published(deleted)))).toEqual({ ...change, ...deleted });
});

it('gives only the sequence of a change whose values are omitted', () => {
  const huge = published({ systemMetadata: JSON.stringify({ properties: { note: 'x'.repeat(100_000) } }) });
  const abridged = huge.abridged?.() as OutgoingRecord;
  expect(abridged.value.length).toBeLessThan(300);
  expect(abridged.headers).toEqual({ 'cadastre-sequence': '7', 'cadastre-values-omitted': 'too-large' });
  expect(readChangeRecord(received(abridged))).toBe(7);
  expect(published({ value: null }).headers['cadastre-values-omitted']).toBe('purged');
  expect(published({ systemMetadata: '{"pipelineName":7}' }).headers['cadastre-values-omitted']).toBe('unencodable');
});

it("publishes no control change, and reads nobody else's record", () => {
  expect(published({ kind: 'model' })).toBeUndefined();
  expect(readChangeRecord(received({ ...published({}), headers: {} }))).toBeUndefined();
});
