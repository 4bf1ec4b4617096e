import { rmSync } from 'node:fs';
import { afterAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { permitted, readerOf, rightsOf } from '#core/access';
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
const DOMAINS = ['a', 'b', 'c', "d'?$1", 'e'].map((id) => `urn:li:domain:${id}`);
const TAGS = ['a', '\\u0000', '?'].map((id) => `urn:li:tag:${id}`);
const OWNERS = ["corpuser:o'a", 'corpuser:b', 'corpGroup:a', 'corpGroup:b', 'corpGroup:c'].map(
  (key) => `urn:li:${key}`,
);
const byName = {
  actions: fc.constant(['READ']),
  type: fc.constantFrom('*', 'DATASOURCE', 'EXTERNAL', 'tag', 'ta', 'schemaField'),
  name: text('****a5%(.\\␟'),
};
const byTraits = { domain: fc.constantFrom(...DOMAINS), tag: fc.constantFrom(...TAGS), owned: fc.constant(true) };
const anyGrant = fc.oneof(
  fc.record(byName),
  fc.record({ ...byName, name: fc.constantFrom('*', '*', '*a*'), ...byTraits }, { requiredKeys: Object.keys(byName) }),
);
const ASSETS = [...new Set(fc.sample(anyUrn, { seed: 1, numRuns: 100 }))];
const COLUMNS = ASSETS.slice(0, 30).map((urn, at) => `urn:li:schemaField:(${urn},${['a', 'f(b,c)'][at % 2]})`);
const URNS = [...ASSETS, ...COLUMNS, `urn:li:schemaField:(${COLUMNS[0]},a)`].sort();

const folder = scratchFolder();
const postgres = await Database.open({ data: folder });
afterAll(async () => {
  await postgres.close();
  rmSync(folder, { recursive: true });
});

/** One value for each URN, and traits for most. A value may hold what `jsonb` refuses, and a trait's URN in other places. */
function storedValues() {
  const noise = { sourceDetail: { tag: TAGS[0], owner: OWNERS[0], odd: '\0 \ud800 \\u0000' } };
  const anyTraits = fc.record(
    {
      domains: fc.subarray(DOMAINS).map((domains) => ({ domains })),
      globalTags: fc.subarray(TAGS).map((tags) => ({ tags: tags.map((tag) => ({ tag, attribution: noise })) })),
      ownership: fc
        .subarray(OWNERS)
        .map((owners) => ({ owners: owners.map((owner) => ({ owner, attribution: noise })) })),
    },
    { requiredKeys: [] },
  );
  const traits = fc.sample(anyTraits, { seed: 1, numRuns: URNS.length });
  return [
    ...URNS.map((urn) => [urn, 'status', { removed: false }]),
    ...URNS.flatMap((urn, at) => Object.entries(traits[at]).map((entry) => [urn, ...entry])),
    // The first two make a loop, which the others hang under.
    ...[1, 0, 1, 2].map((parent, at) => [
      DOMAINS[at],
      'domainProperties',
      { name: 'd', parentDomain: DOMAINS[parent] },
    ]),
    [OWNERS[0], 'groupMembership', { groups: [OWNERS[2], OWNERS[1]] }],
    [OWNERS[0], 'nativeGroupMembership', { nativeGroups: [OWNERS[3]] }],
  ].map(([urn, aspectName, value]) => ({ urn, aspectName, value: JSON.stringify(value) }));
}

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
