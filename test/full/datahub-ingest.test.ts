import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { datahub, datahubIngest } from '../support/datahub.js';
import { createDatabase, type TestDatabase } from '../support/postgres.js';
import { datasetUrn, ROOT, startServer } from '../support/server.js';

let catalog: TestDatabase;
let shop: TestDatabase;
let server: Awaited<ReturnType<typeof startServer>>;

const found = async (text: string) =>
  (await server.get(`/api/v1/search?limit=100&q=${encodeURIComponent(text)}`)).body.results.map(({ urn }) => urn);
const upstreamOf = async (urn: string) =>
  (await server.get(`/api/v1/lineage/${encodeURIComponent(urn)}?direction=upstream`)).body;

beforeAll(async () => {
  [catalog, shop] = await Promise.all([createDatabase(), createDatabase()]);
  server = await startServer(['serve', '--database-url', catalog.url]);
});
afterAll(async () => {
  await server.stop();
  await Promise.all([catalog.drop(), shop.drop()]);
});

it('ingests a file source, which search and lineage then find', async () => {
  const [raw, report] = [datasetUrn('lake.clicks', 'hive'), datasetUrn('mart.点击 report', 'hive')];
  const snapshot = (urn: string, aspects: object[]) => ({
    proposedSnapshot: { 'com.linkedin.pegasus2avro.metadata.snapshot.DatasetSnapshot': { urn, aspects } },
  });
  const upstreams = [{ dataset: raw, type: 'TRANSFORMED' }];
  const records = [
    snapshot(raw, [{ 'com.linkedin.pegasus2avro.dataset.DatasetProperties': { description: 'Clickstream torrent' } }]),
    {
      entityType: 'dataset',
      entityUrn: report,
      changeType: 'UPSERT',
      aspectName: 'upstreamLineage',
      aspect: { json: { upstreams } },
    },
  ];
  const source = { type: 'file', config: { path: 'records.json' } };
  await datahubIngest({ source }, { server: server.url, files: { 'records.json': JSON.stringify(records) } });

  expect(await found('torrent')).toEqual([raw]);
  expect((await upstreamOf(report)).edges).toMatchObject([{ upstream: raw, downstream: report }]);
});

it("ingests the example company's warehouse without a rejection", async () => {
  const source = { type: 'file', config: { path: join(ROOT, 'examples/demo/05-warehouse.json') } };
  const { stdout } = await datahubIngest({ source }, { server: server.url });
  expect(stdout).toMatch(/Pipeline finished successfully/);
  expect((await server.get('/api/v1/rejections')).body.rejections).toEqual([]);
});

describe('a crawl of a real Postgres', () => {
  const urnOf = (table: string) => datasetUrn(`${new URL(shop.url).pathname.slice(1)}.public.${table}`);

  beforeAll(async () => {
    await shop.query(`
      CREATE TABLE orders (id bigint PRIMARY KEY, voucher_code text, total numeric);
      COMMENT ON TABLE orders IS 'Every checkout, abandoned ones included';
      CREATE VIEW large_orders AS SELECT id, total FROM orders WHERE total > 100`);
    const { host, username, pathname } = new URL(shop.url);
    const config = { host_port: host, username, database: pathname.slice(1) };
    await datahubIngest({ source: { type: 'postgres', config } }, { server: server.url });
  });

  it('is found by description, by column and by lineage', async () => {
    expect(await found('abandoned checkout')).toEqual([urnOf('orders')]);
    expect(await found('voucher_code')).toContain(urnOf('orders'));
    expect((await upstreamOf(urnOf('large_orders'))).edges).toMatchObject([
      { upstream: urnOf('orders'), downstream: urnOf('large_orders') },
    ]);
  });

  it('is read by datahub get', async () => {
    const { stdout } = await datahub(['get', '--urn', urnOf('orders')], { server: server.url });
    const { datasetProperties, schemaMetadata } = JSON.parse(stdout);
    expect(datasetProperties.description).toBe('Every checkout, abandoned ones included');
    expect(schemaMetadata.fields.map(({ fieldPath }) => fieldPath)).toEqual(['id', 'voucher_code', 'total']);
  });

  it('is changed by datahub put', async () => {
    const files = { 'aspect.json': JSON.stringify({ description: 'Reconciled fortnightly' }) };
    const aspect = ['--aspect', 'editableDatasetProperties', '--aspect-data', 'aspect.json'];
    await datahub(['put', '--urn', urnOf('orders'), ...aspect], { server: server.url, files });
    expect(await found('fortnightly')).toEqual([urnOf('orders')]);
  });

  it('is told from what is not there by datahub exists', async () => {
    const exists = async (table: string) =>
      (await datahub(['exists', '--urn', urnOf(table)], { server: server.url })).stdout;
    expect(await Promise.all([exists('orders'), exists('refunds')])).toEqual(['true\n', 'false\n']);
  });
});
