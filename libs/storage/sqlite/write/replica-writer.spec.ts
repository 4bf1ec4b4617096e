import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { compileModel, type ModelDefinition } from '#model/registry';
import { pointIdBounds } from '#core/events';
import { PluginSet, type MclSideEffect } from '#core/plugin-sdk';
import { compareReplicas } from '../compare.js';
import {
  bound,
  derivesFromDescription,
  described,
  model,
  plugin,
  table,
  TestLog,
  TestReplica,
  upstreams,
} from '../replica.fixture.js';
import { createDatabase, openForReading, openForWriting } from '../schema.js';

const orders = table('orders');
const pointsOf = (replica: TestReplica, aspectName: string, urn = orders): unknown[] =>
  replica.keys.points({ urn, aspectName, ...pointIdBounds({}), limit: 99 }).map(({ value }) => JSON.parse(value));

describe('a replica is a prefix of the log', () => {
  it('drops the changes that it has seen', () => {
    const log = new TestLog().write(orders, 'datasetProperties', described('first'));
    const replica = new TestReplica().follow(log);
    replica.writer.apply(log.write(orders, 'datasetProperties', described('second')).page(0));
    replica.writer.apply(log.page(0, 2));
    expect([replica.writer.state().cursor, replica.find('second')]).toEqual([{ sequence: 3, id: 'id3' }, ['orders']]);
  });

  it('refuses a gap, a foreign change, and a log that was trimmed past it', () => {
    const log = new TestLog().write(orders, 'status', { removed: false });
    const { writer } = new TestReplica().follow(log);
    log.write(orders, 'status', { removed: true }).write(orders, 'status', { removed: false });
    const page = log.page(2);
    expect(() => writer.apply(log.page(3))).toThrow('they begin after 3');
    expect(() =>
      writer.apply({ ...page, changes: page.changes.map((it) => ({ ...it, previousId: 'other' })) }),
    ).toThrow('change 3 does not follow');
    expect(() => writer.apply({ ...page, through: 9 })).toThrow('they do not end at 9');
    expect(() => writer.apply(log.trim(4).page(2))).toThrow('trimmed through 4');
    expect(writer.state().cursor.sequence).toBe(2);
  });

  it('keeps nothing of a page on which a built-in side effect fails', () => {
    const log = new TestLog()
      .write(orders, 'datasetProperties', described('kept'))
      .write(orders, 'upstreamLineage', upstreams('raw'));
    const replica = new TestReplica();
    replica.db.exec(`CREATE TRIGGER full_disk BEFORE INSERT ON edges BEGIN SELECT raise(ABORT, 'disk full'); END`);
    expect(() => replica.follow(log)).toThrow('disk full');
    expect([replica.writer.state().cursor.sequence, replica.keys.aspects([orders]), replica.find('kept')]).toEqual([
      0,
      [],
      [],
    ]);

    replica.db.exec('DROP TRIGGER full_disk');
    expect(compareReplicas(replica.follow(log).db, new TestReplica().follow(log).db)).toEqual([]);
  });
});

describe('deletes', () => {
  const tagged = (): TestLog => new TestLog().write(orders, 'globalTags', { tags: [{ tag: 'urn:li:tag:gold' }] });

  it('are not undone by usage statistics, only by the status, and then the tags are intact', () => {
    const log = tagged()
      .write(orders, 'status', { removed: true })
      .write(orders, 'datasetUsageStatistics', { timestampMillis: 1 });
    const replica = new TestReplica().follow(log);
    expect(replica.find('orders')).toEqual([]);
    expect(replica.follow(log.write(orders, 'status', { removed: false })).find('gold')).toEqual(['orders']);
  });

  it('leave nothing in search, facets or edges for a new entity of the same name', () => {
    const log = tagged().write(orders, 'datasetProfile', { timestampMillis: 1 });
    const replica = new TestReplica().follow(log).follow(log.delete(orders));
    expect(replica.index.search({ limit: 9, facets: 'default', includeSoftDeleted: true }, null)).toMatchObject({
      total: 0,
      facets: [],
    });
    replica.follow(log.write(orders, 'status', { removed: false }));
    const { total } = replica.index.relationships(
      { urn: orders, direction: 'outgoing', names: ['TaggedWith'], start: 0, count: 9 },
      null,
    );
    expect([replica.find('orders'), replica.find('gold'), total, pointsOf(replica, 'datasetProfile')]).toEqual([
      ['orders'],
      [],
      0,
      [],
    ]);
  });
});

describe('read mutators', () => {
  it('shape the index and leave the cache as stored', () => {
    const masks = plugin('mutator', 'masks', 'datasetProperties', { onRead: () => described('masked') });
    const log = new TestLog().write(orders, 'datasetProperties', described('hunter'));
    const replica = new TestReplica(bound(masks)).follow(log).follow(log.write(orders, 'status', { removed: false }));
    expect([replica.find('hunter'), replica.find('masked')]).toEqual([[], ['orders']]);
    expect(replica.keys.aspects([orders], ['datasetProperties'])[0]?.value).toContain('hunter');
  });

  it('keep a value out of the index by failing', () => {
    const onRead = (): never => {
      throw new Error('no key');
    };
    const replica = new TestReplica(bound(plugin('mutator', 'masks', 'datasetProperties', { onRead })));
    replica.follow(new TestLog().write(orders, 'datasetProperties', described('hunter')));
    expect([replica.find('hunter'), replica.find('orders')]).toEqual([[], ['orders']]);
    expect(replica.writer.state().pluginFailures).toEqual([
      { plugin: 'masks', count: 1, sequence: 2, message: 'no key' },
    ]);
  });
});

describe("users' side effects", () => {
  const twice = (): TestLog =>
    new TestLog()
      .write(orders, 'datasetProperties', described('gold'))
      .write(orders, 'datasetProperties', described('silver'));

  it('add points and aspects, which the built-in ones index', () => {
    const replica = new TestReplica(bound(derivesFromDescription)).follow(twice());
    expect(pointsOf(replica, 'datasetProfile')).toEqual([
      { timestampMillis: 3000, rowCount: 6 },
      { timestampMillis: 2000, rowCount: 4 },
    ]);
    expect(
      replica.index.relationships({ urn: 'urn:li:tag:silver', direction: 'incoming', start: 0, count: 9 }, null).total,
    ).toBe(1);
  });

  it('call for a rebuild when a trim takes a change that edges were derived from', () => {
    const log = twice().delete(orders);
    const replica = new TestReplica(bound(derivesFromDescription)).follow(log);
    expect(replica.writer.state().stale).toBeUndefined();
    expect(replica.follow(log.trim(4)).writer.state().stale).toContain('changes that are now gone');
  });

  it('call for no rebuild of a replica that was built after the purge', () => {
    const tagsDeleted = plugin('mclSideEffect', 'tagsDeleted', 'datasetProperties', {
      derive: ({ urn }) => [{ urn, aspectName: 'globalTags', value: { tags: [{ tag: 'urn:li:tag:touched' }] } }],
    });
    expect(new TestReplica(bound(tagsDeleted)).follow(twice().purge(orders)).writer.state().stale).toBeUndefined();
  });

  it('never replace a logged value, and show again when that is deleted', () => {
    const log = new TestLog()
      .write(orders, 'globalTags', { tags: [] })
      .write(orders, 'datasetProperties', described('gold'));
    const replica = new TestReplica(bound(derivesFromDescription)).follow(log);
    const tags = (): string | undefined => replica.keys.aspects([orders], ['globalTags'])[0]?.value;
    expect(tags()).toBe('{"tags":[]}');
    replica.follow(log.delete(orders, 'globalTags'));
    expect(tags()).toContain('gold');
  });

  it('lose their output when its change is trimmed or purged, or its entity deleted', () => {
    const after = (forget: (log: TestLog) => TestLog): unknown[] => {
      const log = twice();
      return pointsOf(new TestReplica(bound(derivesFromDescription)).follow(log).follow(forget(log)), 'datasetProfile');
    };
    expect(after((log) => log.trim(3))).toEqual([{ timestampMillis: 3000, rowCount: 6 }]);
    expect(after((log) => log.purge(orders, 'datasetProperties'))).toEqual([]);
    expect(after((log) => log.delete(orders))).toEqual([]);
  });

  it.each<[string, () => unknown, string]>([
    ['throws', () => JSON.parse('{'), 'JSON'],
    ['is asynchronous', () => Promise.reject(new Error('late')), 'not a promise'],
    ['names an unknown aspect', () => [{ urn: orders, aspectName: 'nope', value: {} }], 'dataset has no aspect "nope"'],
    ['breaks the schema', () => [{ urn: orders, aspectName: 'status', value: { removed: 1 } }], 'status.removed'],
    ['gives no URN', () => [{ urn: 'orders', aspectName: 'status', value: {} }], 'is not a URN'],
  ])('are counted and skipped when one %s', (_how, derive, message) => {
    const broken = plugin('mclSideEffect', 'broken', 'datasetProperties', { derive } as MclSideEffect);
    const replica = new TestReplica(bound(broken, derivesFromDescription)).follow(twice());
    expect(replica.writer.state().pluginFailures).toEqual([
      { plugin: 'broken', count: 2, sequence: 3, message: expect.stringContaining(message) },
    ]);
    expect(pointsOf(replica, 'datasetProfile')).toHaveLength(2);
  });
});

describe('a new model', () => {
  const staleUnder = (definition: ModelDefinition, plugins = bound().plugins): string | undefined => {
    const { writer } = new TestReplica().follow(new TestLog().write(orders, 'upstreamLineage', upstreams('raw')));
    writer.adopt({ sequence: 9, model: compileModel(definition), plugins });
    return writer.state().stale;
  };

  it('leaves the index alone if the rules for its data are the same', () => {
    const [first] = model.definition.entities.filter(({ name }) => name === 'tag');
    expect(
      staleUnder({ ...model.definition, entities: [{ ...first!, name: 'aardvark' }, ...model.definition.entities] }),
    ).toBeUndefined();
  });

  it('is stale once a missing mutator is back, if a document was written without it', () => {
    const masks = plugin('mutator', 'masks', 'datasetProperties', { onRead: () => undefined });
    const log = new TestLog().write(orders, 'datasetProperties', described('first'));
    const replica = new TestReplica(bound(masks)).follow(log);
    const staleAfter = (whileMissing: () => void): string | undefined => {
      replica.writer.adopt({ ...bound(), plugins: new PluginSet([masks], ['masks does not load']) });
      whileMissing();
      replica.writer.adopt(bound(masks));
      return replica.writer.state().stale;
    };
    expect(staleAfter(() => undefined)).toBeUndefined();
    expect(staleAfter(() => replica.follow(log.write(orders, 'status', { removed: false })))).toContain(
      'datasetProperties',
    );
  });

  it('makes it stale by changing an annotation or a plugin for data that is there', () => {
    const changed = JSON.parse(JSON.stringify(model.definition).replaceAll('"DownstreamOf"', '"MadeFrom"'));
    expect(staleUnder(changed)).toBe('the model changed how dataset.upstreamLineage is indexed');
    expect(
      staleUnder(
        model.definition,
        new PluginSet([plugin('mutator', 'masks', 'upstreamLineage', { onRead: () => undefined })]),
      ),
    ).toBeDefined();
  });
});

describe('forgetting', () => {
  it('trims old points and keeps the newest of each series', () => {
    const log = new TestLog();
    for (const timestampMillis of [30, 10, 20]) log.write(orders, 'datasetProfile', { timestampMillis });
    const replica = new TestReplica().follow(log).follow(log.trim(3));
    expect(pointsOf(replica, 'datasetProfile')).toEqual([{ timestampMillis: 30 }, { timestampMillis: 20 }]);
  });

  it('leaves no byte of a purged value in any file', () => {
    const folder = mkdtempSync(join(tmpdir(), 'cadastre-replica-'));
    const filesWith = (text: string): string[] =>
      readdirSync(folder).filter((file) => readFileSync(join(folder, file)).includes(text));
    const log = new TestLog()
      .write(orders, 'datasetProperties', described('zanzibar'))
      .write(orders, 'upstreamLineage', upstreams('zanzibar'));
    const replica = new TestReplica(bound(derivesFromDescription), join(folder, 'replica.sqlite')).follow(log);
    replica.follow(
      log
        .write(orders, 'upstreamLineage', upstreams())
        .write(table('other'), 'datasetProperties', described('innocent')),
    );
    expect(filesWith('anzibar')).not.toEqual([]);

    replica.follow(log.purge(orders));
    expect([filesWith('anzibar'), replica.find('innocent')]).toEqual([[], ['other']]);
    replica.db.close();
    rmSync(folder, { recursive: true });
  });
});

describe('a stored replica', () => {
  const folder = mkdtempSync(join(tmpdir(), 'cadastre-replica-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  it('of another format is refused', () => {
    const path = join(folder, 'old.sqlite');
    createDatabase(path).exec('PRAGMA user_version = 1').close();
    expect(() => openForWriting(path)).toThrow('it has format 1');
  });

  it('finishes a purge later if a read holds the journal', () => {
    const path = join(folder, 'read.sqlite');
    const log = new TestLog().write(orders, 'datasetProperties', described('zanzibar'));
    const replica = new TestReplica(bound(), path).follow(log);
    const reader = openForReading(path).exec('BEGIN; SELECT * FROM state');
    replica.db.pragma('busy_timeout = 0');
    expect(replica.follow(log.purge(orders)).writer.state().scrubPostponed).toBe(true);

    reader.close();
    replica.writer.scrub();
    expect([replica.writer.state().scrubPostponed, readFileSync(`${path}-wal`).includes('anzibar')]).toEqual([
      false,
      false,
    ]);
    replica.db.close();
  });
});
