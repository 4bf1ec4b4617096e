import { beforeAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { compileModel, loadModel } from '#model/registry';
import type { BoundModel } from '#core/catalog';
import { PluginSet } from '#core/plugin-sdk';
import { loadPlugins } from '#core/plugins';
import { dataset, dbt, siblings, tagged } from '../../../libs/storage/sqlite/assets.fixture.js';
import { compareReplicas } from '../../../libs/storage/sqlite/compare.js';
import { column, runs, table, TestLog, TestReplica } from './catalogs.js';
import { searchReader } from '../../../libs/storage/sqlite/search/index.js';

const [OWNED, PII] = ['productionTablesHaveAnOwner', 'piiColumnsHaveADescription'];
const owner = (name) => ({ owners: [{ owner: `urn:li:corpuser:${name}`, type: 'DATAOWNER' }] });
const email = (rest = {}) => ({ fields: [{ fieldPath: 'email', ...rest }] });
const asPii = { globalTags: tagged('pii') };
const reading = (...urns) => urns.map((urnGlob) => ({ entityType: '*', urnGlob }));

let examples: BoundModel;

beforeAll(async () => {
  const { definition } = loadModel(['examples/checks']);
  examples = {
    sequence: 0,
    model: compileModel(definition),
    plugins: await loadPlugins(definition, ['examples/checks']),
  };
});

/** The examples, and one more check. */
function withCheck(name, check, code = undefined): BoundModel {
  const targets = [{ entityName: '*', aspectName: '*' }];
  const rest = { kind: 'check', registryId: 'test', operations: ['*'], targets, options: {} } as const;
  const entry = { ...rest, name, file: code && 'x.js', check: { description: name, ...check } };
  const { definition } = examples.model;
  const model = compileModel({ ...definition, plugins: [...definition.plugins, entry] });
  return { sequence: 0, model, plugins: new PluginSet([...examples.plugins.all, { entry, code: code ?? {} }]) };
}

function catalog(log: TestLog, model = examples) {
  const replica = new TestReplica(model).follow(log);
  const { index } = replica;
  return {
    replica,
    find: (text, scope = null, merge = true) =>
      index
        .search({ text, merge, limit: 100, entityTypes: ['dataset'] }, scope)
        .results.map(({ urn }) => urn)
        .sort(),
    outcomes: (urn, scope = null) =>
      Object.fromEntries(index.assetChecks(urn, scope).map(({ name, outcome }) => [name, outcome])),
    scorecard: (query = {}, scope = null) => index.scorecard({ limit: 10, ...query }, scope),
  };
}

/** The warehouse tags a column, and dbt describes it and owns the table. */
const twins = () =>
  new TestLog()
    .write(table('a'), 'schemaMetadata', email(asPii))
    .write(dbt('a'), 'schemaMetadata', email({ description: 'Where receipts go.' }))
    .write(dbt('a'), 'ownership', owner('ana'))
    .write(dbt('a'), 'siblings', siblings(table('a')));

describe('failedChecks', () => {
  const log = twins()
    .write(table('bare'), 'schemaMetadata', email(asPii))
    .write(table('unowned'), 'schemaMetadata', email())
    .write(dataset('postgres', 'dev', 'DEV'), 'schemaMetadata', email())
    .write(table('gone'), 'status', { removed: true });

  it.each([
    [`failedChecks:${OWNED}`, [table('bare'), table('unowned')]],
    [`failedChecks:${PII.toLowerCase()}`, [table('bare')]],
    ['failedChecks:pii*', [table('bare')]],
    ['failedChecks:* removed:*', []],
    ['-failedChecks:*', [table('a'), dataset('postgres', 'dev', 'DEV')]],
    ['erroredChecks:*', []],
  ])('answers %s', (text, urns) => {
    expect(catalog(log).find(text)).toEqual(urns);
  });

  it('gives each name the results of its asset, and counts them as a facet', () => {
    const { find, replica } = catalog(log);
    expect(find('failedChecks:*', null, false)).toEqual([table('bare'), table('unowned')]);
    expect(replica.index.search({ limit: 0, merge: true, facets: ['failedChecks'] }, null).facets[0].values).toEqual([
      { value: OWNED, count: 2 },
      { value: PII, count: 1 },
    ]);
  });

  it('refuses a name that is no check', () => {
    expect(() => catalog(log).find('failedChecks:piiColumnsHaveDescription')).toThrow(`Did you mean "${PII}"?`);
  });
});

describe('what a check sees', () => {
  it('is all names of the asset, while they are joined', () => {
    const log = twins();
    const { outcomes, replica } = catalog(log);
    expect([outcomes(table('a')), outcomes(dbt('a'))]).toEqual(Array(2).fill({ [OWNED]: 'passed', [PII]: 'passed' }));
    replica.follow(log.delete(dbt('a'), 'siblings'));
    expect(outcomes(dbt('a'))).toEqual({ [OWNED]: 'passed' });
    expect(replica.index.assetChecks(table('a'), null).map(({ problems }) => problems)).toEqual([
      ['it does not match owners:*'],
      ['column email has no description'],
    ]);
  });

  it('is only the names that the caller may read', () => {
    const third = dataset('trino', 'a');
    const { outcomes, scorecard } = catalog(twins().write(third, 'siblings', siblings(table('a'))));
    const [failed, passed] = ['failed', 'passed'].map((outcome) => ({ [OWNED]: outcome, [PII]: outcome }));
    expect(outcomes(table('a'), reading(table('a')))).toEqual(failed);
    expect(outcomes(table('a'), reading(table('a'), third))).toEqual(failed);
    expect(outcomes(table('a'), reading(table('a'), dbt('a')))).toEqual(passed);
    expect(scorecard({}, reading(third))).toMatchObject({ assets: 1, failed: 1, owners: [{ assets: 1 }] });
    expect(JSON.stringify(scorecard({}, reading(third)))).not.toContain('ana');
  });

  it("is the columns' own entities, for a caller who may read them", () => {
    const log = new TestLog().write(table('a'), 'schemaMetadata', email());
    const { outcomes, replica } = catalog(log);
    replica.follow(log.write(column('a', 'email'), 'globalTags', tagged('pii')));
    const scopes = [null, reading('*'), reading(table('a'))];
    expect(scopes.map((scope) => outcomes(table('a'), scope)[PII])).toEqual(['failed', 'failed', undefined]);
  });

  it('is the same after any writes as in a rebuild, and as the searches that mean the same', () => {
    const names = [table('a'), dbt('a'), dataset('trino', 'a'), table('b')];
    const name = fc.constantFrom(...names);
    const step = fc.oneof(
      fc.tuple(name, name).map(
        ([a, b]) =>
          (log) =>
            log.write(a, 'siblings', siblings(b)),
      ),
      name.map((urn) => (log) => log.write(urn, 'ownership', owner('ana'))),
      fc.tuple(name, fc.boolean()).map(
        ([urn, removed]) =>
          (log) =>
            log.write(urn, 'status', { removed }),
      ),
      fc.tuple(name, fc.constantFrom('siblings', 'ownership', undefined)).map((args) => (log) => log.delete(...args)),
    );
    const model = withCheck('inCode', { for: 'type:dataset' }, { check: ({ owners }) => (owners[0] ? [] : 'none') });
    fc.assert(
      fc.property(fc.array(step, { minLength: 4, maxLength: 12 }), fc.subarray(names), (steps, readable) => {
        const log = new TestLog();
        const { replica, find } = catalog(log, model);
        for (const apply of steps) replica.follow(apply(log));
        expect(compareReplicas(replica.db, catalog(log, model).replica.db)).toEqual([]);
        for (const scope of [null, reading(...readable)]) {
          expect(find('failedChecks:inCode', scope)).toEqual(find('-owners:*', scope));
          expect(find('erroredChecks:*', scope)).toEqual([]);
        }
      }),
      { seed: 1, numRuns: runs(40) },
    );
  });
});

describe('a check that cannot be run', () => {
  const log = twins().write(table('b'), 'ownership', owner('ben'));
  const onB = (act) => ({ check: ({ urn }) => (urn === table('b') ? act() : undefined) });

  it.each([
    ['throws', onB(() => JSON.parse('{')), /JSON/],
    ['is asynchronous', onB(() => Promise.reject(new Error('late'))), /must be synchronous/],
    ['returns false', onB(() => false), /not true or false/],
  ])('says so if it %s, and stops no other', (_how, code, why) => {
    const { find, outcomes, scorecard } = catalog(log, withCheck('shaky', { for: 'type:dataset' }, code));
    expect(outcomes(table('b'))).toEqual({ [OWNED]: 'passed', shaky: 'errored' });
    expect([find('erroredChecks:shaky'), find('failedChecks:*')]).toEqual([[table('b')], []]);
    expect(scorecard().checks[2]).toMatchObject({ passed: 1, errored: 1, error: expect.stringMatching(why) });
  });

  it('says so if its search names what the catalog lacks', () => {
    const { find, scorecard } = catalog(
      log,
      withCheck('kept', { for: 'type:dataset', must: 'structuredProperties.days:*' }),
    );
    expect(scorecard()).toMatchObject({
      errored: 2,
      checks: [{ passed: 2 }, {}, { error: expect.stringContaining('days') }],
    });
    expect(() => find('failedChecks:kept')).toThrow(/"kept" cannot be answered/);
  });

  it('does not pass what was indexed before its code came, and asks for a rebuild only for code', () => {
    const { replica } = catalog(log);
    replica.writer.adopt(withCheck('search', { for: 'type:dataset', must: 'tags:*' }));
    expect(replica.writer.state().stale).toBeUndefined();
    const model = withCheck('late', { for: 'type:dataset' }, { check: () => undefined });
    replica.writer.adopt(model);
    expect(replica.writer.state().stale).toMatch(/dataset\./);
    expect(searchReader(replica.db, model.model).scorecard({ limit: 1 }, null).checks[2]).toMatchObject({ errored: 2 });
  });
});

describe('the scorecard', () => {
  const SALES = 'urn:li:domain:d1';
  const log = twins()
    .write(SALES, 'domainProperties', { name: 'Sales' })
    .write(table('a'), 'domains', { domains: [SALES] })
    .write(table('b'), 'domains', { domains: [SALES] })
    .write(table('b'), 'schemaMetadata', email(asPii))
    .write(table('c'), 'ownership', { owners: [...owner('ana').owners, ...owner('ben').owners] })
    .write(table('c'), 'schemaMetadata', email(asPii));
  const rowsOf = (groups) =>
    groups.map(({ name, assets, failed, checks }) => [name, assets, failed, checks.map((each) => each.failed)]);

  it('counts each asset once, and once for each of its domains and owners', () => {
    const scorecard = catalog(log).scorecard();
    expect(scorecard).toMatchObject({ assets: 3, passed: 1, failed: 2, errored: 0, truncated: false });
    expect(scorecard.checks).toMatchObject([
      { name: OWNED, assets: 3, failed: 1 },
      { name: PII, assets: 3, failed: 2 },
    ]);
    expect(rowsOf(scorecard.domains)).toEqual([
      ['Sales', 2, 1, [1, 1]],
      [undefined, 1, 1, [0, 1]],
    ]);
    expect(rowsOf(scorecard.owners)).toEqual([
      ['ana', 2, 1, [0, 1]],
      [undefined, 1, 1, [1, 1]],
      ['ben', 1, 1, [0, 1]],
    ]);
  });

  it('is narrowed by a search, and says when it is cut', () => {
    expect(catalog(log).scorecard({ text: 'owner:ana', limit: 1 })).toMatchObject({
      assets: 2,
      owners: [{ name: 'ana' }],
      truncated: true,
    });
  });
});
