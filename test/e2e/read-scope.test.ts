import { rmSync } from 'node:fs';
import { afterAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { permitted, readerOf, rightsOf } from '#core/access';
import { NO_RUN } from '#core/events';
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
import { anyGrant, OWNERS, storedValues, URNS } from '../support/scoped-entities.js';
import { scratchFolder } from '../support/server.js';

const folder = scratchFolder();
const postgres = await Database.open({ data: folder });
afterAll(async () => {
  await postgres.close();
  rmSync(folder, { recursive: true });
});

it('gives from each store exactly the URNs that the caller can read', async () => {
  const facts = { time: 1, actor: 'urn:li:corpuser:a', aspectName: 'status' };
  const changes = await LogTransaction.run(postgres, async (log) => {
    const write = { kind: 'aspect', changeType: 'UPSERT', pointId: '', version: 1 };
    const rest = { runId: NO_RUN, systemMetadata: '{}', previousSequence: null, endsRequest: true };
    log.append(storedValues().map((stored, at) => ({ ...facts, ...write, ...rest, ...stored, sequence: at + 1 })));
    await new RejectionStore(log.sql).add(URNS.map((urn) => ({ ...facts, urn, code: 'invalid', reason: 'a test' })));
    return log.appended;
  });
  const sqlite = createDatabase(':memory:');
  const bound = { sequence: 0, model: compileModel(loadModel([]).definition), plugins: new PluginSet([]) };
  const head = changes.length;
  new ReplicaWriter(sqlite, bound).apply({ after: 0, through: head, head, trimmedThrough: 0, changes });
  const [keys, index] = [keyReader(sqlite), indexReader(sqlite)];
  const urnsOf = (rows) => rows.map(({ urn }) => urn).sort();

  let byTraitsAlone = 0;
  const property = fc.asyncProperty(fc.array(anyGrant, { maxLength: 3 }), async (grants) => {
    const rights = rightsOf(grants, OWNERS[0]);
    const [scope, current] = [rights.readScope, new CurrentAspects(postgres)];
    const readable = await permitted({ actor: OWNERS[0], ...rights }, 'READ', URNS, current);
    const statuses = (rows) => urnsOf(rows.filter(({ aspectName }) => aspectName === 'status'));
    byTraitsAlone += readable.filter((urn) => !rights.can('READ', urn)).length;
    expect(await permitted(readerOf(scope), 'READ', URNS, keys)).toEqual(readable);
    expect(urnsOf(await current.aspectsUnder('urn:', 'status', scope))).toEqual(readable);
    expect(statuses((await current.all(scope, head + 1).next()).value)).toEqual(readable);
    expect(
      urnsOf((await new LogReader(postgres).changes({ scope, aspectName: 'status', limit: head })).changes),
    ).toEqual(readable);
    expect(urnsOf(await new RejectionSearch(postgres).latest(scope, { limit: head }))).toEqual(readable);
    expect(urnsOf(keys.aspectsUnder('urn:', 'status', scope))).toEqual(readable);
    expect(urnsOf(index.summaries(URNS, scope))).toEqual(readable);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
  expect(byTraitsAlone).toBeGreaterThan(100);
});
