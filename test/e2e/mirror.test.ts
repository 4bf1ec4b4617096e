import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { canonicalText } from '#core/diff';
import { Client } from '../../apps/cli/src/client.js';
import { Comparison } from '../../apps/cli/src/mirror/compare.js';
import { Copier } from '../../apps/cli/src/mirror/copier.js';
import { Endpoint } from '../../apps/cli/src/mirror/endpoint.js';
import { MirrorPass } from '../../apps/cli/src/mirror/mirror.js';
import { openSides, readScope } from '../../apps/cli/src/mirror/source-options.js';
import { emptyTally } from '../../apps/cli/src/mirror/tally.js';
import { startDataHub } from '../support/datahub-stand-in.js';
import { datasetUrn, mcp, runCli, scratchFolder, spawnCli, startServer } from '../support/server.js';

const HOUR = 3_600_000;
const ANA = 'urn:li:corpuser:ana';
const scratch = scratchFolder();
let hub, server, second, gateway;

/** Stands in front of a server, so that a test can act just before a write arrives there. */
async function startGateway() {
  const gate = {
    url: '',
    target: '',
    beforeWrite: async () => undefined,
    isLimited: false,
    stop: () => proxy.close().closeAllConnections(),
  };
  const proxy = createServer(async (request, reply) => {
    if (request.url.startsWith('/api/v1/proposals')) await gate.beforeWrite();
    if (gate.isLimited && request.url === '/api/v1/whoami') return void reply.end('{"auth":true,"limited":true}');
    const { method, headers } = request;
    const onward = forward(gate.target + request.url, { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on('error', () => reply.destroy()));
  });
  // A command does not repeat its first request, so that must not meet a connection that is just being closed.
  proxy.keepAliveTimeout = 0;
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  gate.url = `http://127.0.0.1:${proxy.address().port}`;
  return gate;
}

beforeAll(async () => {
  [hub, server, second, gateway] = await Promise.all([startDataHub(), startServer(), startServer(), startGateway()]);
  gateway.target = server.url;
});
afterEach(() => {
  hub.onRequest = gateway.beforeWrite = async () => undefined;
  hub.failingQueries.clear();
  gateway.isLimited = false;
});
afterAll(async () => {
  await Promise.all([hub.stop(), server.stop(), second.stop(), gateway.stop()]);
  rmSync(scratch, { recursive: true, force: true });
});

/** The commands' work without a process, on only the types that the stand-in has. */
async function open(types) {
  const sides = openSides(hub.url, { server: gateway.url, sourceToken: hub.token, rate: 1e6 });
  const scope = await readScope(sides, {});
  return { sides, scope: { ...scope, types: scope.types.filter(({ name }) => types.includes(name)) } };
}

async function mirror(options = {}, types = ['dataset']) {
  const { sides, scope } = await open(types);
  const copier = new Copier(new Client({ server: gateway.url }), sides.source, 'mirror-test');
  const from = { doneTypes: [], tally: emptyTally() };
  return new MirrorPass(sides, copier, from, { ...options, onProgress: async () => undefined }).run(scope);
}

async function differences(urn) {
  const { sides, scope } = await open(['dataset']);
  const found = [];
  await new Comparison(sides, { onProgress() {}, onDifference: async (each) => void found.push(each) }).run(scope);
  return found.flatMap(({ urn: about, ...rest }) => (about === urn ? rest : []));
}

const cli = (...args) => [...args, '--server', gateway.url, '--rate', '100000'];
const fromHub = (command, ...more) =>
  runCli(cli(command, command === 'mirror' ? '--from' : '--with', hub.url, ...more), {
    cwd: scratch,
    env: { CADASTRE_SOURCE_TOKEN: hub.token },
  });
const entity = async (urn) => (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`)).body.aspects;
const valueOf = async (urn, aspectName) => (await entity(urn))?.[aspectName]?.value;
const pointsOf = async (urn, aspectName) =>
  (await server.get(`/api/v1/entities/${encodeURIComponent(urn)}/timeseries/${aspectName}?limit=1000`)).body.points;
const tags = (...names) => ({ tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const tagsOf = async (urn) => (await valueOf(urn, 'globalTags')).tags.map(({ tag }) => tag.split(':')[3]).sort();
const ingest = (urn, aspectName, value) =>
  server.write(mcp(urn, aspectName, value, { systemMetadata: { runId: 'next' } }));
const ago = (hours) => ({ time: Date.now() - hours * HOUR });

describe('from DataHub', () => {
  const orders = datasetUrn('shop.Orders');
  const job = 'urn:li:dataJob:(urn:li:dataFlow:(datahub,nightly,prod),stale_entity_removal)';

  it('copies everything but secrets, names what the model lacks, and compares equal without that', async () => {
    const property = 'urn:li:structuredProperty:tier';
    hub.put(orders, 'datasetProperties', { description: 'Commandes, 订单' });
    hub.put(orders, 'ownership', { owners: [{ owner: ANA, type: 'DATAOWNER' }] });
    hub.put(orders, 'domains', { domains: ['urn:li:domain:sales'] });
    hub.put(orders, 'structuredProperties', { properties: [{ propertyUrn: property, values: [{ string: 'gold' }] }] });
    hub.put(property, 'propertyDefinition', {
      qualifiedName: 'tier',
      valueType: 'urn:li:dataType:datahub.string',
      entityTypes: ['urn:li:entityType:datahub.dataset'],
    });
    hub.put(datasetUrn('shop.dropped'), 'status', { removed: true });
    const platform = {
      name: 'postgres',
      displayName: 'Our Postgres',
      type: 'RELATIONAL_DB',
      datasetNameDelimiter: '.',
    };
    hub.put('urn:li:dataPlatform:postgres', 'dataPlatformInfo', platform, ago(9000));
    // A page ends within a millisecond, and another millisecond is longer than a page.
    for (let n = 0; n < 330; n++) {
      const partitionSpec = { type: 'PARTITION', partition: `é${n}` };
      const timestampMillis = n < 130 ? 5000 : 6000 + Math.floor(n / 7);
      hub.addPoint(orders, 'datasetProfile', { timestampMillis, partitionSpec, rowCount: 2n ** 62n + BigInt(n) });
    }
    hub.put(job, 'status', { removed: true });
    const state = { formatVersion: '1.0', serde: 'base85-bz2-json', payload: 'LRx4!F+o`-Q' };
    const checkpoint = {
      timestampMillis: 1,
      pipelineName: 'nightly',
      platformInstanceId: '',
      config: '',
      runId: 'r',
      state,
    };
    hub.addPoint(job, 'datahubIngestionCheckpoint', checkpoint);
    hub.put(ANA, 'corpUserInfo', { active: true });
    hub.put(ANA, 'corpUserCredentials', { salt: 's', hashedPassword: 'h' });
    hub.put('urn:li:dataHubSecret:db', 'dataHubSecretValue', { name: 'db', value: 'hunter2' });
    const recipe = { name: 'db', type: 'postgres', config: { recipe: '{"password":"hunter2"}' } };
    hub.put('urn:li:dataHubIngestionSource:db', 'dataHubIngestionSourceInfo', recipe);
    hub.put('urn:li:dataHubPolicy:0', 'dataHubPolicyInfo', { displayName: 'Root' });
    hub.put('urn:li:dataHubView:mine', 'dataHubViewInfo', { name: 'Mine' });
    hub.registry.tag.push('colourScheme');
    hub.put('urn:li:tag:pii', 'colourScheme', { dark: true });

    const { code, stdout } = await fromHub('mirror');
    expect(code).toBe(1);
    expect(stdout).toMatch(/lacks:\n {2}dataHubView \(1 entity\)\n {2}tag.colourScheme \(1 entity\)\n.*--models DIR/);
    expect(stdout).toContain('Secrets are never read: corpUserCredentials, dataHubAccessToken, dataHubSecret');
    expect(stdout).toContain('8 entities: 347 copied (0 as edits), 1 unchanged, 0 kept as they are here, 0 failed');
    expect([...hub.disclosed].filter((each) => /Secret|Credentials|SourceInfo/.test(each))).toEqual([]);

    expect((await entity(orders)).datasetProperties).toMatchObject({
      value: { description: 'Commandes, 订单' },
      systemMetadata: { runId: 'nightly-2026_01_01-00_00_00' },
    });
    const profiles = await pointsOf(orders, 'datasetProfile');
    expect(new Set(profiles.map(({ value }) => value.partitionSpec.partition))).toEqual(
      new Set(Array.from({ length: 330 }, (_, n) => `é${n}`)),
    );
    expect((await pointsOf(job, 'datahubIngestionCheckpoint'))[0].value).toMatchObject(checkpoint);
    expect(await valueOf(datasetUrn('shop.dropped'), 'status')).toEqual({ removed: true });
    expect(await valueOf('urn:li:dataPlatform:postgres', 'dataPlatformInfo')).toEqual(platform);

    const partly = await fromHub('compare', '--exclude', 'dataHubView');
    expect(partly.code).toBe(1);
    expect(partly.stdout).toMatch(/^missing here {2}urn:li:tag:pii {2}colourScheme\n\n/);
    expect(partly.stdout).toMatch(/dataset +datasetProfile +330 +0 +0 +0\n[^]*348 equal, 1 difference\n$/);
    hub.remove('urn:li:dataHubView:mine');
    hub.remove('urn:li:tag:pii', 'colourScheme');
  });

  it('takes a newer value, and keeps a newer one here though the source has sent its own again since', async () => {
    const urn = datasetUrn('ages');
    hub.put(urn, 'datasetProperties', { description: 'first' }, ago(3));
    await mirror();
    // Earlier than the copy was logged, but later than what was copied.
    hub.put(urn, 'datasetProperties', { description: 'second' }, ago(2));
    expect(await differences(urn)).toEqual([
      { kind: 'olderHere', aspectName: 'datasetProperties', detail: 'description' },
    ]);
    expect(await mirror()).toMatchObject({ copied: 1, kept: 0 });

    const { systemMetadata } = (await entity(urn)).datasetProperties;
    await server.write(mcp(urn, 'datasetProperties', { description: 'mine' }, { systemMetadata }));
    hub.put(urn, 'datasetProperties', { description: 'second' }, ago(-1));
    expect(await mirror()).toMatchObject({ copied: 0, kept: 1 });
    expect(await valueOf(urn, 'datasetProperties')).toEqual({ description: 'mine' });
    expect(await differences(urn)).toMatchObject([{ kind: 'newerHere' }]);

    hub.put(urn, 'datasetProperties', { description: 'third' }, ago(-1));
    expect(await mirror()).toMatchObject({ copied: 1, kept: 0 });
    expect(await differences(urn)).toEqual([]);
  });

  it('keeps what is written here between its read and its write', async () => {
    const [changed, created] = [datasetUrn('race.changed'), datasetUrn('race.created')];
    hub.put(changed, 'datasetProperties', { description: 'old' }, ago(2));
    await mirror();
    hub.put(changed, 'datasetProperties', { description: 'theirs' }, ago(1));
    hub.put(created, 'globalTags', tags('theirs'), { user: ANA, ...ago(1) });
    hub.addPoint(created, 'datasetProfile', { timestampMillis: 1, rowCount: 1 });
    const mine = [
      [mcp(changed, 'datasetProperties', { description: 'mine' })],
      [mcp(created, 'globalTags', tags('mine'))],
      [mcp(created, 'datasetProfile', { timestampMillis: 1, rowCount: 2 })],
    ];
    gateway.beforeWrite = () => server.write(...mine.shift());

    expect(await mirror()).toMatchObject({ copied: 1, kept: 3, failed: 0 });
    expect(await valueOf(changed, 'datasetProperties')).toEqual({ description: 'mine' });
    expect(await tagsOf(created)).toEqual(['mine']);
    expect(await pointsOf(created, 'datasetProfile')).toMatchObject([{ value: { rowCount: 2 } }]);
  });

  it("keeps what people did in DataHub's UI through the next ingestion, and leaves the rest to the connector", async () => {
    const urn = datasetUrn('curated');
    hub.put(urn, 'globalTags', tags('stale', 'wrong', 'pii'), ago(3));
    hub.put(urn, 'globalTags', tags('stale', 'pii'), { user: ANA, ...ago(2) });
    hub.put(urn, 'globalTags', tags('stale', 'pii', 'gold'), { user: ANA, ...ago(1) });
    hub.put(urn, 'editableDatasetProperties', { description: 'By Ana' }, { user: ANA });
    const drawn = { dataset: orders, type: 'TRANSFORMED', properties: { source: 'UI' } };
    hub.put(urn, 'upstreamLineage', { upstreams: [] }, ago(2));
    hub.put(urn, 'upstreamLineage', { upstreams: [drawn] }, { user: ANA });
    // This one keeps the UI's mark, though a connector has replaced it.
    hub.put(urn, 'datasetProperties', { name: 'typed' }, { user: ANA, ...ago(2) });
    hub.put(urn, 'datasetProperties', { name: 'ingested' });
    expect(await mirror()).toMatchObject({ copied: 5, edits: 3 });
    expect(await differences(urn)).toEqual([]);

    await ingest(urn, 'globalTags', tags('wrong', 'pii', 'fresh'));
    await ingest(urn, 'editableDatasetProperties', { description: 'By a connector' });
    await ingest(urn, 'upstreamLineage', { upstreams: [] });
    await ingest(urn, 'datasetProperties', { name: 'renamed' });
    expect(await tagsOf(urn)).toEqual(['fresh', 'gold', 'pii']);
    expect(await valueOf(urn, 'editableDatasetProperties')).toMatchObject({ description: 'By Ana' });
    expect((await valueOf(urn, 'upstreamLineage')).upstreams).toMatchObject([drawn]);
    expect(await valueOf(urn, 'datasetProperties')).toEqual({ name: 'renamed' });
  });

  it('follows a run that erases an edit at the source, but keeps an edit that was made here', async () => {
    const [theirs, ours] = [datasetUrn('erased.theirs'), datasetUrn('erased.ours')];
    for (const urn of [theirs, ours]) hub.put(urn, 'globalTags', tags('a'), ago(3));
    hub.put(theirs, 'globalTags', tags('a', 'typed'), { user: ANA, ...ago(2) });
    await mirror();
    await server.post('/api/v1/proposals?edit=true', [mcp(ours, 'globalTags', tags('a', 'typed'))]);
    for (const urn of [theirs, ours]) hub.put(urn, 'globalTags', tags('b'), ago(-1));
    await mirror();
    expect([await tagsOf(theirs), await tagsOf(ours)]).toEqual([['b'], ['b', 'typed']]);
    expect(await mirror()).toMatchObject({ copied: 0 });
  });

  it('removes what the source has deleted only with --delete, and never what was written here', async () => {
    const [thinned, dropped, adopted, raced] = ['thinned', 'dropped', 'adopted', 'raced'].map((name) =>
      datasetUrn(`gone.${name}`),
    );
    for (const urn of [thinned, dropped, adopted, raced]) hub.put(urn, 'globalTags', tags('a'));
    await mirror();
    await server.write(mcp(adopted, 'status', { removed: false }), mcp(thinned, 'status', { removed: false }));
    hub.remove(thinned, 'globalTags');
    for (const urn of [dropped, adopted]) hub.remove(urn);
    expect(await mirror()).toMatchObject({ gone: 3, deleted: 0 });
    expect(await differences(dropped)).toEqual(
      ['datasetKey', 'globalTags'].map((aspectName) => ({ kind: 'onlyHere', aspectName })),
    );

    expect(await mirror({ delete: true })).toMatchObject({ gone: 0, deleted: 3 });
    expect(await entity(dropped)).toBeUndefined();
    expect([await valueOf(thinned, 'globalTags'), await valueOf(thinned, 'status')]).toEqual([
      undefined,
      { removed: false },
    ]);
    hub.remove(raced);
    gateway.beforeWrite = () => server.write(mcp(raced, 'status', { removed: false }));
    expect(await mirror({ delete: true })).toMatchObject({ deleted: 0 });
    expect([await tagsOf(adopted), await tagsOf(raced)]).toEqual([['a'], ['a']]);
  });

  it('names what cannot be read or is refused here, and copies its neighbours', async () => {
    const [corrupt, invalid, fine] = ['corrupt', 'invalid', 'fine'].map((name) => `urn:li:tag:${name}`);
    for (const urn of [corrupt, fine]) hub.put(urn, 'tagProperties', { name: 'x' });
    hub.put(invalid, 'tagProperties', { name: 7 });
    hub.corrupt.add(corrupt);
    expect((await mirror({}, ['tag'])).faults).toEqual([
      { urn: corrupt, error: expect.stringContaining('500 (Internal server error occurred)') },
      { urn: invalid, aspectName: 'tagProperties', error: expect.stringContaining('tagProperties.name') },
    ]);
    expect(await valueOf(fine, 'tagProperties')).toEqual({ name: 'x' });
    for (const urn of [corrupt, invalid]) hub.remove(urn);
  });

  it('does not take a failed query of points for no points, nor pass over what is listed and not given', async () => {
    const jobs = ['a', 'b'].map((name) => `urn:li:dataJob:(urn:li:dataFlow:(datahub,a,prod),${name})`);
    const state = { formatVersion: '1.0', serde: 'utf-8' };
    const point = { timestampMillis: 1, pipelineName: 'a', platformInstanceId: '', config: '', runId: 'r', state };
    for (const urn of jobs) hub.addPoint(urn, 'datahubIngestionCheckpoint', point);
    hub.failingQueries.add('newest').add('range');
    await expect(mirror({}, ['dataJob'])).rejects.toThrow(/query failed.*--exclude dataJob.datahubIngestionCheckpoint/);
    await expect(differences(orders)).rejects.toMatchObject({ code: 'unavailable' });
    hub.failingQueries.delete('range');
    await mirror({}, ['dataJob']);
    hub.failingQueries.clear();
    for (const urn of jobs) expect(await pointsOf(urn, 'datahubIngestionCheckpoint')).toHaveLength(1);

    const listed = datasetUrn('listed');
    hub.put(listed, 'status', { removed: false });
    hub.onRequest = async (route) => route.endsWith('batchGet') && hub.remove(listed);
    expect(await differences(listed)).toMatchObject([{ kind: 'unreadable' }]);
  });

  it('goes on with --follow through a new token, and stops with its place kept when the token has expired', async () => {
    const [tokenFile, stateFile] = [join(scratch, 'token'), join(scratch, 'follow.json')];
    const flags = ['--follow', '--interval', '0', '--source-token-file', tokenFile, '--state', stateFile];
    writeFileSync(tokenFile, `${hub.token}\n`);
    let lists = 0;
    hub.onRequest = async (route) => {
      if (route.endsWith('specifications') && ++lists === 3) {
        writeFileSync(tokenFile, (hub.token = 'second-token'));
        hub.put('urn:li:tag:later', 'tagProperties', { name: 'Later' });
      }
      if (lists > 5 && route.endsWith('listUrns')) hub.token = 'third-token';
    };
    const { code, stdout, stderr } = await runCli(cli('mirror', '--from', hub.url, '--json', ...flags));
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).copied),
    ).toEqual([0, 2]);
    expect(stderr).toMatch(/401\. The token is missing, wrong or has expired\. Pass --source-token/);
    expect([code, existsSync(stateFile), readFileSync(stateFile, 'utf8').includes('-token')]).toEqual([1, true, false]);
  });
});

describe('a request to the source', () => {
  const PATH = '/openapi/v1/registry/models/entity/specifications';
  function endpoint(options = {}) {
    const waits = [];
    const wait = async (ms) => waits.push(ms);
    const client = new Endpoint({ url: hub.url, token: () => hub.token, tokenAdvice: '', warn() {}, wait, ...options });
    return { waits, read: (path = PATH) => client.read(path) };
  }

  it('waits out a 429 and a 503, and gives up on a source that stays down', async () => {
    const { waits, read } = endpoint();
    const slow = Object.assign(hub.throttled(), { headers: { 'retry-after': '90' } });
    const refusals = [hub.throttled(), slow, hub.timedOut(), hub.timedOut()];
    hub.onRequest = async () => refusals.length > 0 && Promise.reject(refusals.shift());
    expect(await read()).toMatchObject({ count: 5 });
    expect(waits).toEqual([1000, 90_000, 500, 1000]);
    hub.onRequest = () => Promise.reject(hub.timedOut());
    await expect(read()).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('503 (Request timed out)'),
    });
  });

  it('takes its turn under the rate', async () => {
    const { waits, read } = endpoint({ rate: 0.01 });
    await Promise.all([read(), read(), read()]);
    expect(waits.map((ms) => Math.round(ms / 100_000))).toEqual([1, 2]);
  });

  it('says which privilege or address is needed', async () => {
    await expect(endpoint().read('/signin')).rejects.toThrow(/status 404\. Give the address of DataHub's GMS/);
    hub.managesOperations = false;
    await expect(open([])).rejects.toThrow(/403\. .*Manage System Operations/);
    hub.managesOperations = true;
  });

  it('is not made with a token that sees only a part of a Cadastre, on either side', async () => {
    gateway.isLimited = true;
    for (const [from, to] of [
      [gateway.url, second.url],
      [second.url, gateway.url],
    ]) {
      const scope = readScope(openSides(from, { server: to, rate: 1e6 }), {});
      await expect(scope).rejects.toThrow(`the token for ${gateway.url} may not read every entity`);
    }
  });
});

it('mirrors the demo from one Cadastre to another, is killed halfway, resumes, and compares equal', async () => {
  expect((await runCli(['ingest', 'examples/demo', '--server', server.url])).code).toBe(0);
  gateway.target = second.url;
  const state = join(scratch, 'killed.json');
  const args = cli('mirror', '--from', server.url, '--state', state, '--json');
  const killed = spawnCli(args);
  gateway.beforeWrite = async () => {
    if (JSON.parse(readFileSync(state, 'utf8')).doneTypes.includes('dataJob')) killed.child.kill('SIGKILL');
  };
  expect(await killed.exited).toBeNull();
  gateway.beforeWrite = async () => undefined;
  const before = JSON.parse(readFileSync(state, 'utf8')).tally.copied;

  const resumed = await runCli(args);
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining(`Resuming from ${state}`) });
  expect(before).toBeGreaterThan(50);
  expect(JSON.parse(resumed.stdout).copied).toBeGreaterThan(before + 50);
  expect(existsSync(state)).toBe(false);
  expect(await runCli(cli('compare', '--with', server.url))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ 0 differences\n$/),
  });

  // The two commands share their reading, so the logs are compared too.
  const [there, here] = await Promise.all([server, second].map(currentValues));
  const recipes = ['dataHubIngestionSourceInfo', 'dataHubExecutionRequestInput'];
  expect(there.size).toBeGreaterThan(before + 50);
  expect([...there].filter(([text, name]) => here.has(text) === recipes.includes(name))).toEqual([]);
});

async function currentValues({ get }) {
  const { body } = await get('/api/v1/export?current=true');
  return new Map(
    body.map(({ entityUrn, aspectName, aspect }) => {
      // A Druid table's spec holds the time of its write.
      const value = aspectName === 'druidTableSpec' ? { ...aspect.json, updateTime: null } : aspect;
      return [canonicalText([entityUrn, aspectName, value]), aspectName];
    }),
  );
}
