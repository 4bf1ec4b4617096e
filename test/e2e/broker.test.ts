import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import Database from 'better-sqlite3';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

type Server = Awaited<ReturnType<typeof startServer>>;

const [coordinatorData, brokerData] = [scratchFolder(), scratchFolder()];
const replicaFile = join(brokerData, 'replica', 'replica.sqlite');
let coordinator: Server;
let broker: Server;

const startCoordinator = (port = '0', data = coordinatorData) =>
  startServer(['coordinator', '--data', data, '--port', port]);
const startBroker = () => startServer(['broker', '--coordinator', coordinator.url, '--data', brokerData]);

const entityPath = (name: string) => `/api/v1/entities/${encodeURIComponent(datasetUrn(name))}`;
const lineagePath = (name: string, query = '') => `/api/v1/lineage/${encodeURIComponent(datasetUrn(name))}?${query}`;
const described = (name: string, description: string) =>
  mcp(datasetUrn(name), 'datasetProperties', { name, description });
const madeFrom = (name: string, upstream: string, rest = {}) =>
  mcp(datasetUrn(name), 'upstreamLineage', {
    upstreams: [{ dataset: datasetUrn(upstream), type: 'TRANSFORMED' }],
    ...rest,
  });

const names = (rows: { urn: string }[]) => rows.map(({ urn }) => urn.split(',')[1]);
const metric = async (name: string) =>
  Number((await broker.get('/metrics')).text.split(`\n${name} `)[1]?.split('\n')[0]);
const verify = async (query = '') => (await broker.post(`/api/v1/verify/replica${query}`)).body;

/** A reply that the broker says is current. On a busy machine the first may not be. */
const current = (path: string) =>
  eventually(async () => {
    const reply = await broker.get(path);
    expect([reply.status, reply.headers.get('cadastre-behind')]).toEqual([200, null]);
    return reply.body;
  });
const found = async (text: string) => names((await current(`/api/v1/search?q=${text}&type=dataset`)).results);

beforeAll(async () => {
  coordinator = await startCoordinator();
  broker = await startBroker();
  await eventually(async () => expect((await broker.get('/ready')).status).toBe(200));
});

afterAll(async () => {
  await Promise.all([broker.stop(), coordinator.stop()]);
  for (const folder of [coordinatorData, brokerData]) rmSync(folder, { recursive: true, force: true });
});

describe('a broker that runs alone', () => {
  it('shows each write to the read that follows it', async () => {
    for (let round = 0; round < 20; round++) {
      await (round % 2 ? broker : coordinator).write(described('orders', `round${round}`));
      expect((await broker.get(entityPath('orders'))).body.aspects.datasetProperties.value.description).toBe(
        `round${round}`,
      );
    }
    expect(await found('round19')).toEqual(['orders']);
    expect(await metric('cadastre_replica_changes_total{way="poll"}')).toBe(
      (await coordinator.get('/sync/head')).body.sequence,
    );
  });

  it("passes on the coordinator's replies, refusals too", async () => {
    expect((await broker.get('/config')).body).toEqual((await coordinator.get('/config')).body);
    expect((await broker.get('/no/such/route')).status).toBe(404);
    expect((await broker.post('/api/v1/proposals', '[{')).body.detail).toContain('not JSON');
    const rejected = await broker.post('/api/v1/proposals', [mcp(datasetUrn('orders'), 'status', { removed: 1 })]);
    expect([rejected.status, rejected.headers.get('cadastre-sequence')]).toEqual([422, expect.stringMatching(/^\d+$/)]);
  });

  it('relays server-sent events as they happen', async () => {
    const { sequence } = (await coordinator.get('/sync/head')).body;
    const stream = await fetch(`${broker.url}/api/v1/changes?after=${sequence}`, {
      headers: { accept: 'text/event-stream' },
    });
    await coordinator.write(described('orders', 'streamed'));
    let events = '';
    for await (const text of stream.body!.pipeThrough(new TextDecoderStream()))
      if ((events += text).includes('streamed')) break;
    expect(events).toContain(`id: ${sequence + 1}`);
  });

  it('answers a pushed page with its cursor, and takes none that does not continue its log', async () => {
    await found('orders');
    const head = (await coordinator.get('/sync/head')).body;
    const [first] = (await coordinator.get('/sync/delta?limit=1')).body.changes;
    const next = head.sequence + 1;
    const foreign = {
      after: head.sequence,
      through: next,
      head: next,
      trimmedThrough: 0,
      changes: [{ ...first, sequence: next, endsRequest: true }],
    };
    for (const path of ['/sync/delta', '/druid/coordinator/v1/catalog/sync/delta']) {
      expect((await broker.post(path, foreign)).body).toEqual(head);
    }
    expect((await broker.post('/sync/delta', { ...foreign, changes: [{}] })).body.detail).toContain(
      'changes[0].sequence',
    );
    expect((await broker.get('/api/v1/replica')).body).toMatchObject({ sequence: head.sequence, head: head.sequence });
  });

  it('refuses a second broker on its folder, and goes on', async () => {
    const second = await runCli(['broker', '--coordinator', coordinator.url, '--data', brokerData, '--port', '0']);
    expect([second.code, second.stderr]).toEqual([1, expect.stringContaining('in use by another Cadastre process')]);
    expect(await found('orders')).toEqual(['orders']);
  });
});

describe('lineage', () => {
  const field = (name: string, column: string) => `urn:li:schemaField:(${datasetUrn(name)},${column})`;
  const schema = (...columns: string[]) =>
    mcp(datasetUrn('raw'), 'schemaMetadata', {
      schemaName: 'raw',
      platform: 'urn:li:dataPlatform:postgres',
      version: 0,
      hash: '',
      platformSchema: { 'com.linkedin.schema.OtherSchema': { rawSchema: '' } },
      fields: columns.map((fieldPath) => ({
        fieldPath,
        nativeDataType: 'text',
        type: { type: { 'com.linkedin.schema.StringType': {} } },
      })),
    });
  let beforeReport: number;

  beforeAll(async () => {
    const link = {
      upstreamType: 'FIELD_SET',
      upstreams: [field('raw', 'email')],
      downstreamType: 'FIELD',
      downstreams: [field('clean', 'contact')],
    };
    beforeReport = (
      await broker.write(schema('id', 'email'), madeFrom('clean', 'raw', { fineGrainedLineages: [link] }))
    ).sequence;
    const owners = [{ owner: 'urn:li:corpGroup:finance', type: 'TECHNICAL_OWNER' }];
    await broker.write(madeFrom('report', 'clean'), mcp(datasetUrn('report'), 'ownership', { owners }));
  });

  it('is whole, or cut by depth, limit or moment', async () => {
    expect(await current(lineagePath('report', 'direction=upstream&depth=1'))).toEqual({
      nodes: [
        { urn: datasetUrn('report'), distance: 0 },
        { urn: datasetUrn('clean'), distance: 1 },
      ],
      edges: [{ upstream: datasetUrn('clean'), downstream: datasetUrn('report') }],
      truncated: false,
    });
    expect(names((await current(lineagePath('raw'))).nodes)).toEqual(['raw', 'clean', 'report']);
    expect(names((await current(lineagePath('raw', `asOf=${beforeReport}`))).nodes)).toEqual(['raw', 'clean']);
    expect((await current(lineagePath('raw', 'limit=2'))).truncated).toBe(true);
    expect((await current(lineagePath('raw').replace('?', '/columns'))).edges).toEqual([
      { upstream: field('raw', 'email'), downstream: field('clean', 'contact') },
    ]);
  });

  it.each(['direction=sideways', 'depth=-1', 'limit=0', 'asOf=yesterday'])(
    'names what is wrong with %s',
    async (query) => {
      const { status, body } = await broker.get(lineagePath('raw', query));
      expect([status, body.detail.split(':')[0]]).toEqual([400, query.split('=')[0]]);
    },
  );

  it('tells a dry run what a dropped column reaches, and who owns that', async () => {
    const { body } = await broker.post('/api/v1/proposals?dryRun', [schema('id')]);
    expect(body.impact).toEqual([
      {
        urn: datasetUrn('raw'),
        breaking: [{ kind: 'columnDropped', column: 'email', description: expect.stringContaining('email') }],
        downstream: [
          {
            urn: datasetUrn('clean'),
            names: [datasetUrn('clean')],
            distance: 1,
            owners: [],
            columns: ['contact'],
            traced: true,
          },
          {
            urn: datasetUrn('report'),
            names: [datasetUrn('report')],
            distance: 2,
            owners: ['urn:li:corpGroup:finance'],
            columns: [],
            traced: false,
            gap: { upstream: datasetUrn('clean'), downstream: datasetUrn('report') },
          },
        ],
        displayNames: { [datasetUrn('clean')]: 'clean', [datasetUrn('report')]: 'report' },
        truncated: false,
      },
    ]);
    expect((await broker.post('/api/v1/proposals?dryRun', [schema('id', 'email', 'added')])).body.impact).toEqual([]);
  });
});

describe('verify', () => {
  it('names a corrupted edge and search document, and repairs them', async () => {
    const replica = new Database(replicaFile);
    replica
      .prepare('DELETE FROM edges WHERE flow = 1 AND source = (SELECT id FROM nodes WHERE urn = ?)')
      .run(datasetUrn('report'));
    replica.prepare('UPDATE search_documents SET removed = 1 WHERE urn = ?').run(datasetUrn('orders'));
    replica.close();

    expect(await verify('?repair')).toMatchObject({
      repaired: true,
      problems: [
        expect.stringContaining(`edge ${datasetUrn('report')} DownstreamOf ${datasetUrn('clean')}`),
        `search document ${datasetUrn('orders')} differs from a rebuild`,
      ],
    });
    expect([await found('orders'), names((await current(lineagePath('clean'))).nodes)]).toEqual([
      ['orders'],
      ['clean', 'report'],
    ]);
  });

  it('passes after a purge and a trim, while writes go on', async () => {
    const filesWithSecret = () =>
      readdirSync(join(brokerData, 'replica')).filter((file) =>
        readFileSync(join(brokerData, 'replica', file)).includes('quetzalcoatl'),
      );
    for (const timestampMillis of [1, 2])
      await broker.write(mcp(datasetUrn('raw'), 'datasetProfile', { timestampMillis }));
    const { sequence } = await broker.write(described('leak', 'quetzalcoatl'));
    expect([await found('quetzalcoatl'), filesWithSecret().length > 0]).toEqual([['leak'], true]);
    await broker.post('/api/v1/purge', { urn: datasetUrn('leak') });
    expect([await found('quetzalcoatl'), filesWithSecret()]).toEqual([[], []]);
    await broker.post('/api/v1/trim', { before: String(sequence) });

    let verdict: unknown;
    void verify().then((answer) => (verdict = answer));
    for (let round = 0; !verdict; round++) await coordinator.write(madeFrom('busy', `source${round}`));
    expect(verdict).toMatchObject({ problems: [] });
    expect((await broker.get(lineagePath('raw', 'asOf=1'))).status).toBe(410);
  });
});

describe('after a stop', () => {
  it('rebuilds a replica that a trim has passed', async () => {
    await broker.kill();
    await coordinator.write(described('late', 'superseded'));
    const { sequence } = await coordinator.write(described('late', 'missed'));
    await coordinator.post('/api/v1/trim', { before: String(sequence + 1) });
    broker = await startBroker();
    expect([await found('missed'), await metric('cadastre_replica_rebuilds_total')]).toEqual([['late'], 1]);
  });

  it('rebuilds a replica that is corrupt', async () => {
    expect(await broker.stop()).toBe(0);
    writeFileSync(replicaFile, 'not a database'.repeat(999));
    broker = await startBroker();
    expect([await found('missed'), broker.output.stderr]).toEqual([
      ['late'],
      expect.stringContaining('cannot be used'),
    ]);
  });

  it('rebuilds a replica in which a query finds a damaged page', async () => {
    await broker.stop();
    const replica = new Database(replicaFile);
    const page = replica
      .prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'edges_by_target'`)
      .pluck()
      .get() as number;
    const size = replica.pragma('page_size', { simple: true }) as number;
    replica.close();
    writeFileSync(replicaFile, readFileSync(replicaFile).fill(0xff, (page - 1) * size, page * size));
    broker = await startBroker();
    expect((await broker.get(lineagePath('raw'))).body.detail).toContain('was damaged and is being rebuilt');
    expect(names((await current(lineagePath('raw'))).nodes)).toEqual(['raw', 'clean', 'report']);
  });

  it('answers from the stored replica with the coordinator down, and says so', async () => {
    await Promise.all([coordinator.stop(), broker.kill()]);
    broker = await startBroker();
    for (const path of [entityPath('orders'), lineagePath('raw'), '/api/v1/search?q=orders']) {
      const { status, headers, text } = await broker.get(path);
      expect([status, headers.get('cadastre-behind'), text]).toEqual([
        200,
        'unknown',
        expect.stringContaining('urn:li:dataset'),
      ]);
    }
    expect((await broker.get('/ready')).status).toBe(200);
    expect((await broker.post('/api/v1/proposals', [described('orders', 'lost')])).status).toBe(503);
  });

  it('notices a coordinator with another database, and rebuilds', async () => {
    coordinator = await startCoordinator(new URL(coordinator.url).port, join(coordinatorData, 'other'));
    await coordinator.write(described('fresh', 'another log'));
    expect((await broker.get(entityPath('orders'))).status).toBe(404);
    expect(await found('*')).toEqual(['fresh']);
  });
});
