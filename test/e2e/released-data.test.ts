import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { copyBlankDatabase } from '../support/blank-database.js';
import { unpackFolder } from '../support/packed-folder.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';
import { tablePath } from '../support/tables.js';

// Release 0.1.0 made both from one catalog: the folder of a stopped `cadastre serve`, and its export. They never change.
const fixture = (name) => join(ROOT, 'test/fixtures/release-0.1.0', name);

let data, server;
beforeEach(() => void (data = scratchFolder()));
afterEach(async () => {
  await server?.stop();
  rmSync(data, { recursive: true, force: true });
});

const [orders, report, secret] = ['orders', 'report', 'secret'].map((name) => datasetUrn(`shop.${name}`));
const pathOf = (urn) => `/api/v1/entities/${encodeURIComponent(urn)}`;
const read = async (path) => (await server.get(path)).body;
const found = async (text) => (await read(`/api/v1/search?q=${text}&type=dataset`)).results.map(({ urn }) => urn);
const expectToVerify = async () => expect(await runCli(['verify', '--server', server.url])).toMatchObject({ code: 0 });

async function expectTheCatalogWhole() {
  server = await startServer(['serve', '--data', data]);
  await eventually(async () => expect((await server.get('/ready')).status).toBe(200));

  // Version 1 was trimmed, and version 5 is the rollback of the run that wrote version 4.
  const { changes } = await read(`${pathOf(orders)}/history?aspect=datasetProperties`);
  expect(changes.map(({ version, value }) => [version, value.description])).toEqual([
    [5, 'Every purchase'],
    [4, 'undone'],
    [3, 'Every purchase'],
    [2, '订单 \0 🚀'],
  ]);
  expect((await server.get(`${pathOf(orders)}?asOf=1`)).status).toBe(410);
  const points = await server.get(`${pathOf(orders)}/timeseries/datasetProfile`);
  expect(points.text.match(/(?<="rowCount":)\d+/g)).toEqual(['9223372036854775807', '2']);
  expect(await read(tablePath('clicks'))).toMatchObject({ columns: [{ name: '__time' }, { name: 'page' }] });

  expect((await server.get(pathOf(secret))).status).toBe(404);
  const purged = await server.get(`${pathOf(secret)}/history`);
  expect(purged.body.changes).toContainEqual(expect.objectContaining({ erased: 'purged' }));
  expect(purged.text).not.toContain('confidential');

  expect(await found('purchase')).toEqual([orders]);
  expect((await read(`/api/v1/lineage/${encodeURIComponent(report)}?direction=upstream`)).edges).toEqual([
    { upstream: orders, downstream: report },
  ]);
  await expectToVerify();

  expect((await server.post('/api/v1/runs/third/rollback')).body).toMatchObject({ restored: 1 });
  const { results } = await server.write(mcp(orders, 'datasetProperties', { description: 'Every refund' }));
  expect(results).toMatchObject([{ status: 'applied', version: 7 }]);
  expect([await found('refund'), await found('purchase')]).toEqual([[orders], []]);
  await expectToVerify();

  // That release logged a person's change as it did a script's. One made after the upgrade outlasts a run.
  const { sources } = await read(`${pathOf(report)}?sources=true`);
  expect(sources.upstreamLineage[0].statedBy).toMatchObject([{ kind: expect.stringMatching(/script|pipeline/) }]);
  const { upstreams } = (await read(pathOf(report))).aspects.upstreamLineage.value;
  const added = { dataset: datasetUrn('shop.refunds'), type: 'VIEW' };
  await server.post('/api/v1/proposals?edit=true', [
    mcp(report, 'upstreamLineage', { upstreams: [...upstreams, added] }),
  ]);
  await server.write(mcp(report, 'upstreamLineage', { upstreams: [] }, { systemMetadata: { runId: 'later' } }));
  expect((await read(pathOf(report))).aspects.upstreamLineage.value).toEqual({ upstreams: [added] });

  // That release's model had no such aspect.
  await server.write(
    mcp(orders, 'testResults', { failing: [{ test: 'urn:li:test:t', type: 'FAILURE' }], passing: [] }),
  );
  await eventually(async () => expect(await found('*&filter=hasFailingTests:true')).toEqual([orders]));
}

describe('data of release 0.1.0', () => {
  it('opens from a data folder', async () => {
    unpackFolder(fixture('data-folder.tar.br'), data);
    await expectTheCatalogWhole();
  });

  it('opens from an export', async () => {
    copyBlankDatabase(ROOT, data);
    expect(await runCli(['import', fixture('log.jsonl.gz'), '--data', data])).toMatchObject({ code: 0 });
    await expectTheCatalogWhole();
  });
});
