import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { unpackFolder } from '../support/packed-folder.js';
import { schemaOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

// Release 0.1.0 wrote this folder. It holds what DataHub's Postgres and dbt connectors gave for `fixtures/dbt-shop`, and never changes.
const FOLDER = join(ROOT, 'test/fixtures/release-0.1.0/dbt-data-folder.tar.br');

const table = (name: string) => datasetUrn(`shop.${name}`);
const model = (name: string) => datasetUrn(`shop.${name}`, 'dbt');
const [ORDERS, FACTS, RECEIPTS] = ['raw.orders', 'marts.fct_orders', 'bi.receipts'].map(table);

let data, server;

beforeAll(async () => {
  data = scratchFolder();
  unpackFolder(FOLDER, data);
  server = await startServer(['serve', '--data', data]);
  await eventually(async () => expect((await server.get('/ready')).status).toBe(200));
});
afterAll(async () => {
  await server?.stop();
  rmSync(data, { recursive: true, force: true });
});

const read = async (route: string, urn: string, query = '') =>
  (await server.get(`/api/v1/${route}/${encodeURIComponent(urn)}?${query}`)).body;
const search = async (query: string) => (await server.get(`/api/v1/search?type=dataset&${query}`)).body;
const cli = (...args: string[]) => runCli([...args, '--server', server.url]);
const rowsOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd().split(/ {2,}/));

describe('a data folder of release 0.1.0 that holds dbt output', () => {
  it('shows six tables under eleven names, and no value was written for that', async () => {
    expect([(await search('')).total, (await search('merge=true')).total]).toEqual([11, 6]);
    const { changes } = (await server.get('/api/v1/changes')).body;
    const runs = changes.filter(({ kind }) => kind !== 'model').map(({ runId }) => runId.split('-')[0]);
    expect(runs.slice(runs.indexOf('postgres')).filter((run) => run !== 'postgres' && run !== 'dbt')).toEqual([]);
    expect(changes.filter(({ aspectName }) => ['siblings', 'twinDecisions'].includes(aspectName))).toEqual([]);
  });

  it("shows dbt's failing test and the warehouse's profile on one asset", async () => {
    expect(await read('assets', model('marts.fct_orders'))).toMatchObject({
      names: [FACTS, model('marts.fct_orders')],
      assertions: [{ result: { type: 'FAILURE' } }, { result: { type: 'SUCCESS' } }],
      profile: { columnCount: 4 },
    });
    const failing = await search('merge=true&filter=platform:postgres&filter=hasFailingAssertions:true');
    expect(failing.results.map(({ urn }) => urn)).toEqual([FACTS]);
  });

  it('follows a column through models and tables', async () => {
    const { assets } = await read('impact', ORDERS, 'column=amount');
    expect(assets.map(({ distance, urn, columns }) => [distance, urn, columns])).toEqual([
      [1, table('marts.stg_orders'), ['amount']],
      [2, FACTS, ['amount']],
      [3, table('marts.revenue'), ['total']],
    ]);
  });
});

describe('the command', () => {
  it('lists assets for people, without assertions, and names for scripts', async () => {
    const [plain, json] = await Promise.all([cli('search', 'fct_orders'), cli('search', 'fct_orders', '--json')]);
    expect(rowsOf(plain).slice(0, 2)).toEqual([
      ['NAME', 'TYPE', 'PLATFORMS', 'URN'],
      ['fct_orders', 'dataset', 'postgres + dbt', FACTS],
    ]);
    expect(plain.stdout).not.toMatch(/urn:li:assertion|dataPlatform:dbt/);
    expect(plain.stdout).toContain('--type assertion shows 2 more');
    expect(JSON.parse(json.stdout).results.map(({ urn }) => urn)).toEqual(
      expect.arrayContaining([FACTS, model('marts.fct_orders'), expect.stringContaining('urn:li:assertion')]),
    );
  });

  it('draws one node for each asset', async () => {
    expect((await cli('lineage', model('marts.fct_orders'), '--direction', 'downstream')).stdout.split('\n')).toEqual([
      `${FACTS} (postgres + dbt dataset)`,
      `├─ ${RECEIPTS}`,
      `└─ ${table('marts.revenue')} (postgres + dbt dataset)`,
      '',
    ]);
  });

  it("lists a column's impact by asset, with the name that a person gave to any of its names", async () => {
    await server.write(
      mcp(model('marts.fct_orders'), 'editableDatasetProperties', { name: 'Order facts' }),
      mcp('urn:li:corpuser:finance', 'corpUserInfo', { active: true, displayName: 'Finance desk' }),
      upstreamOf(table('bi.mailing'), RECEIPTS),
    );
    const args = ['lineage', table('raw.customers'), '--impact', '--column', 'EMAIL'];
    const [plain, csv, json] = await Promise.all([
      cli(...args),
      cli(...args, '--format', 'csv'),
      cli(...args, '--json'),
    ]);
    const why = 'no column lineage from receipts to shop.bi.mailing';
    expect(rowsOf(plain)).toEqual([
      ['HOPS', 'AFFECTED', 'URN', 'OWNERS', 'COLUMNS'],
      ['1', 'Order facts (postgres + dbt dataset)', FACTS, 'Finance desk', 'email'],
      ['2', 'receipts', RECEIPTS, '(no owner)', 'email'],
      [''],
      ['Not traced, and so perhaps affected:'],
      ['HOPS', 'AFFECTED', 'URN', 'OWNERS', 'WHY'],
      ['3', 'shop.bi.mailing', table('bi.mailing'), '(no owner)', why],
      ['2 assets affected, 1 not traced, 1 owner'],
    ]);
    expect(csv.stdout.split('\n').slice(0, 2)).toEqual([
      'urn,entityType,distance,owners,name,ownerNames,columns,traced,why',
      `"${FACTS}",dataset,1,urn:li:corpuser:finance,Order facts,Finance desk,email,true,`,
    ]);
    expect(JSON.parse(json.stdout).affected[0]).toEqual({
      urn: `urn:li:schemaField:(${FACTS},email)`,
      entityType: 'schemaField',
      distance: 1,
      owners: ['urn:li:corpuser:finance'],
    });
  });

  it('refuses a column that the table lacks, and warns of a table that nothing knows', async () => {
    const [column, entity] = await Promise.all([
      cli('lineage', ORDERS, '--impact', '--column', 'nosuch'),
      cli('lineage', table('raw.ordres'), '--impact'),
    ]);
    expect(column).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('has no column "nosuch"') });
    expect(entity.stderr).toContain(`the catalog knows nothing of ${table('raw.ordres')}`);
  });

  it('previews a break across siblings that no edge joins, and in the case of the schema', async () => {
    const [source, built, twin, view] = [table('a'), model('b'), table('b_table'), datasetUrn('b_view', 'looker')];
    await server.write(
      schemaOf(source, { Harbour: 'text', id: 'int' }),
      upstreamOf(built, source, 'harbour'),
      schemaOf(twin, { Harbour: 'text' }),
      mcp(twin, 'siblings', { siblings: [built], primary: true }),
      upstreamOf(view, twin, 'HARBOUR'),
    );
    const input = JSON.stringify(schemaOf(source, { id: 'int' }));
    const preview = await runCli(['ingest', '--dry-run', '--server', server.url], { input });
    expect(rowsOf(preview).filter(([, hops]) => /^\d$/.test(hops))).toEqual([
      ['', '1', 'shop.b_table (postgres + dbt dataset)', twin, '(no owner)', 'Harbour'],
      ['', '2', 'b_view', view, '(no owner)', 'HARBOUR'],
    ]);
  });

  it('lists twins, joins them and splits them', async () => {
    const upper = datasetUrn('SHOP.BI.RECEIPTS');
    await server.write(mcp(upper, 'status', { removed: false }));
    expect((await cli('twins')).stdout).toContain(`${upper}\n${RECEIPTS}\n\n1 pair.`);
    expect((await cli('twins', 'join', upper, RECEIPTS)).stdout).toBe('Joined: the two are one asset.\n');
    expect((await read('assets', upper)).names).toEqual([RECEIPTS, upper]);
    expect((await cli('twins', 'split', upper, RECEIPTS)).stdout).toBe('Split: the two are separate assets.\n');
    expect((await read('assets', upper)).names).toEqual([upper]);
    expect((await server.get('/api/v1/twins')).body.twins).toEqual([]);
  });
});

it("takes a split of dbt's own link back with its run, and ends with a replica that a rebuild would give", async () => {
  const names = [ORDERS, model('raw.orders')];
  await server.post('/api/v1/twins', { decision: 'split', names, runId: 'tidy' });
  expect((await read('assets', ORDERS)).names).toEqual([ORDERS]);
  await server.post('/api/v1/runs/tidy/rollback');
  expect((await read('assets', ORDERS)).names).toEqual(names);
  expect(await cli('verify')).toMatchObject({ code: 0 });
});
