import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Failure } from '#base/errors';
import { auditIndex, Connection, Indices, IndexWriter, refusedDocuments, WriterLease } from '#storage/opensearch';
import { IndexWatch } from '../../apps/broker/src/search/index-watch.js';
import { WriterTerm } from '../../apps/broker/src/search/writer-term.js';
import { seeded } from '../../bench/catalog.js';
import { siblings } from '../../libs/storage/sqlite/assets.fixture.js';
import { bound, described, restoring, table, TestLog } from '../../libs/storage/sqlite/replica.fixture.js';
import { createDatabase } from '../../libs/storage/sqlite/schema.js';
import { documentIds, outboxStatus, readOutbox } from '../../libs/storage/sqlite/write/outbox-reader.js';
import { ReplicaWriter } from '../../libs/storage/sqlite/write/replica-writer.js';
import { createSearchSpace } from '../support/opensearch.js';

// The writer on this thread, with replicas in memory, so that a test decides who writes when.
const { signal } = new AbortController();
let space: Awaited<ReturnType<typeof createSearchSpace>>;
let connection: Connection;
let count = 0;

beforeAll(async () => {
  space = await createSearchSpace();
  connection = await Connection.open({ urls: [space.url] });
}, 240_000);
afterAll(() => Promise.all([space.drop(), connection.close()]));

const newIndices = () => new Indices(connection, `${space.prefix}_${++count}`);

function replicaOf(log: TestLog) {
  const db = createDatabase(':memory:', true);
  const writer = new ReplicaWriter(db, bound());
  const documentOf = (urn: string) => writer.documentOf(urn);
  const replica = {
    follow: () => (writer.apply(log.page(writer.state().cursor.sequence)), replica),
    changedDocuments: async (after) => readOutbox(db, documentOf, after),
    documentIds: async (urns) => documentIds(db, documentOf, urns),
    outboxStatus: async () => outboxStatus(db),
  };
  return replica.follow();
}

function contextOf(indices: Indices, log: TestLog, outbox = replicaOf(log)) {
  const nothing = () => undefined;
  async function page({ after }) {
    if (!log.changes.some(({ id }) => id === after.id)) throw new Failure('conflict', 'not of this log');
  }
  return {
    ...{ indices, outbox, signal, log: { page }, logger: { info: nothing }, isStale: () => false },
    ...{ confirmLease: async () => undefined, onWritten: nothing, onAdvanced: nothing, onRebuilt: nothing },
  };
}

async function finish(term: WriterTerm, log: TestLog) {
  while (await term.advance(log.head));
}
const writeAll = (indices: Indices, log: TestLog) => finish(new WriterTerm(contextOf(indices, log)), log);

async function problems(indices: Indices, log: TestLog, rebuilt = replicaOf(log), sequence = log.head) {
  const { name: index } = await indices.live(['progress']);
  return auditIndex({ indices, index, rebuilt, sequence, signal, catchUp: async () => (rebuilt.follow(), log.head) });
}

describe('the index', () => {
  it('equals a rebuild, whichever broker writes and wherever its commits end', async () => {
    const [indices, log, random] = [newIndices(), new TestLog(), seeded(7)];
    const anyName = () => table(`t${random(4)}`);
    const edits = [
      (urn: string) => log.write(urn, 'datasetProperties', described(`word${random(100)}`)),
      (urn: string) => log.write(urn, 'siblings', siblings(anyName())),
      (urn: string) => log.write(urn, 'siblings', siblings(anyName(), anyName())),
      (urn: string) => log.write(urn, 'siblings', siblings()),
      (urn: string) => log.write(urn, 'status', { removed: random(2) === 0 }),
      (urn: string) => log.delete(urn),
      (urn: string) => log.delete(urn, undefined, restoring(0)),
    ];
    log.write(anyName(), 'status', {});
    const replicas = [replicaOf(log), replicaOf(log), replicaOf(log)];
    let [writing, term] = [-1, undefined];
    for (let round = 1; round <= 24; round++) {
      for (let edit = random(4); edit >= 0; edit--) edits[random(edits.length)](anyName());
      if (round % 12 === 0) log.purge(anyName());
      const next = random(replicas.length);
      replicas[next].follow();
      if (next !== writing) [writing, term] = [next, new WriterTerm(contextOf(indices, log, replicas[next]))];
      await finish(term, log);
      expect({ round, problems: await problems(indices, log) }).toEqual({ round, problems: [] });
    }
    expect((await indices.list(signal)).size).toBe(1);
  });

  it('takes a backlog of several pages, and moves its cursor only after the last', async () => {
    const [indices, log] = [newIndices(), new TestLog().write(table('first'), 'status', {})];
    await writeAll(indices, log);
    const before = log.head;
    for (let at = 0; at < 1100; at++) log.write(`urn:li:tag:t${at}`, 'tagProperties', { name: 'tag' });
    const term = new WriterTerm(contextOf(indices, log));
    const sequence = async () => (await indices.live(['progress'])).progress.cursor.sequence;
    expect([await term.advance(log.head), await sequence()]).toEqual([true, before]);
    expect([await term.advance(log.head), await sequence()]).toEqual([false, log.head]);
    expect(await problems(indices, log)).toEqual([]);
  });

  it('is replaced after the database is restored', async () => {
    const [indices, lost] = [newIndices(), new TestLog().write(table('kept'), 'status', {})];
    await writeAll(indices, lost.write(table('lost'), 'status', {}));
    const restored = new TestLog().write(table('kept'), 'status', {});
    expect(await problems(indices, restored)).toContainEqual(
      expect.stringContaining(`${table('lost')} is in the index`),
    );
    await writeAll(indices, restored);
    expect(await problems(indices, restored)).toEqual([]);
  });

  it('is replaced after a restore that keeps its cursor, but not the documents written since', async () => {
    const [lost, restored] = [0, 1].map(() => new TestLog().write(table('kept'), 'status', {}));
    const indices = newIndices();
    await writeAll(indices, lost);
    const replica = replicaOf(lost.write(table('lost'), 'status', {}));
    const changedDocuments = async (after) => ({ ...(await replica.changedDocuments(after)), isLast: false });
    await new WriterTerm(contextOf(indices, lost, { ...replica, changedDocuments })).advance(lost.head);

    const manager = { on: () => undefined, head: restored.head, state: { cursor: { sequence: restored.head } } };
    const freshness = { probe: async () => restored.head };
    const watch = new IndexWatch(indices, manager, freshness, { info: () => undefined }, () => undefined);
    expect(await watch.behind(0)).toBe('unknown');
    await writeAll(indices, restored);
    expect([await problems(indices, restored), await watch.behind(0)]).toEqual([[], 0]);
  });

  it('takes no write from an earlier writer, nor comes back by one once it is deleted', async () => {
    const [indices, log] = [newIndices(), new TestLog().write(table('orders'), 'status', {})];
    await writeAll(indices, log);
    const live = await indices.live(['progress', 'rules']);
    const [late, later] = [0, 1].map(() => contextOf(indices, log));
    const writer = new IndexWriter(late, live);
    await writer.step();
    log.write(table('brief'), 'status', {});
    late.outbox.follow();
    await writeAll(indices, log.delete(table('brief')));
    await expect(writer.step()).rejects.toThrow('require_alias');
    expect(await problems(indices, log)).toEqual([]);

    const last = new IndexWriter(later, await indices.live(['progress', 'rules']));
    later.outbox.follow();
    await last.step();
    await indices.drop(live.name, signal);
    log.write(table('orders'), 'status', { removed: true });
    later.outbox.follow();
    await expect(last.step()).rejects.toThrow('require_alias');
    expect(await space.call('GET', `/${indices.alias}*`)).toEqual({});
  });

  it('keeps a later version of a document when an earlier one is written again', async () => {
    const [indices, log] = [newIndices(), new TestLog().write(table('orders'), 'datasetProperties', described('old'))];
    const behind = contextOf(indices, log);
    await writeAll(indices, log.write(table('orders'), 'datasetProperties', described('new')));
    const { name, rules } = await indices.live(['rules']);
    await expect(new IndexWriter(behind, { name, rules }).step()).rejects.toThrow('version_conflict');
    expect((await indices.live(['progress'])).progress.cursor.sequence).toBe(log.head);
    expect(await problems(indices, log)).toEqual([]);
  });

  it('names a document that its mapping refuses, and takes the others', async () => {
    const [indices, log] = [newIndices(), new TestLog().write(table('bad'), 'status', {})];
    const replica = replicaOf(log.write(table('good'), 'status', {}));
    async function changedDocuments(after) {
      const page = await replica.changedDocuments(after);
      const spoil = (it) => (it.names[0] === table('bad') ? { ...it, json: '{"surprise":1}' } : it);
      return { ...page, documents: page.documents.map(spoil) };
    }
    await finish(new WriterTerm(contextOf(indices, log, { ...replica, changedDocuments })), log);
    expect(await refusedDocuments(indices, signal)).toEqual({
      count: 1,
      some: [{ urn: table('bad'), why: expect.stringContaining('strict_dynamic_mapping_exception') }],
    });
    expect(await problems(indices, log)).toEqual([`OpenSearch document ${table('bad')} was refused`]);
  });

  it('is verified while it is being written', async () => {
    const [indices, log] = [
      newIndices(),
      new TestLog().write(table('a'), 'status', {}).write(table('b'), 'status', {}),
    ];
    await writeAll(indices, log);
    const [rebuilt, sequence] = [replicaOf(log), log.head];
    log.delete(table('a')).write(table('b'), 'status', { removed: true }).write(table('c'), 'status', {});
    await writeAll(indices, log);
    expect(await problems(indices, log, rebuilt, sequence)).toEqual([]);
  });
});

describe('the lease', () => {
  const holders = (...leases: WriterLease[]) => leases.map(({ term }) => term !== undefined);

  it('goes to one of those who ask at once, and to another when it is released', async () => {
    const indices = newIndices();
    const leases = [0, 1, 2].map(() => new WriterLease(indices, 60_000));
    await Promise.all(leases.map((lease) => lease.claim(1, true, signal)));
    expect(holders(...leases).filter(Boolean)).toHaveLength(1);
    const [holder, other] = leases.toSorted((a, b) => (b.term ?? 0) - (a.term ?? 0));
    await other.claim(1, true, signal);
    expect(holders(holder, other)).toEqual([true, false]);
    await holder.release();
    await other.claim(1, true, signal);
    expect(holders(holder, other)).toEqual([false, true]);
  });

  it.each([
    ['stays with a holder that renews it and keeps up', [2, 3, 4], true],
    ['stays with one that renews it while the log rests', [4, 4, 4], true],
    ['leaves one that falls silent', [], false],
    ['leaves one that renews it but no longer follows the log', [1, 1, 1], false],
  ])('%s', async (_, renewals, stays) => {
    const indices = newIndices();
    // Any two looks at it are further apart than this.
    const [holder, contender] = [0, 1].map(() => new WriterLease(indices, 0.001));
    await holder.claim(1, true, signal);
    for (let look = 0; look < 3; look++) {
      if (renewals[look]) await holder.claim(renewals[look], false, signal);
      await contender.claim(4, true, signal);
    }
    await holder.claim(4, false, signal);
    expect(holders(holder, contender)).toEqual([stays, !stays]);
  });
});
