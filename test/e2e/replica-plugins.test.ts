import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { datasetUrn, eventually, mcp, scratchFolder, startServer } from '../support/server.js';

// The tests are the steps of one story: `serve` with a custom model, and a broker that gets its files late.
const [models, brokerModels] = [scratchFolder(), scratchFolder()];
let serve: Awaited<ReturnType<typeof startServer>>;
let broker: typeof serve;

const schema = (annotation: string) => `namespace acme
@Aspect.name = "sla"
record Sla {
  hours: int
  ${annotation}
  team: string
}`;
const effect = (factor: number) => `export const profile = {
  derive({ urn, sequence, value }) {
    if (value.hours < 0) throw new Error('hours are negative');
    return [{ urn, aspectName: 'datasetProfile', value: { timestampMillis: sequence, rowCount: value.hours * ${factor} } }];
  },
};`;
const REGISTRY = `id: sla
entities:
  - { name: dataset, aspects: [sla] }
plugins:
  mclSideEffects:
    - { className: profile, file: profile.js, supportedOperations: [UPSERT], supportedEntityAspectNames: [{ aspectName: sla }] }
`;

function save(folder: string, file: string, text: string): void {
  mkdirSync(join(folder, 'sla'), { recursive: true });
  writeFileSync(join(folder, '.saving'), text);
  renameSync(join(folder, '.saving'), join(folder, 'sla', file));
}

const orders = datasetUrn('orders');
const showsPoints = (server: typeof serve, rowCounts: number[]) =>
  eventually(async () => {
    const { points } = (await server.get(`/api/v1/entities/${encodeURIComponent(orders)}/timeseries/datasetProfile`))
      .body;
    expect(points.map(({ value }: { value: { rowCount: number } }) => value.rowCount)).toEqual(rowCounts);
  });

beforeAll(async () => {
  save(models, 'Sla.pdl', schema(''));
  save(models, 'profile.js', effect(1));
  save(models, 'entity-registry.yml', REGISTRY);
  serve = await startServer(['serve', '--models', models]);
  broker = await startServer(['broker', '--coordinator', serve.url, '--models', brokerModels]);
});

afterAll(async () => {
  await Promise.all([broker.stop(), serve.stop()]);
  for (const folder of [models, brokerModels]) rmSync(folder, { recursive: true });
});

it('shows derived points, and counts and shows a side effect that fails', async () => {
  await serve.write(mcp(orders, 'sla', { hours: -1, team: 'walrus' }));
  await serve.write(mcp(orders, 'sla', { hours: 4, team: 'walrus' }));
  await showsPoints(serve, [4]);
  expect((await serve.get('/api/v1/replica')).body.pluginFailures).toEqual([
    { plugin: 'profile', count: 1, sequence: expect.any(Number), message: 'hours are negative' },
  ]);
  expect((await serve.get('/metrics')).text).toContain('cadastre_replica_plugin_failures{plugin="profile"} 1');
  await eventually(() => expect(serve.output.stderr).toContain('hours are negative'));
});

it("is not ready without a plugin's code, says which, and derives what it missed once the code is there", async () => {
  await eventually(async () =>
    expect((await broker.get('/ready')).body.checks.replica).toContain('lacks plugin "profile"'),
  );
  cpSync(models, brokerModels, { recursive: true });
  await showsPoints(broker, [4]);
  await eventually(async () => expect((await broker.get('/ready')).status).toBe(200));
});

it('indexes stored values again when an annotation is added', async () => {
  expect((await serve.get('/api/v1/search?q=walrus')).body.total).toBe(0);
  save(models, 'Sla.pdl', schema('@Searchable = {}'));
  for (const server of [serve, broker]) {
    await eventually(async () =>
      expect((await server.get('/api/v1/search?q=walrus')).body.results).toMatchObject([{ urn: orders }]),
    );
  }
});

it('derives again with new code, also on a broker that gets the file after the model', async () => {
  save(models, 'profile.js', effect(10));
  await showsPoints(serve, [40]);
  const { sequence } = (await serve.get('/api/v1/replica')).body;
  await eventually(async () =>
    expect((await broker.get('/api/v1/replica')).body).toMatchObject({ sequence, rebuilding: false }),
  );
  save(brokerModels, 'profile.js', readFileSync(join(models, 'sla', 'profile.js'), 'utf8'));
  await showsPoints(broker, [40]);
});

it('adds impact to a dry run once, in serve and through a broker in front of it', async () => {
  const report = datasetUrn('report');
  await serve.write(mcp(report, 'upstreamLineage', { upstreams: [{ dataset: orders, type: 'VIEW' }] }));
  for (const server of [serve, broker]) {
    await eventually(async () => {
      const { body } = await server.post('/api/v1/proposals?dryRun', [mcp(orders, 'status', { removed: true })]);
      expect(body.impact).toMatchObject([
        { urn: orders, breaking: [{ kind: 'entityRemoved' }], downstream: [{ urn: report }] },
      ]);
    });
  }
});
