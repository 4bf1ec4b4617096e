import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { datasetUrn, mcp, runCli, scratchFolder, startServer } from '../support/server.js';
import { CATALOG, datasource, startProxy, tablePath } from '../support/tables.js';

let server: Awaited<ReturnType<typeof startServer>>;
const models = scratchFolder();

const HOUSE_RULES = `id: house
plugins:
  aspectPayloadValidators:
    - className: noPasswords
      file: rules.mjs
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames: [{ entityName: druidTable, aspectName: druidTableSpec }]
`;
const NO_PASSWORDS = `export const noPasswords = {
  preCommit: ({ value }) => (value?.columns.some(({ name }) => name === 'password') ? 'no passwords in tables' : undefined),
};`;

beforeAll(async () => {
  writeFileSync(join(models, 'entity-registry.yml'), HOUSE_RULES);
  writeFileSync(join(models, 'rules.mjs'), NO_PASSWORDS);
  server = await startServer(['serve', '--models', models]);
});

afterAll(async () => {
  await server.stop();
  rmSync(models, { recursive: true });
});

const urnOf = (name: string) => `urn:li:druidTable:(druid,${name})`;
const metadata = async (name: string) => (await server.get(`${tablePath(name)}?format=metadata`)).body;
const create = async (name: string, spec = datasource(), query = '') =>
  (await server.post(tablePath(name) + query, spec)).body.version;
const remove = (name: string) => server.request('DELETE', tablePath(name));
const found = async (q: string) =>
  (await server.get(`/api/v1/search?type=druidTable&q=${q}`)).body.results.map(({ urn }) => urn);

describe('Druid’s catalog API', () => {
  it('raises the version on an identical replace, and across delete and create', async () => {
    const first = await create('versions');
    const second = await create('versions', datasource(), `?version=${first}`);
    expect(await metadata('versions')).toMatchObject({ creationTime: first, updateTime: second, state: 'ACTIVE' });
    expect((await server.post(`${tablePath('versions')}?version=${first}`, datasource())).status).toBe(404);
    await remove('versions');
    const third = await create('versions');
    expect([second > first, third > second, (await metadata('versions')).creationTime]).toEqual([true, true, third]);
  });

  it('remembers a delta’s version, also of a table that it never had', async () => {
    const [id, future] = [{ schema: 'druid', name: 'late' }, Date.now() + 1e9];
    expect((await server.post(`${CATALOG}/sync/delta`, { id, updateTime: future })).status).toBe(202);
    await server.post('/druid/broker/v1/catalog/sync', { id, spec: datasource(), updateTime: future });
    expect((await server.get(tablePath('late'))).status).toBe(404);
    expect(await create('late')).toBe(future + 1);
  });

  it('keeps odd names apart, and lists them in code point order', async () => {
    const names = [
      'odd %28',
      'odd (',
      'odd +',
      'odd ,',
      'odd ?#;',
      'odd Z',
      'odd \\"',
      'odd a',
      'odd ␟',
      'odd \u3000',
      'odd 订单',
    ];
    for (const name of [...names].reverse()) await create(name, datasource({ description: name }));
    const { body } = await server.get(`${CATALOG}/schemas/druid/tables`);
    expect(body.filter((name: string) => name.startsWith('odd '))).toEqual(names);
    for (const name of names) expect((await server.get(tablePath(name))).body.properties.description).toBe(name);
  });

  it('returns free properties exactly', async () => {
    const properties = '{"__proto__":{"a":null},"long":9007199254740993,"nul":"\\u0000"}';
    await server.post(tablePath('exact'), `{"type":"datasource","properties":${properties}}`);
    expect((await server.get(tablePath('exact'))).text).toContain(properties);
  });

  it.each([
    ['POST', tablePath('.bad', 'nope'), '{', 404, 'Not found'],
    ['POST', tablePath('a', 'sys'), '{}', 400, 'Invalid'],
    ['POST', `${tablePath('a')}?ifNotExists=true&overwrite=true`, '{"type":"datasource"}', 400, 'Invalid'],
    ['POST', `${tablePath('a\0')}/edit`, '{"type":"dropColumns"}', 404, 'Not found'],
    ['POST', `${tablePath('absent')}/edit`, '{"type":"unheard"}', 400, 'Invalid'],
    ['POST', `${tablePath('a')}/edit?ifVersion=new`, '{"type":"dropColumns"}', 400, 'Invalid'],
    ['GET', tablePath('a/b'), undefined, 404, 'Not found'],
    ['GET', `${CATALOG}/schemas/druid/tables/%E0%A4%A`, undefined, 400, 'Invalid'],
    ['GET', `${CATALOG}/schemas?format=constructor`, undefined, 400, 'Invalid'],
    ['GET', `${CATALOG}/schemas/druid`, undefined, 404, 'Not found'],
    ['PUT', tablePath('a'), '{}', 405, 'Invalid'],
    ['GET', `${tablePath('a')}/edit`, undefined, 405, 'Invalid'],
  ])('answers %s %j with body %s by %i', async (method, path, body, status, error) => {
    expect(await server.request(method, path, body)).toMatchObject({
      status,
      body: { error, errorMessage: expect.any(String) },
    });
  });

  it('answers 415 to another media type', async () => {
    expect((await server.post(tablePath('a'), datasource(), { 'content-type': 'text/plain' })).status).toBe(415);
  });
});

describe('a table as an entity', () => {
  it('is found by name, description and visible columns, and links to its dataset', async () => {
    await create('walrus', datasource({ description: 'tusked', hiddenColumns: ['blubber'] }, ['flipper', 'blubber']));
    for (const word of ['walrus', 'tusked', 'flipper']) expect(await found(word)).toEqual([urnOf('walrus')]);
    expect(await found('blubber')).toEqual([]);
    const { body } = await server.get(`/api/v1/lineage/${encodeURIComponent(urnOf('walrus'))}?direction=downstream`);
    expect(body.edges).toMatchObject([{ upstream: urnOf('walrus'), downstream: datasetUrn('walrus', 'druid') }]);
  });

  it('has a history whose versions are its update times', async () => {
    const versions = [await create('past'), await create('past', datasource({ sealed: true }), '?overwrite=true')];
    const { body } = await server.get(
      `/api/v1/entities/${encodeURIComponent(urnOf('past'))}/history?aspect=druidTableSpec`,
    );
    expect(body.changes.map(({ version }) => version)).toEqual(versions.reverse());
  });

  it('obeys a custom plugin, on an edit too', async () => {
    await create('users');
    const { status, body } = await server.post(`${tablePath('users')}/edit`, {
      type: 'updateColumns',
      columns: [{ name: 'password' }],
    });
    expect([status, body.errorMessage]).toEqual([400, expect.stringContaining('no passwords in tables')]);
  });

  it('gets its old spec back from a rollback, at a new version', async () => {
    await create('undone', datasource({ description: 'kept' }));
    const overwrite = mcp(
      urnOf('undone'),
      'druidTableSpec',
      { type: 'datasource' },
      { systemMetadata: { runId: 'slip' } },
    );
    const { results } = await server.write(overwrite);
    await server.post('/api/v1/runs/slip/rollback');
    const { spec, updateTime } = await metadata('undone');
    expect([spec.properties, updateTime > results[0].version]).toEqual([{ description: 'kept' }, true]);
  });

  it('can be written by any route, and cannot forge its times there', async () => {
    const created = await create('native');
    const spec = { type: 'datasource', properties: { sealed: 'true' }, creationTime: 1, updateTime: 1 };
    const { results } = await server.write(mcp(urnOf('native'), 'druidTableSpec', spec));
    expect(results[0].version).toBeGreaterThan(created);
    expect(await metadata('native')).toMatchObject({
      creationTime: created,
      updateTime: results[0].version,
      spec: datasource({ sealed: true }),
    });
  });

  it.each([
    [urnOf('bad'), { type: 'extern' }, 'must be "datasource"'],
    [urnOf('bad'), { type: 'datasource', columns: [{ name: 'a', dataType: 'INT' }] }, 'is not a Druid type'],
    [urnOf('bad'), { type: 'datasource', properties: { sealed: 'yes' } }, 'must be JSON text'],
    [urnOf('.bad'), { type: 'datasource' }, 'must not start with a dot'],
    [urnOf('%62ad'), { type: 'datasource' }, 'percent-encode'],
    ['urn:li:druidTable:(sys,bad)', { type: 'datasource' }, 'read-only'],
  ])('meets the same rules on any route: %s %j', async (urn, spec, cause) => {
    const { body } = await server.post('/api/v1/proposals', [mcp(urn, 'druidTableSpec', spec)]);
    expect(body.results).toMatchObject([{ status: 'rejected', error: expect.stringContaining(cause) }]);
  });

  it('keeps the credentials of a source out of errors, stored rejections, the log output and the index', async () => {
    const source = { type: 's3', uris: ['s3://bucket/file'], properties: { secretAccessKey: 'hunter2' } };
    expect((await server.post(tablePath('lake', 'ext'), { type: 'extern', properties: { source } })).status).toBe(200);
    const detached = (sent: unknown) => ({
      proposal: mcp('urn:li:druidTable:(ext,lake)', 'druidTableSpec', { type: 'extern', properties: sent }),
      async: 'true',
    });
    const replies = [
      await server.post(tablePath('lake2', 'ext'), { type: 'extern', properties: { source, bucket: 'b' } }),
      await server.post(tablePath('lake2', 'ext'), '{"properties": {"source": hunter2}}'),
      await server.post('/aspects?action=ingestProposal', detached({ source })),
      await server.post('/aspects?action=ingestProposal', detached(JSON.stringify(source.properties))),
      await server.post('/aspects?action=ingestProposal', detached({ source: JSON.stringify(source), bucket: '"b"' })),
      await server.get('/api/v1/rejections'),
    ];
    expect(replies.map(({ status }) => status)).toEqual([400, 400, 422, 422, 200, 200]);
    expect(replies.at(-1)?.text).toContain('exactly one of');
    for (const text of [...replies.map(({ text }) => text), server.output.stderr])
      expect(text).not.toContain('hunter2');
    expect([await found('lake'), await found('hunter2')]).toEqual([['urn:li:druidTable:(ext,lake)'], []]);
  });
});

describe('tables as code', () => {
  const folder = scratchFolder();
  const tables = (...args: string[]) => runCli(['tables', ...args, folder, '--server', server.url]);
  const declare = (file: string, text: string) => writeFileSync(join(folder, 'druid', file), text);
  beforeAll(() => void mkdirSync(join(folder, 'druid')));
  afterAll(() => rmSync(folder, { recursive: true }));

  it('plans with exit code 2, applies only the plan that was shown, and then plans with 0', async () => {
    await create('orders', datasource({ sealed: false }));
    declare(
      'orders.yaml',
      'type: datasource\nproperties: { sealed: true }\ncolumns:\n  - { name: id, sqlType: BIGINT }\n',
    );
    declare('refunds.json', '{"type": "datasource"}');
    const plan = await tables('plan');
    expect(plan.code).toBe(2);
    expect(plan.stdout).toContain('~ update druid.orders\n  ~ property sealed: false -> true\n  + column id: BIGINT\n');

    await create('orders', datasource({ sealed: false, description: 'edited meanwhile' }), '?overwrite=true');
    const stale = await tables('apply', '--plan', /Plan (\w+):/.exec(plan.stdout)?.[1] ?? '');
    expect([stale.code, (await server.get(tablePath('refunds'))).status]).toEqual([1, 404]);

    const applied = await tables('apply', '--prune');
    expect(applied).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('- property description: "edited meanwhile"'),
    });
    expect(applied.stdout).not.toContain('hunter2');
    expect((await server.get(`${CATALOG}/schemas?format=path`)).body.map(({ name }) => name)).toEqual([
      'orders',
      'refunds',
    ]);
    expect(await tables('plan', '--prune')).toMatchObject({ code: 0, stdout: 'No changes.\n' });
  });

  it('applies nothing if a table changes between the comparison and the write', async () => {
    declare('orders.yaml', 'type: datasource\n');
    declare('returns.yml', 'type: datasource\n');
    const proxy = await startProxy(async (method) => {
      if (method === 'POST') await create('orders', datasource({ description: 'raced' }), '?overwrite=true');
      return server.url;
    });
    const raced = await runCli(['tables', 'apply', folder, '--server', proxy.url]).finally(proxy.stop);
    expect(raced).toMatchObject({ code: 1, stderr: expect.stringContaining('druid.orders') });
    expect((await metadata('orders')).spec.properties).toEqual({ description: 'raced' });
    expect((await server.get(tablePath('returns'))).status).toBe(404);
  });

  it('names each file that is wrong', async () => {
    declare('orders.yaml', 'type: extern\n');
    declare('returns.yml', 'type: datasource\ncolumns: [\n');
    const { code, stderr } = await tables('plan');
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/orders.yaml: type: must be[^]*returns.yml:\d+: not valid YAML/),
    ]);
  });
});
