import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { searchSchema } from '#core/indexing';
import { autocomplete, browse, search } from '#core/search';
import { dataset, tagged } from '../../assets.fixture.js';
import { model, TestLog, TestReplica } from '../../replica.fixture.js';
import { documentRows } from '../document-rows.js';
import { columns, described, indexOf } from '../index.fixture.js';
import { SqlSession } from '../session.js';
import { sweepStalePostings } from '../tables.js';
import { cachedDocuments } from './catch-up.js';
import { CachingSession } from './session.js';

// The cache takes every query here, however few its hits, and must answer as the rows do.

class AlwaysCaching extends CachingSession {
  isBroad = true;

  prepared(hits, isCostly) {
    return isCostly ? super.prepared(hits, isCostly) : hits;
  }
}

const PLATFORMS = ['postgres', 'dbt', 'trino'];
// The last two sort one way in UTF-8 and the other in UTF-16.
const NAMES = ['shop.pear', 'pear_tree', 'tree.pearl', 'größe_pear', 'pear_ｚ', 'pear_𝐳'];
const TABLES = NAMES.flatMap((name) => PLATFORMS.map((platform) => dataset(platform, name)));

const oneOf = (...values) => fc.constantFrom(...values);
const table = oneOf(...TABLES);
const words = oneOf('pear', 'tree', 'pear tree', 'plum');
const write = (aspect, value, urn = table) => fc.tuple(urn, fc.constant(aspect), value);

const anyWrite = fc.oneof(
  write('datasetProperties', fc.record({ name: words, description: words }, { requiredKeys: [] })),
  write('schemaMetadata', fc.record({ fields: fc.tuple(fc.record({ fieldPath: oneOf('pear', 'pear_tree') })) })),
  write('globalTags', oneOf(tagged('gold'), tagged('gold', 'pear'), tagged())),
  write('status', fc.record({ removed: fc.boolean() })),
  write('deprecation', fc.record({ deprecated: fc.boolean() })),
  write('tagProperties', fc.record({ name: words }), oneOf('urn:li:tag:gold', 'urn:li:tag:pear')),
  { weight: 3, arbitrary: write('siblings', fc.record({ siblings: fc.array(table, { maxLength: 2 }) })) },
  write(undefined, oneOf('delete', 'delete', 'purge')),
);

const named = (urnGlob) => ({ entityType: '*', urnGlob });
const criterion = (field, condition, ...values) => ({ field, condition, values, negated: false });

const anyQuery = fc.record({
  text: oneOf('*', 'pear', 'pea', 'pear tree', 'pear_tree', 'größe', 'pear -tree', 'plum OR tree', 'p*r', TABLES[0]),
  filter: oneOf([], [], [[criterion('platform', 'IEQUAL', 'dbt')]], [[criterion('description', 'CONTAIN', 'ea')]]),
  merge: fc.boolean(),
  includeSoftDeleted: fc.boolean(),
  facets: oneOf('default', [], ['name']),
  limit: oneOf(0, 1, 2, 5),
  offset: oneOf(0, 0, 3),
});
const anyScope = oneOf(
  null,
  null,
  [named('*postgres*'), named('*dbt*')],
  [named('*pear,*'), named('*trino*')],
  [{ names: [named('*')], tag: 'urn:li:tag:gold' }, named('*dbt*')],
);

function answers(session, query) {
  const first = search(session, query);
  return [
    first,
    first.cursor && search(session, { ...query, cursor: first.cursor }),
    autocomplete(session, query),
    browse(session, { ...query, path: [] }),
  ];
}

function expectSameAnswers({ db }, query, scope = null) {
  const [plain, cached] = [SqlSession, AlwaysCaching].map((Kind) =>
    db.transaction(() => answers(new Kind(db, searchSchema(model), scope), query))(),
  );
  expect(cached).toEqual(plain);
  return cached[0];
}

function started() {
  const log = new TestLog();
  for (const urn of TABLES) log.write(urn, 'status', { removed: false });
  const replica = new TestReplica().follow(log);
  replica.find('pear');
  return { log, replica };
}

it('counts, ranks and pages as the rows do, for any caller, while the replica changes', () => {
  const step = fc.tuple(fc.array(anyWrite, { maxLength: 3 }), anyQuery, anyScope);
  fc.assert(
    fc.property(fc.array(step, { minLength: 25, maxLength: 25 }), (steps) => {
      const { log, replica } = started();
      for (const [writes, query, scope] of steps) {
        for (const [urn, aspect, value] of writes) {
          if (aspect) log.write(urn, aspect, value);
          else log[value](urn);
        }
        expectSameAnswers(replica.follow(log), query, scope);
      }
    }),
    { seed: 21, numRuns: 12, endOnFailure: true },
  );
});

it('combines long lists as MATCH does, with gaps among the ids', () => {
  const index = indexOf();
  const put = (at, edition) => {
    const [a, b] = [['pear', 'plum'][(at + edition) % 2], ['tree', 'tree', 'pearl'][at % 3]];
    index.put(dataset(PLATFORMS[at % 3], `${a}_${at}`), { ...described(`${b} ${a}`), ...columns(b, `c${at % 300}`) });
  };
  for (const [edition, step] of [1, 3, 7].entries()) {
    index.db.transaction(() => {
      for (let at = 0; at < 700; at += step) put(at, edition);
    })();
    for (const text of ['pear', 'pear tree', 'tree -plum', '-pear', 'plum OR pearl', 'tree c7', '"tree pear"', 'pea*'])
      expect(expectSameAnswers(index, { text, limit: 5, facets: 'default' }).total).toBeGreaterThan(0);
  }
});

it('has the words of the present, after additions and after each purge', () => {
  const { log, replica } = started();
  const words = () => new CachingSession(replica.db, searchSchema(model), null).vocabulary().match(/ \w+berry/g);
  const describe = (urn, description) => log.write(urn, 'datasetProperties', { description });
  expect(words()).toBeNull();
  replica.follow(describe(TABLES[0], 'blueberry'));
  expect(words()).toEqual([' blueberry']);
  replica.follow(log.purge(TABLES[0]));
  expect(words()).toBeNull();
  replica.follow(describe(TABLES[1], 'mulberry').purge(TABLES[2]));
  expect(words()).toEqual([' mulberry']);
});

it('reads only what changed, and starts again when the journal no longer reaches back', () => {
  const { log, replica } = started();
  const first = cachedDocuments(replica.db);
  replica.follow(log.delete(TABLES[0]));
  expect(cachedDocuments(replica.db)).toBe(first);

  replica.follow(log.delete(TABLES[1]).delete(TABLES[2]));
  replica.db.exec('DELETE FROM search_journal WHERE entry < (SELECT max(entry) FROM search_journal)');
  expect(expectSameAnswers(replica, { text: '*', limit: 5 }).total).toBe(TABLES.length - 3);
});

it('never meets an id twice, though the highest was removed and the writer restarted', () => {
  const { log, replica } = started();
  const { lastId } = cachedDocuments(replica.db);
  replica.follow(log.delete(TABLES.at(-1)));
  sweepStalePostings(replica.db);
  const row = { urn: 'urn:li:tag:new', type: 'tag', removed: 0, weight: 1, nameTerms: ' ', facetIds: '' };
  documentRows(replica.db).insert({ ...row, fields: '{}', terms: '' }, 0);
  expect(cachedDocuments(replica.db).lastId).toBe(lastId + 1);
});
