import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { createDatabase } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, startServer } from '../support/server.js';

let database, server;
beforeEach(async () => (database = await createDatabase()));
afterEach(async () => {
  await server?.stop();
  await database.drop();
});

const [orders, report, gone] = ['orders', 'report', 'gone'].map((name) => datasetUrn(`shop.${name}`));
const pathOf = (urn) => `/api/v1/entities/${encodeURIComponent(urn)}`;

async function expectTheCatalogWhole() {
  server = await startServer(['serve', '--database-url', database.url]);
  const read = async (path) => (await server.get(path)).body;
  const { changes } = await read(`${pathOf(orders)}/history?aspect=datasetProperties`);
  expect(changes.map(({ version, value }) => [version, value.description])).toEqual([
    [5, 'current'],
    [4, 'undone'],
    [3, 'current'],
    [2, '订单 \0 🚀'],
  ]);
  const points = await server.get(`${pathOf(orders)}/timeseries/datasetProfile`);
  expect(points.text.match(/(?<="rowCount":)\d+/g)).toEqual(['9223372036854775807', '2']);
  expect(await read(pathOf(gone))).toMatchObject({ status: 404 });
  expect(await read('/druid/coordinator/v1/catalog/schemas/druid/tables/clicks')).toMatchObject({
    columns: [{ name: '__time' }],
  });

  await eventually(async () =>
    expect((await read('/api/v1/search?q=orders&type=dataset')).results).toMatchObject([{ urn: orders }]),
  );
  expect((await read(`/api/v1/lineage/${encodeURIComponent(orders)}`)).edges).toEqual([
    { upstream: orders, downstream: report },
  ]);
  expect((await server.post('/api/v1/runs/third/rollback')).body).toMatchObject({ restored: 1 });
  expect((await runCli(['verify', '--server', server.url])).code).toBe(0);
}

/** In format 2 a person has added one tag to those of a pipeline, and removed another. */
async function expectTheEditsKept() {
  const tags = ['ingested', 'unwanted', 'new'].map((name) => ({ tag: `urn:li:tag:${name}` }));
  const systemMetadata = { runId: 'night-3', pipelineName: 'nightly' };
  await server.write(mcp(report, 'globalTags', { tags }, { systemMetadata }));
  const { text } = await server.get(`${pathOf(report)}?aspect=globalTags`);
  expect(text.match(/(?<=urn:li:tag:)\w+/g).sort()).toEqual(['edited', 'ingested', 'new']);
}

describe.each([1, 2])('data in format %i', (format) => {
  // Both files were made from one catalog by the release that introduced the format. They never change.
  const fixture = (name) => join(ROOT, `test/fixtures/format-${format}`, name);

  it('opens from an export', async () => {
    expect(await runCli(['import', fixture('log.jsonl.gz'), '--database-url', database.url])).toMatchObject({
      code: 0,
    });
    await expectTheCatalogWhole();
    if (format > 1) await expectTheEditsKept();
  });

  it('opens from an SQL dump', async () => {
    await database.query(gunzipSync(readFileSync(fixture('database.sql.gz'))).toString());
    await expectTheCatalogWhole();
    if (format > 1) await expectTheEditsKept();
    expect((await server.get('/api/v1/rejections')).body.rejections).toMatchObject([{ urn: gone, code: 'notFound' }]);
  });
});
