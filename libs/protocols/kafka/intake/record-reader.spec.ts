import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { stringifyJson } from '#base/json';
import { decode, encode, FAILED_MCP_SCHEMA, frame, MCP_SCHEMA } from '../avro/index.js';
import { bytesOf } from '../generic-aspect.js';
import { failedRecord } from '../publish/failed-record.js';
import { RecordReader } from './record-reader.js';

const reader = new RecordReader({ byId: (id) => Promise.resolve(id === 0 ? MCP_SCHEMA.text : undefined) });
const mcp = {
  entityType: 'tag',
  entityUrn: 'urn:li:tag:表',
  changeType: 'UPSERT',
  aspectName: 'tagProperties',
  headers: { a: 'b' },
};
const asAvro = (value: string) =>
  frame(
    0,
    encode(MCP_SCHEMA, {
      ...mcp,
      aspect: { value, contentType: 'application/json' },
      systemMetadata: { lastObserved: 1 },
    }),
  );

it('reads the same proposal from Avro and from JSON', async () => {
  const json = JSON.stringify({ ...mcp, aspect: { json: { name: '表' } }, systemMetadata: { lastObserved: 1 } });
  const fromAvro = await reader.proposals(asAvro(bytesOf('{"name":"表"}')));
  expect(fromAvro).toMatchObject([{ urn: mcp.entityUrn, value: { name: '表' }, headers: { a: 'b' } }]);
  expect(await reader.proposals(Buffer.from(`\ufeff${json}`))).toEqual(fromAvro);
});

it('refuses an aspect that is not UTF-8, and JSON without quoting it', async () => {
  expect(await reader.proposals(asAvro('"\xff"'))).toEqual([{ unreadable: 'aspect.value: is not UTF-8' }]);
  expect(JSON.stringify(await reader.proposals(Buffer.from('{"password": hunter2}')))).not.toContain('hunter2');
});

it('gives one outcome for any corruption of a record, which can then be published as failed', async () => {
  const good = asAvro('{"name":"a"}');
  const damage = fc.array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(damage, async (edits) => {
    const raw = Buffer.from(good);
    for (const [at, byte] of edits) raw[at] = byte;
    const [proposal, ...others] = await reader.proposals(raw);
    expect(others).toEqual([]);

    const facts = {
      id: 1,
      time: 0,
      actor: '',
      urn: proposal.urn ?? '',
      aspectName: '',
      code: 'invalid',
      origin: null,
    } as const;
    const stored = {
      ...facts,
      reason: 'why',
      raw,
      proposal: 'unreadable' in proposal ? null : stringifyJson(proposal),
    };
    expect(decode(FAILED_MCP_SCHEMA, failedRecord(stored, 'failed', 0).value.subarray(5))).toMatchObject({
      value: { error: 'why' },
    });
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});
