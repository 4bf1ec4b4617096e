import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { LIMITS } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import { readProposal, snapshotProposals, systemMetadataOf, unescapeUrn } from './index.js';

const urn = 'urn:li:tag:pii';
const mcp = (fields: JsonObject): JsonObject => ({
  entityType: 'tag',
  entityUrn: urn,
  changeType: 'UPSERT',
  aspectName: 'tagProperties',
  aspect: { json: { name: 'pii' } },
  ...fields,
});

describe('readProposal', () => {
  it.each<[string, Json]>([
    ['the file form', { json: { name: '订单' } }],
    ['raw UTF-8', { value: '{"name":"订单"}', contentType: 'application/json' }],
    ['escapes', { value: '{"name":"\\u8ba2\\u5355"}', contentType: 'application/json; charset=utf-8' }],
    ['an Avro union', { 'com.linkedin.pegasus2avro.mxe.GenericAspect': { value: '{"name":"订单"}' } }],
  ])('reads an aspect in %s', (_form, aspect) => {
    expect(readProposal(mcp({ aspect }))).toMatchObject({ urn, changeType: 'UPSERT', value: { name: '订单' } });
  });

  it('keeps a long above 2^53 exact', () => {
    const proposal = readProposal(mcp({ aspect: { value: '{"rowCount":9007199254740993}' } }));
    expect(proposal).toMatchObject({ value: { rowCount: 9007199254740993n } });
  });

  it('takes the key aspect in place of a URN', () => {
    const proposal = readProposal(mcp({ entityUrn: null, entityKeyAspect: { value: '{"name":"pii"}' } }));
    expect(proposal).toMatchObject({ urn: undefined, entityType: 'tag', entityKey: { name: 'pii' } });
  });

  it('reads system metadata from a string, without nulls or what the server assigns', () => {
    const proposal = readProposal(mcp({ systemMetadata: '{"runId":"r1","pipelineName":null,"version":"7"}' }));
    expect(proposal).toHaveProperty('systemMetadata', { runId: 'r1' });
  });

  it.each<[JsonObject, string]>([
    [{ entityUrn: 7 }, 'entityUrn: expected a string, got a number'],
    [{ entityUrn: null }, 'entityUrn: is required'],
    [{ changeType: 'upsert' }, 'changeType: "upsert" is not a change type'],
    [{ aspect: { value: '{' } }, 'aspect.value: not valid JSON'],
    [{ aspect: { name: 'pii' } }, 'aspect: needs "value"'],
    [{ aspect: { value: '{}', contentType: 'text/xml' } }, 'aspect.contentType'],
    [{ aspect: { value: ' '.repeat(LIMITS.aspectBytes + 1) } }, 'limit of 16 MiB'],
    [{ systemMetadata: { lastObserved: 1.5 } }, 'systemMetadata.lastObserved'],
    [{ headers: { 'If-Version-Match': 3 } }, 'headers.If-Version-Match: expected a string'],
  ])('names the field at fault (%#)', (fields, cause) => {
    expect(readProposal(mcp(fields))).toMatchObject({ unreadable: expect.stringContaining(cause) });
  });

  it('does not repeat the text of a broken value', () => {
    const proposal = readProposal(mcp({ aspect: { value: '{"password": hunter2}' } }));
    expect(proposal).toHaveProperty('unreadable', "aspect.value: not valid JSON (Unexpected token 'h')");
  });

  it('gives a proposal or a reason for any JSON in any field', () => {
    const name = fc.constantFrom(...Object.keys(mcp({})), 'systemMetadata', 'headers', 'entityKeyAspect');
    const property = fc.property(name, fc.jsonValue(), (key, value) => {
      const read = readProposal(mcp({ [key]: value as Json }));
      expect('unreadable' in read || read.changeType === 'UPSERT').toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('snapshotProposals', () => {
  it('gives one upsert for each aspect, and keeps the place of a broken one', () => {
    const aspects = [{ 'com.linkedin.pegasus2avro.common.Status': { removed: false } }, 'junk'];
    const mce = { proposedSnapshot: { TagSnapshot: { urn, aspects } }, systemMetadata: { runId: 'r1' } };
    expect(snapshotProposals(mce)).toEqual([
      {
        urn,
        changeType: 'UPSERT',
        aspectName: 'com.linkedin.common.Status',
        value: { removed: false },
        systemMetadata: { runId: 'r1' },
      },
      { urn, unreadable: expect.stringContaining('snapshot.aspects[1]'), systemMetadata: { runId: 'r1' } },
    ]);
  });

  it('refuses a snapshot without a URN', () => {
    expect(snapshotProposals({ proposedSnapshot: { TagSnapshot: { aspects: [] } } })).toEqual([
      { unreadable: 'snapshot.urn: is required' },
    ]);
  });
});

it('gives clients the version as a string, and the writer', () => {
  const stored = { systemMetadata: '{"runId":"r1","lastObserved":5}', version: 3, time: 9, actor: 'urn:li:corpuser:a' };
  expect(systemMetadataOf(stored)).toMatchObject({
    runId: 'r1',
    lastObserved: 5,
    version: '3',
    aspectModified: { time: 9, actor: 'urn:li:corpuser:a' },
  });
});

it.each([
  ['caf\\u00e9', 'café'],
  ['\\u8ba2\\u53551', '订单1'],
  ['\\u1f680', '🚀'],
  ['\\u1fb60', 'ᾶ0'],
  ['C:\\users\\u0041', 'C:\\users\\u0041'],
  ['é\\u00e9', 'é\\u00e9'],
])('reads the URN text %s as %s', (sent, meant) => {
  expect(unescapeUrn(sent)).toBe(meant);
});
