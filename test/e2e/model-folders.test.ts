import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

// The tests are the steps of one story, on one coordinator.
const [data, models] = [scratchFolder(), scratchFolder()];
const start = () => startServer(['coordinator', '--data', data, '--models', models]);
let server: Awaited<ReturnType<typeof start>>;

beforeAll(async () => void (server = await start()));
afterAll(async () => {
  await server.stop();
  for (const folder of [data, models]) rmSync(folder, { recursive: true });
});

/** Puts a whole file in place at once, so that a slow test cannot show the server half of it. */
function save(registry: string, file: string, text: string): void {
  mkdirSync(join(models, registry), { recursive: true });
  writeFileSync(join(models, '.saving'), text);
  renameSync(join(models, '.saving'), join(models, registry, file));
}
const schema = (aspect: string, fields: string) =>
  `namespace acme\n@Aspect.name = "${aspect}"\nrecord ${aspect.toUpperCase()} {\n${fields}\n}`;
const listing = (aspect: string) => `entities:\n  - name: dataset\n    aspects: [${aspect}]\n`;
const rule = (message: string) =>
  `export const rule = { preCommit: ({ value }) => (value.hours < 0 ? '${message}' : undefined) };`;
const PLUGINS =
  'plugins:\n  aspectPayloadValidators:\n    - {className: rule, file: rule.js, supportedEntityAspectNames: [{aspectName: sla}]}\n';

const statusOf = async (registry: string) => (await server.get('/config')).body.models[registry]?.['0.0.0-dev'];
const reports = (registry: string, status: Record<string, unknown>) =>
  eventually(async () => expect(await statusOf(registry)).toMatchObject(status));
const refuses = (registry: string, reason: string) =>
  reports(registry, { loadResult: 'FAILURE', failureReason: expect.stringContaining(reason) });
const write = (aspect: string, value: object) =>
  server.post('/api/v1/proposals', [mcp(datasetUrn('orders'), aspect, value)]);
const head = async () => (await server.get('/api/v1/changes?limit=0')).body.head;

it('serves a registry that is dropped into its folder, and reports it with its plugins', async () => {
  expect((await server.get('/config')).body).toMatchObject({
    models: {},
    builtInModels: { core: { '0.0.0-dev': { loadResult: 'SUCCESS' } } },
  });
  expect((await write('sla', { hours: 1 })).status).toBe(422);
  save('sla', 'Sla.pdl', schema('sla', 'hours: int'));
  save('sla', 'rule.js', rule('too early'));
  save('sla', 'entity-registry.yml', listing('sla') + PLUGINS);
  await reports('sla', {
    loadResult: 'SUCCESS',
    registryLocation: join(models, 'sla'),
    plugins: { validatorCount: 1, validatorClasses: ['rule'] },
  });
  expect((await write('sla', { hours: 1 })).status).toBe(200);
});

it("runs a plugin's saved code, and keeps the last good code if that is broken", async () => {
  save('sla', 'rule.js', rule('not negative'));
  await eventually(async () => expect((await write('sla', { hours: -1 })).text).toContain('not negative'));
  save('sla', 'rule.js', 'export const = ;');
  await refuses('sla', 'entity-registry.yml:6:7: plugin "rule"');
  expect((await write('sla', { hours: -1 })).text).toContain('not negative');
  save('sla', 'rule.js', rule('not negative'));
  await reports('sla', { loadResult: 'SUCCESS', failureCount: 0 });
});

it('logs and runs a saved JSON or CommonJS file that a plugin imports', async () => {
  const refusesWith = (text: string) =>
    eventually(async () => expect((await write('sla', { hours: -1 })).text).toContain(text));
  save('sla', 'first.json', '{"word": "too"}');
  save('sla', 'second.cjs', "exports.second = 'early';");
  const imports = "import first from './first.json';\nimport { second } from './second.cjs';\n";
  save(
    'sla',
    'rule.js',
    `${imports}export const rule = { preCommit: ({ value }) => value.hours < 0 && first.word + ' ' + second };`,
  );
  await refusesWith('too early');

  const before = await head();
  save('sla', 'first.json', '{"word": "far too"}');
  await refusesWith('far too early');
  expect(await head()).toBe(before + 1);
  save('sla', 'second.cjs', "exports.second = 'low';");
  await refusesWith('far too low');
});

it('refuses a broken or incompatible schema with its file, line and reason, and logs nothing', async () => {
  const before = await head();
  save('sla', 'Sla.pdl', schema('sla', 'hours: Duraton'));
  await refuses('sla', 'Sla.pdl:4:8: unknown type "Duraton"');
  save('sla', 'Sla.pdl', schema('sla', 'hours: string'));
  await refuses('sla', 'Sla.pdl:4:1: sla is not compatible');
  expect(await head()).toBe(before);
  expect(server.output.stderr).toContain('changed from int to string');
  expect((await write('sla', { hours: 2 })).status).toBe(200);
});

it('still serves the last good model after a restart, until a compatible change is saved', async () => {
  await server.kill();
  server = await start();
  expect(await statusOf('sla')).toMatchObject({ loadResult: 'FAILURE', serving: true });
  expect((await server.get('/ready')).status).toBe(200);
  expect([(await write('sla', { hours: 3 })).status, (await write('sla', { hours: 'x' })).status]).toEqual([200, 422]);

  save('sla', 'Sla.pdl', schema('sla', 'hours: int\nnote: optional string'));
  await reports('sla', { loadResult: 'SUCCESS' });
  expect((await write('sla', { hours: 3, note: 1 })).text).toContain('note: expected a string');
});

it('lets no new registry that is broken hold up another', async () => {
  save('broken', 'entity-registry.yml', listing('nothing'));
  save('cost', 'Cost.pdl', schema('price', 'euros: int'));
  save('cost', 'entity-registry.yml', listing('price'));
  await reports('cost', { loadResult: 'SUCCESS' });
  expect(await statusOf('broken')).toMatchObject({ loadResult: 'FAILURE', serving: false });
});

it('lets a registry go only if nothing is stored in it', async () => {
  for (const registry of ['broken', 'cost']) renameSync(join(models, registry), join(models, `.${registry}`));
  await eventually(async () => expect(Object.keys((await server.get('/config')).body.models)).toEqual(['sla']));
  renameSync(join(models, 'sla'), join(models, '.sla'));
  await refuses('sla', 'dataset no longer has the aspect sla, but values of it are stored');
  expect((await write('sla', { hours: 4 })).status).toBe(200);
});

it('does not start with a folder that does not exist', async () => {
  await server.stop();
  const { code, stderr } = await runCli([
    'coordinator',
    '--port',
    '0',
    '--data',
    data,
    '--models',
    join(models, 'missing'),
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^cadastre: --models .*missing: cannot read this model folder/),
  ]);
});
