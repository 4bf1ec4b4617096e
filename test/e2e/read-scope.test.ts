import { rmSync } from 'node:fs';
import { afterAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { rightsOf } from '#core/access';
import { NO_RUN } from '#core/events';
import { tableUrn } from '#core/tables';
import {
  CurrentAspects,
  Database,
  LogReader,
  LogTransaction,
  RejectionSearch,
  RejectionStore,
} from '#storage/postgres';
import { indexReader } from '../../dist/libs/storage/sqlite/read/index-reader.js';
import { keyReader } from '../../dist/libs/storage/sqlite/read/key-reader.js';
import { createDatabase } from '../../dist/libs/storage/sqlite/schema.js';
import { ReplicaWriter } from '../../dist/libs/storage/sqlite/write/replica-writer.js';
import { PluginSet } from '#core/plugin-sdk';
import { compileModel, loadModel } from '#model/registry';
import { scratchFolder } from '../support/server.js';

const text = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 3 });
const anyUrn = fc.oneof(
  fc.tuple(text('a25%(.\\␟'), fc.constantFrom('druid', 'ext')).map(([name, schema]) => tableUrn({ schema, name })),
  fc.tuple(fc.constantFrom('tag', 'corpuser'), text('a5%.\\\n')).map(([type, name]) => `urn:li:${type}:${name}`),
);
const anyGrant = fc.record({
  actions: fc.constant(['READ']),
  type: fc.constantFrom('*', 'DATASOURCE', 'EXTERNAL', 'tag', 'ta'),
  name: text('****a5%(.\\␟'),
});
const URNS = [...new Set(fc.sample(anyUrn, { seed: 1, numRuns: 150 }))].sort();

const folder = scratchFolder();
const postgres = await Database.open({ data: folder });
afterAll(async () => {
  await postgres.close();
  rmSync(folder, { recursive: true });
});

it('gives from each store exactly the URNs that the caller can read', async () => {
  const facts = { time: 1, actor: 'urn:li:corpuser:a', aspectName: 'status' };
  const changes = await LogTransaction.run(postgres, async (log) => {
    const write = { kind: 'aspect', changeType: 'UPSERT', pointId: '', version: 1, value: '{"removed":false}' };
    const rest = { runId: NO_RUN, systemMetadata: '{}', previousSequence: null, endsRequest: true };
    log.append(URNS.map((urn, at) => ({ ...facts, ...write, ...rest, urn, sequence: at + 1 })));
    await new RejectionStore(log.sql).add(URNS.map((urn) => ({ ...facts, urn, code: 'invalid', reason: 'a test' })));
    return log.appended;
  });
  const sqlite = createDatabase(':memory:');
  const bound = { sequence: 0, model: compileModel(loadModel([]).definition), plugins: new PluginSet([]) };
  const head = changes.length;
  new ReplicaWriter(sqlite, bound).apply({ after: 0, through: head, head, trimmedThrough: 0, changes });
  const [keys, index] = [keyReader(sqlite), indexReader(sqlite)];
  const urnsOf = (rows) => rows.map(({ urn }) => urn).sort();

  const property = fc.asyncProperty(fc.array(anyGrant, { maxLength: 3 }), async (grants) => {
    const { can, readScope: scope } = rightsOf(grants);
    const readable = URNS.filter((urn) => can('READ', urn));
    const current = new CurrentAspects(postgres);
    expect(urnsOf(await current.aspectsUnder('urn:', 'status', scope))).toEqual(readable);
    expect(urnsOf((await current.all(scope, head).next()).value)).toEqual(readable);
    expect(urnsOf((await new LogReader(postgres).changes({ scope, limit: head })).changes)).toEqual(readable);
    expect(urnsOf(await new RejectionSearch(postgres).latest(scope, { limit: head }))).toEqual(readable);
    expect(urnsOf(keys.aspectsUnder('urn:', 'status', scope))).toEqual(readable);
    expect(urnsOf(index.summaries(URNS, scope))).toEqual(readable);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
