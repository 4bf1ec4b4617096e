import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { python } from '../support/datahub.js';
import { createDatabase } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

const [models, staging] = [scratchFolder(), scratchFolder()];
const orders = datasetUrn('orders');
const role = 'urn:li:dataHubRole:auditor';
let client: { folder: string; entities: number; aspects: number };
let database: Awaited<ReturnType<typeof createDatabase>>;
let server: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  const { stdout } = await python(`
import json, os
import datahub.metadata.schema_classes as model
print(json.dumps({"folder": os.path.dirname(model.__file__), "entities": len(model.KEY_ASPECTS), "aspects": len(model.ASPECT_CLASSES)}))`);
  client = JSON.parse(stdout);
  database = await createDatabase();
  server = await startServer(['serve', '--database-url', database.url, '--models', models]);
}, 600_000);

afterAll(async () => {
  await server.stop();
  await database.drop();
  for (const folder of [models, staging]) rmSync(folder, { recursive: true });
});

const status = async () =>
  Object.values((await server.get('/config')).body.models).map((versions) => Object.values(versions as object)[0])[0];
const stored = async (urn: string) => (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).body.aspects;

it.each(['.', 'schemas'])("finds every entity type and aspect of the client's model in %s", async (part) => {
  const { stdout, stderr } = await runCli(['model', 'check', join(client.folder, part), '--json']);
  expect([JSON.parse(stdout), stderr]).toEqual([{ entities: client.entities, aspects: client.aspects }, '']);
});

it('refuses a take-over that a stored value would not fit, and only while that value is stored', async () => {
  await server.write(mcp(orders, 'ownership', { owners: [{ owner: 'urn:li:corpuser:ada', type: 'DATA_STEWARD' }] }));
  cpSync(join(client.folder, 'schema.avsc'), join(staging, 'schema.avsc'));
  const withoutSymbol = readFileSync(join(staging, 'schema.avsc'), 'utf8').replaceAll('"DATA_STEWARD",', '');
  writeFileSync(join(models, 'schema.avsc'), withoutSymbol);
  await eventually(async () =>
    expect((await status())?.failureReason).toMatch(
      /schema\.avsc:\d+:\d+: a stored value of ownership would no longer fit.*orders.*"DATA_STEWARD"/,
    ),
  );

  await server.write(mcp(orders, 'ownership', { owners: [{ owner: 'urn:li:corpuser:ada', type: 'TECHNICAL_OWNER' }] }));
  writeFileSync(join(models, 'schema.avsc'), withoutSymbol);
  await eventually(async () => expect(await status()).toMatchObject({ loadResult: 'SUCCESS' }));
});

it('serves the whole model unchanged, with earlier data and the built-in plugins', async () => {
  const commit = async () => (await server.get('/config')).body.versions['acryldata/datahub'].commit;
  const before = await commit();
  cpSync(join(client.folder, 'schemas'), join(staging, 'schemas'), { recursive: true });
  renameSync(join(staging, 'schema.avsc'), join(models, 'schema.avsc'));
  renameSync(join(staging, 'schemas'), join(models, 'schemas'));
  await eventually(async () => expect(await commit()).not.toBe(before));

  await server.write(mcp(role, 'dataHubRoleInfo', { name: 'Quarterly auditor', description: '', editable: false }));
  await eventually(async () =>
    expect((await server.get('/api/v1/search?q=quarterly')).body.results).toMatchObject([{ urn: role }]),
  );
  expect((await stored(orders)).ownership.value.owners).toHaveLength(1);

  const fresh = datasetUrn('fresh');
  await server.write(mcp(fresh, 'ownership', { owners: [{ owner: 'urn:li:corpuser:ada', type: 'DATA_STEWARD' }] }));
  const aspects = await stored(fresh);
  expect(Object.values(aspects.ownership.value.ownerTypes)).toEqual([['urn:li:corpuser:ada']]);
  expect(aspects.dataPlatformInstance.value).toEqual({ platform: 'urn:li:dataPlatform:postgres' });
});

it('keeps what Avro cannot say, such as that a member of a union is a dataset URN', async () => {
  const chart = { title: 't', description: '', lastModified: {}, inputs: [{ string: 'urn:li:dataset:(hive,a,PROD)' }] };
  expect((await server.post('/api/v1/proposals', [mcp('urn:li:chart:(looker,1)', 'chartInfo', chart)])).text).toContain(
    'must be urn:li:dataPlatform',
  );
});
