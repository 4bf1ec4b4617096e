import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { copyBlankDatabase } from '../support/blank-database.js';
import { untilReady } from '../support/kafka.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const [data, mapping] = [join(folder, 'data'), join(folder, 'mapping.yml')];
let server;

async function start(...flags) {
  server = await startServer(['serve', '--data', data, '--openlineage', mapping, ...flags]);
  await untilReady(server);
}

beforeAll(async () => {
  writeFileSync(mapping, "namespaces:\n  - { match: 'mysql://staging*', instance: eu, env: DEV }\n");
  copyBlankDatabase(ROOT, data);
  await start();
});

afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

const table = (name, facets = {}) => ({ namespace: 'postgres://db:5432', name, facets });
const eventOf = (job, run, eventType, second, rest = {}) => ({
  eventType,
  eventTime: new Date(Date.UTC(2026, 2, 1, 0, 0, second)).toISOString(),
  producer: 'https://example.com/etl',
  run: { runId: `${job}-${run}` },
  job: { namespace: 'etl', name: job },
  ...rest,
});
const jobUrn = (name) => `urn:li:dataJob:(urn:li:dataFlow:(openlineage,${name},etl),${name})`;
async function read(route, urn, query = '') {
  const reply = await server.get(`/api/v1/${route}/${encodeURIComponent(urn)}?${query}`);
  expect(reply).toMatchObject({ status: 200 });
  return reply.body;
}
const statusOf = async (urn) => (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).status;
const upstreamOf = async (urn) =>
  (await read('lineage', urn, 'direction=upstream')).nodes.slice(1).map((node) => node.urn);
const head = async () => (await server.get('/sync/head')).body.sequence;

async function send(...events) {
  for (const event of events)
    expect(await server.post('/api/v1/lineage', event)).toMatchObject({ status: 200, text: '' });
}

describe('the routes', () => {
  it("take a gzipped event at DataHub's path, under the mapping file's names", async () => {
    const event = eventOf('zipped', 1, 'COMPLETE', 1, {
      inputs: [{ namespace: 'mysql://staging:3306', name: 'shop.orders' }],
    });
    const reply = await fetch(`${server.url}/openapi/openlineage/api/v1/lineage`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'content-encoding': 'gzip' },
      body: gzipSync(JSON.stringify(event)),
    });
    expect(reply.status).toBe(200);
    expect(await upstreamOf(jobUrn('zipped'))).toEqual([
      'urn:li:dataset:(urn:li:dataPlatform:mysql,eu.shop.orders,DEV)',
    ]);
  });

  it.each([
    ['{', 'the body is not JSON'],
    [undefined, 'an event must be a JSON object'],
    [{ ...eventOf('bad', 1, 'START', 1), eventTime: 5 }, 'eventTime: '],
    [eventOf('bad', 1, 'START', 1, { outputs: [table('é'.repeat(2000))] }), 'outputs[0].name: is over the limit'],
  ])('answer bad event %# with 400 and its cause', async (body, cause) => {
    const before = await head();
    expect(await server.post('/api/v1/lineage', body)).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(cause) },
    });
    expect(await head()).toBe(before);
  });

  it('let each event of a batch stand alone', async () => {
    const good = eventOf('batched', 1, 'START', 1);
    expect((await server.post('/api/v1/lineage/batch', [good, { ...good, job: {} }, good])).body).toEqual({
      status: 'partial_success',
      summary: { received: 3, successful: 2, failed: 1 },
      failed_events: [{ index: 1, reason: 'job.namespace: missing; job.name: missing', retriable: false }],
      unchanged: [2],
    });
    expect((await server.post('/api/v1/lineage/batch', good)).status).toBe(400);
  });
});

it('makes one asset of a path and the table that it is later learnt to be', async () => {
  const path = { namespace: 's3://lake', name: 'sales' };
  const symlinks = { identifiers: [{ namespace: 'hive://meta', name: 'db.sales', type: 'TABLE' }] };
  await send(
    eventOf('reader', 1, 'COMPLETE', 1, { inputs: [path], outputs: [table('report')] }),
    eventOf('writer', 1, 'COMPLETE', 2, { outputs: [{ ...path, facets: { symlinks } }] }),
  );
  const names = [datasetUrn('db.sales', 'hive'), datasetUrn('lake/sales', 's3')];
  expect((await server.get('/api/v1/search?q=sales&type=dataset&merge=true')).body.results).toMatchObject([{ names }]);
  expect(await upstreamOf(datasetUrn('report'))).toEqual([jobUrn('reader'), names[0], jobUrn('writer')]);
});

it('rolls back what one run of a job has changed, and takes its events again', async () => {
  const second = eventOf('undone', 2, 'COMPLETE', 2, { inputs: [table('wrong')] });
  await send(eventOf('undone', 1, 'COMPLETE', 1, { inputs: [table('right')] }), second);
  const listed = async (query) => (await server.get(`/api/v1/runs?${query}`)).body.runs.map(({ runId }) => runId);
  expect(await listed('')).toContain('openlineage-undone-2');
  expect(await listed('jobs=false')).not.toContain('openlineage-undone-2');

  expect((await server.post('/api/v1/runs/openlineage-undone-2/rollback')).status).toBe(200);
  expect(await upstreamOf(jobUrn('undone'))).toEqual([datasetUrn('right')]);
  expect([await statusOf(datasetUrn('wrong')), await statusOf('urn:li:dataProcessInstance:undone-2')]).toEqual([
    404, 404,
  ]);
  await send(second);
  expect(await upstreamOf(jobUrn('undone'))).toEqual([datasetUrn('wrong')]);
});

it('ingests a file of events and proposals, and names the line of a bad event', async () => {
  const event = eventOf('filed', 1, 'COMPLETE', 1, { inputs: [table('from_file')] });
  const records = [
    event,
    mcp(datasetUrn('from_file'), 'globalTags', { tags: [] }),
    { ...event, eventTime: undefined },
    event,
  ];
  const input = records.map((record) => JSON.stringify(record)).join('\n');
  const { code, stdout } = await runCli(['ingest', '-', '--run-id', 'replay', '--server', server.url], { input });
  expect([code, stdout]).toEqual([
    1,
    'rejected: eventTime: missing\n  <stdin>:3\nRun: replay\n2 applied, 1 unchanged, 1 rejected\n',
  ]);
  expect((await read('entities', jobUrn('filed'))).aspects.dataJobInputOutput.systemMetadata.runId).toBe('replay');
});

describe('after a trim and a restart with a short --run-retention', () => {
  const runs = [1, 2, 3, 4].map((n) => eventOf('nightly', n, 'COMPLETE', 10 + n, { inputs: [table(`day_${n}`)] }));
  const foreign = 'urn:li:dataProcessInstance:from-a-plugin';

  beforeAll(async () => {
    await server.write(mcp(foreign, 'dataProcessInstanceInput', { inputs: [] }));
    await send(...runs);
    expect((await server.post('/api/v1/trim', { before: String(await head()) })).status).toBe(200);
    await server.stop();
    await start('--run-retention', '1s');
  });

  it('an older run still undoes nothing', async () => {
    await send(eventOf('nightly', 0, 'COMPLETE', 1, { inputs: [table('day_0')] }));
    expect(await upstreamOf(jobUrn('nightly'))).toEqual([datasetUrn('day_4')]);
  });

  it('old runs go, but not the last ones of a job, nor those from elsewhere', async () => {
    await eventually(async () => expect(await statusOf('urn:li:dataProcessInstance:nightly-1')).toBe(404));
    expect([await statusOf('urn:li:dataProcessInstance:nightly-4'), await statusOf(foreign)]).toEqual([200, 200]);
  });
});
