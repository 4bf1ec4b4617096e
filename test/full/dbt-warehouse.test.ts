import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startClient } from '../support/datahub-session.js';
import { createDatabase } from '../support/postgres.js';
import { buildPullRequests } from '../support/pull-requests.js';
import { runCli, startServer } from '../support/server.js';
import { buildWarehouse } from '../support/warehouse.js';

let warehouse, client, catalog, serve, coordinator, broker;

beforeAll(async () => {
  catalog = await createDatabase();
  [serve, coordinator] = await Promise.all([
    startServer(),
    startServer(['coordinator', '--database-url', catalog.url]),
  ]);
  [broker, warehouse, client] = await Promise.all([
    startServer(['broker', '--coordinator', coordinator.url]),
    buildWarehouse(),
    startClient(serve.url),
  ]);
}, 400_000);

afterAll(async () => {
  await Promise.all([client, serve, broker].map((each) => each?.stop()));
  await coordinator?.stop();
  await Promise.all([catalog?.drop(), warehouse?.remove()]);
});

const renameEmail = {
  'fct_orders.sql': (sql) => sql.replace('c.email', 'c.email as contact'),
  'schema.yml': (yaml) => yaml.replace('name: email', 'name: contact'),
};
const PULL_REQUESTS = {
  unchanged: { schema: 'ci_1', edits: {} },
  renamed: { schema: 'ci_2', edits: renameEmail },
  unbuilt: { edits: renameEmail },
  deleted: {
    schema: 'ci_3',
    edits: { 'fct_orders.sql': null, 'revenue.sql': null, 'schema.yml': (yaml) => yaml.split('models:')[0] },
  },
  // A new column, a dropped one that nothing reads, and a rename together with its one reader.
  harmless: {
    schema: 'ci_4',
    edits: {
      'stg_orders.sql': (sql) => sql.replace('amount', 'amount as price'),
      'fct_orders.sql': (sql) => sql.replace('o.amount, c.email', 'o.price as amount, c.email, c.country'),
      'revenue.sql': (sql) => sql.replace(', sum(amount) as total', ''),
    },
  },
};
let pullRequests;

describe.each([
  ['the warehouse, then dbt, on serve', ['postgres', 'dbt'], () => serve],
  ['dbt, then the warehouse, through a separate broker', ['dbt', 'postgres'], () => broker],
])('ingesting %s', (_name, order, server) => {
  const read = async (route, table, query = '', platform = 'postgres') => {
    const reply = await server().get(
      `/api/v1/${route}/${encodeURIComponent(warehouse.urnOf(table, platform))}?${query}`,
    );
    expect(reply).toMatchObject({ status: 200 });
    return reply.body;
  };
  const search = async (query) => (await server().get(`/api/v1/search?type=dataset&${query}`)).body;
  const tableOf = (urn) => urn.split(',')[1].replace(/^\w+\./, '');

  beforeAll(async () => {
    for (const connector of order) {
      const sink = { type: 'datahub-rest', config: { server: server().url } };
      const recipe = client.file('recipe.yml', { source: warehouse.sources[connector], sink });
      await client.cli('ingest', '--config', recipe, '--no-spinner', '--no-progress');
    }
  }, 300_000);

  it('rejects nothing', async () => {
    expect((await server().get('/api/v1/rejections')).body.rejections).toEqual([]);
  });

  it('counts six tables under eleven names', async () => {
    expect((await search('')).total).toBe(11);
    const { total, results } = await search('merge=true');
    expect(total).toBe(6);
    expect(Object.fromEntries(results.map(({ urn, names }) => [tableOf(urn), names.length]))).toEqual({
      'raw.customers': 2,
      'raw.orders': 2,
      'marts.stg_orders': 2,
      'marts.fct_orders': 2,
      'marts.revenue': 2,
      'bi.receipts': 1,
    });
  });

  it("filters the warehouse's tables by what only dbt says", async () => {
    const found = async (filter) =>
      (await search(`merge=true&filter=platform:postgres&filter=${filter}`)).results.map(({ urn }) => tableOf(urn));
    expect(await found('hasFailingAssertions:true')).toEqual(['marts.fct_orders']);
    expect(await found('tags:urn:li:tag:dbt:gold')).toEqual(['marts.fct_orders']);
    expect((await found('-tags:urn:li:tag:dbt:gold')).sort()).toEqual([
      'bi.receipts',
      'marts.revenue',
      'marts.stg_orders',
      'raw.customers',
      'raw.orders',
    ]);
  });

  it.each(['postgres', 'dbt'])("shows dbt's tests and the warehouse's profile under the %s name", async (platform) => {
    const asset = await read('assets', 'marts.fct_orders', '', platform);
    expect(asset).toMatchObject({
      urn: warehouse.urnOf('marts.fct_orders'),
      description: { text: 'One row for each order.', from: [{ urn: warehouse.urnOf('marts.fct_orders', 'dbt') }] },
      owners: [{ owner: 'urn:li:corpuser:finance' }],
      tags: [{ urn: 'urn:li:tag:dbt:gold' }],
      assertions: [{ result: { type: 'FAILURE' } }, { result: { type: 'SUCCESS' } }],
      profile: { columnCount: 4, from: [{ urn: warehouse.urnOf('marts.fct_orders') }] },
    });
    expect(asset.columns.map(({ fieldPath, description }) => [fieldPath, description?.text])).toEqual([
      ['order_id', undefined],
      ['customer_id', undefined],
      ['amount', undefined],
      ['email', 'Where the receipt goes.'],
    ]);
  });

  it('draws one node for each table', async () => {
    const { nodes, edges } = await read('lineage', 'raw.orders', 'merge=true');
    expect(nodes.map(({ urn, distance }) => `${distance} ${tableOf(urn)}`).sort()).toEqual([
      '0 raw.orders',
      '1 marts.stg_orders',
      '2 marts.fct_orders',
      '3 bi.receipts',
      '3 marts.revenue',
    ]);
    expect(edges.map(({ upstream, downstream }) => `${tableOf(upstream)} > ${tableOf(downstream)}`).sort()).toEqual([
      'marts.fct_orders > bi.receipts',
      'marts.fct_orders > marts.revenue',
      'marts.stg_orders > marts.fct_orders',
      'raw.orders > marts.stg_orders',
    ]);
  });

  it.each([
    ['raw.customers', '', ['1 marts.fct_orders', '2 bi.receipts', '2 marts.revenue']],
    ['raw.customers', 'column=email', ['1 marts.fct_orders', '2 bi.receipts']],
    ['raw.customers', 'column=country', []],
    ['raw.orders', 'column=amount', ['1 marts.stg_orders', '2 marts.fct_orders', '3 marts.revenue']],
  ])('gives the impact of %s %s', async (table, query, expected) => {
    const { assets, truncated } = await read('impact', table, query);
    expect(assets.map(({ urn, distance }) => `${distance} ${tableOf(urn)}`).sort()).toEqual(expected);
    expect(assets.filter(({ traced }) => traced === false)).toEqual([]);
    expect(truncated).toBe(false);
  });

  describe('the gate', () => {
    beforeAll(async () => {
      pullRequests ??= await buildPullRequests(warehouse, client, PULL_REQUESTS);
    }, 400_000);

    const gate = async (name, ...args) => {
      const { code, stdout } = await runCli(['gate', pullRequests[name], '--server', server().url, '--json', ...args]);
      const { breaks, ...report } = JSON.parse(stdout);
      const lines = breaks.map(({ urn, kind, column = '*', affected }) =>
        [kind, `${tableOf(urn)}.${column}`, ...affected.map((asset) => `> ${tableOf(asset.urn)}`)].join(' '),
      );
      return { ...report, code, breaks: lines.sort() };
    };

    it.each([
      ['passes an unchanged project', 'unchanged', 0, []],
      ['fails a rename built in a CI schema', 'renamed', 1, ['columnDropped marts.fct_orders.email > bi.receipts']],
      ['fails a rename that was not built', 'unbuilt', 1, ['lineageLost marts.fct_orders.email > bi.receipts']],
      [
        'fails a deleted model that a view reads',
        'deleted',
        1,
        ['entityRemoved marts.fct_orders.* > bi.receipts', 'entityRemoved marts.revenue.*'],
      ],
      [
        'passes a new column, and dropped ones that nothing reads any more',
        'harmless',
        0,
        ['columnDropped marts.revenue.total', 'columnDropped marts.stg_orders.amount'],
      ],
    ])('%s', async (_title, name, code, breaks) => {
      const { schema } = PULL_REQUESTS[name];
      const report = await gate(name, '--pipeline', 'dbt', ...(schema ? ['--map', `${schema}=marts`] : []));
      expect(report).toMatchObject({ code, breaks, doubts: [], warnings: [] });
    });

    it('suggests the mapping of a CI schema', async () => {
      expect((await gate('renamed')).suggestedMaps).toEqual(['ci_2=marts']);
    });
  });

  it('has a replica that a rebuild would give', async () => {
    expect(await runCli(['verify', '--server', server().url])).toMatchObject({ code: 0 });
  });
});

describe("dbt-ol's events, after the connectors", () => {
  const datasets = async (query) =>
    (await serve.get(`/api/v1/search?type=dataset&sort=urn&${query}`)).body.results.map(({ urn }) => urn);
  const entity = async (urn) => (await serve.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).body.aspects;
  const ingest = () => runCli(['ingest', warehouse.eventsFile, '--server', serve.url]);

  it('add no twin, and leave the schemas as they are', async () => {
    const orders = warehouse.urnOf('marts.fct_orders');
    const state = async () => [await datasets(''), await datasets('merge=true'), (await entity(orders)).schemaMetadata];
    const before = await state();
    expect(before[1]).toHaveLength(6);
    expect(await ingest()).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\d applied, 0 unchanged, 0 rejected/),
    });
    expect(await state()).toEqual(before);
  });

  it("put each model's job between the warehouse's own tables", async () => {
    const { results } = (await serve.get('/api/v1/search?type=dataJob')).body;
    const { urn } = results.find(({ name }) => name.endsWith('.fct_orders'));
    const edges = (...tables) => tables.map((table) => ({ destinationUrn: warehouse.urnOf(table) }));
    expect((await entity(urn)).dataJobInputOutput.value).toMatchObject({
      inputDatasetEdges: edges('marts.stg_orders', 'raw.customers'),
      outputDatasetEdges: edges('marts.fct_orders'),
    });
    expect((await serve.get('/api/v1/search?type=dataFlow')).body.results).toMatchObject([{ name: 'dbt-run-shop' }]);
  });

  it('keep the impact of a column to the tables that read it', async () => {
    const { assets } = (
      await serve.get(`/api/v1/impact/${encodeURIComponent(warehouse.urnOf('raw.customers'))}?column=email`)
    ).body;
    expect(assets.map(({ urn }) => urn).filter((urn) => urn.startsWith('urn:li:dataset:'))).toEqual(
      ['marts.fct_orders', 'bi.receipts'].map((table) => warehouse.urnOf(table)),
    );
  });

  it('log nothing the second time', async () => {
    expect((await ingest()).stdout).toMatch(/^0 applied, [1-9]\d* unchanged, 0 rejected/);
  });
});
