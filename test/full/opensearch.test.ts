import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { Connection } from '#storage/opensearch';
import { cuttableLink } from '../support/cuttable-link.js';
import { startGuardedProxy } from '../support/guarded-proxy.js';
import { createSearchSpace } from '../support/opensearch.js';
import { createDatabase } from '../support/postgres.js';
import { upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, scratchFolder, startServer } from '../support/server.js';

// The tests are the steps of one story. `serve` reaches OpenSearch by TLS with a password, and a lone broker over a link that can be cut.
const PASSWORD = 'p%40ss: wörd/9';
const [folder, models] = [scratchFolder(), scratchFolder()];
let space, database, proxy, link, serve, broker;

const described = (name: string, description: string) => mcp(datasetUrn(name), 'datasetProperties', { description });
const metric = async (server, name: string) =>
  Number(new RegExp(`^cadastre_search_${name} (.*)`, 'm').exec((await server.get('/metrics')).text)[1]);
const warnings = async (server) => (await server.get('/ready')).body.warnings ?? {};
const restliSearch = (server, input: string) =>
  server.post('/entities?action=search', { entity: 'dataset', input, start: 0, count: 10 });

async function verify(server, query = '') {
  const { status, text, body } = await server.post(`/api/v1/verify/replica${query}`);
  if (status !== 200) throw new Error(`${status} ${text}`);
  return body;
}

/** The first answer that does not say that it is behind. */
async function search(server, text: string, more = '') {
  const { results } = await eventually(async () => {
    const { status, headers, body } = await server.get(`/api/v1/search?q=${text}&correct=false${more}`);
    expect([status, headers.get('cadastre-behind')]).toEqual([200, null]);
    return body;
  });
  return results;
}
const found = async (server, text: string) => (await search(server, text)).map(({ urn }) => urn).sort();

const indices = async (): Promise<string[]> =>
  Object.keys(await space.call('GET', `/${space.prefix}-v*/_alias`)).filter((name) => !name.endsWith('.lease'));
const storedDocument = async (urn: string) =>
  (await space.call('POST', `/${await indices()}/_search`, { query: { term: { names: urn } }, version: true })).hits
    .hits[0];

/** Gives the name of the one index that is left. */
const replaced = (old: string) =>
  eventually(async () => {
    const names = await indices();
    expect(names).toEqual([expect.not.stringContaining(old)]);
    return names[0];
  });

function saveModel(annotation: string): void {
  const schema = `namespace acme\n@Aspect.name = "sla"\nrecord Sla {\n${annotation}\nteam: string\n}`;
  writeFileSync(join(models, '.saving'), schema);
  renameSync(join(models, '.saving'), join(models, 'sla', 'Sla.pdl'));
}

beforeAll(async () => {
  [space, database] = await Promise.all([createSearchSpace(), createDatabase()]);
  proxy = await startGuardedProxy(folder, space.url, 'cadastre', PASSWORD);
  link = await cuttableLink(space.url);
  mkdirSync(join(models, 'sla'));
  writeFileSync(join(models, 'sla', 'entity-registry.yml'), 'id: sla\nentities: [{ name: dataset, aspects: [sla] }]');
  saveModel('');
  const common = ['--search-index', space.prefix, '--search-shards', '2', '--models', models];
  const guarded = ['--search-url', proxy.url, '--search-tls-ca', proxy.certificate, '--search-username', 'cadastre'];
  serve = await startServer(['serve', '--database-url', database.url, '--log-level', 'debug', ...common, ...guarded], {
    env: { CADASTRE_SEARCH_PASSWORD: PASSWORD },
  });
  await eventually(async () => expect(await metric(serve, 'rebuilds_total')).toBe(1));
  broker = await startServer(['broker', '--coordinator', serve.url, '--search-url', link.url, ...common]);
}, 240_000);

afterAll(async () => {
  await Promise.all([broker?.stop(), serve?.stop()]);
  proxy.close();
  link.close();
  await Promise.all([space.drop(), database.drop()]);
  for (const each of [folder, models]) rmSync(each, { recursive: true });
});

describe('a write', () => {
  it('is found at once on each broker, though one writes and neither has a text index', async () => {
    await serve.write(described('orders', 'walrus'), upstreamOf(datasetUrn('orders'), datasetUrn('raw')));
    expect((await restliSearch(broker, 'walrus')).body.value.numEntities).toBe(1);
    expect(await found(serve, 'walrus')).toEqual([datasetUrn('orders')]);
    expect([await metric(serve, 'writer'), await metric(broker, 'writer')]).toEqual([1, 0]);
    expect(await metric(broker, 'lag')).toBe(0);
    const replica = new Sqlite(join(broker.data, 'replica/replica.sqlite'), { readonly: true });
    expect(replica.prepare('SELECT count(*) FROM search_vocabulary').pluck().get()).toBe(0);
    replica.close();
  });

  it("has a sequence as its document's version", async () => {
    const { sequence } = await serve.write(described('orders', 'narwhal'));
    expect(await found(broker, 'walrus')).toEqual([]);
    expect((await storedDocument(datasetUrn('orders')))._version).toBe(sequence);
  });

  it('that deletes an entity, or parts two names, takes their documents away', async () => {
    const [table, model] = [datasetUrn('visits'), datasetUrn('visits', 'dbt')];
    const assets = async () => (await search(broker, 'visits', '&merge=true')).map(({ names }) => names.length);
    await serve.write(described('visits', ''), mcp(model, 'siblings', { siblings: [table], primary: false }));
    expect(await assets()).toEqual([2]);
    await serve.write(mcp(model, 'siblings', { siblings: [], primary: false }));
    expect(await assets()).toEqual([1, 1]);
    await serve.write({ entityType: 'dataset', entityUrn: model, aspectName: 'datasetKey', changeType: 'DELETE' });
    expect(await found(broker, 'visits')).toEqual([table]);
  });

  it('that is refused is reported, and does not stop the rest', async () => {
    const long = Array.from({ length: 5000 }, (_, at) => `word${at}`).join(' ');
    await serve.write(described('large', 'okapi'));
    expect(await found(broker, 'okapi')).toEqual([datasetUrn('large')]);
    proxy.rules.maxBodyLength = 40_000;
    await serve.write(described('before', 'okapi'), described('large', long), described('after', 'okapi'));
    expect(await found(broker, 'okapi')).toEqual([datasetUrn('after'), datasetUrn('before')]);
    await eventually(async () =>
      expect((await warnings(broker)).refused).toContain(`${datasetUrn('large')}: too large`),
    );
    expect(await metric(broker, 'refused')).toBe(1);
    expect(broker.output.stderr).toMatch(/OpenSearch refused a document.*large|large.*OpenSearch refused a document/);

    proxy.rules.maxBodyLength = Infinity;
    await serve.write(described('large', 'okapi'));
    expect(await found(broker, 'okapi')).toHaveLength(3);
    await eventually(async () => expect(await warnings(broker)).toEqual({}));
  });
});

it('answers 413 to a search that is too large for OpenSearch', async () => {
  proxy.rules.maxBodyLength = 1000;
  const { status, text } = await serve.get('/api/v1/search?q=okapi');
  proxy.rules.maxBodyLength = Infinity;
  expect([status, text]).toEqual([413, expect.stringContaining('raise http.max_content_length')]);
});

it('trusts no certificate that it was not given, and says which flag gives one', async () => {
  const connection = await Connection.open({ urls: [proxy.url], auth: { username: 'cadastre', password: PASSWORD } });
  await expect(connection.send((client) => client.info())).rejects.toThrow(/self.signed.*--search-tls-ca/);
  await connection.close();
});

describe('verify', () => {
  it('names a document that was changed, deleted or added there, and a repair replaces the index', async () => {
    const [index] = await indices();
    const [changed, deleted] = await Promise.all(['orders', 'before'].map((name) => storedDocument(datasetUrn(name))));
    const fields = changed._source.fields.replace('narwhal', 'beluga');
    await space.call('PUT', `/${index}/_doc/${changed._id}`, { ...changed._source, fields });
    await space.call('DELETE', `/${index}/_doc/${deleted._id}`);
    await space.call('PUT', `/${index}/_doc/stray`, { ...deleted._source, names: [datasetUrn('ghost')] });
    const { problems, repaired } = await verify(broker, '?repair=true');
    expect(problems.sort()).toEqual([
      `OpenSearch document ${datasetUrn('before')} is missing`,
      `OpenSearch document ${datasetUrn('ghost')} is in the index but not in a rebuild`,
      `OpenSearch document ${datasetUrn('orders')} differs from a rebuild`,
    ]);
    expect(repaired).toBe(true);
    expect(await found(broker, 'narwhal')).toEqual([datasetUrn('orders')]);
    await replaced(index);
  });
});

describe('a new index', () => {
  it('follows a purge, so that no segment holds the value', async () => {
    await serve.write(described('leak', 'hunter2secret'));
    expect(await found(broker, 'hunter2secret')).toEqual([datasetUrn('leak')]);
    const [index] = await indices();
    expect((await serve.post('/api/v1/purge', { urn: datasetUrn('leak') })).status).toBe(200);
    expect(await found(broker, 'hunter2secret')).toEqual([]);
    await replaced(index);
  });

  it('follows the loss of the index', async () => {
    const [index] = await indices();
    await space.call('DELETE', `/${index}`);
    await replaced(index);
    expect(await found(broker, 'narwhal')).toEqual([datasetUrn('orders')]);
  });

  it('follows a model that makes a stored field searchable', async () => {
    await serve.write(mcp(datasetUrn('orders'), 'sla', { team: 'penguins' }));
    expect(await found(broker, 'penguins')).toEqual([]);
    const [index] = await indices();
    saveModel('@Searchable = { "fieldType": "TEXT", "queryByDefault": true }');
    await replaced(index);
    await eventually(async () => expect(await found(broker, 'penguins')).toEqual([datasetUrn('orders')]));
  });
});

describe('without OpenSearch', () => {
  it('writes, key reads and lineage go on, and searches say what is wrong', async () => {
    link.cut();
    await broker.write(described('orders', 'manatee'));
    const orders = encodeURIComponent(datasetUrn('orders'));
    expect((await broker.get(`/api/v1/entities/${orders}`)).text).toContain('manatee');
    expect((await broker.get(`/api/v1/lineage/${orders}?direction=upstream`)).body.edges).toHaveLength(1);
    expect((await broker.get(`/api/v1/impact/${encodeURIComponent(datasetUrn('raw'))}`)).text).toContain('orders');
    for (const reply of [await broker.get('/api/v1/search?q=manatee'), await restliSearch(broker, 'manatee')])
      expect([reply.status, reply.text]).toEqual([503, expect.stringContaining('OpenSearch cannot be reached')]);
    expect((await broker.get('/ready')).body).toMatchObject({
      ready: true,
      warnings: { search: expect.stringContaining('OpenSearch') },
    });
    expect([await metric(broker, 'up'), await metric(broker, 'lag')]).toEqual([0, NaN]);
    link.mend();
    expect(await found(broker, 'manatee')).toEqual([datasetUrn('orders')]);
  });

  it('an index that takes no writes answers native searches as behind, and then catches up', async () => {
    const [index] = await indices();
    await space.call('PUT', `/${index}/_settings`, { 'index.blocks.write': true });
    await serve.write(described('orders', 'dugong'));
    const { body, headers } = await broker.get('/api/v1/search?q=manatee');
    expect([body.total, headers.get('cadastre-behind')]).toEqual([1, '1']);
    expect(await metric(broker, 'lag')).toBe(1);
    expect((await warnings(serve)).search).toContain('cluster_block_exception');
    await space.call('PUT', `/${index}/_settings`, { 'index.blocks.write': false });
    expect(await found(broker, 'dugong')).toEqual([datasetUrn('orders')]);
  });

  it('a writer whose password is refused repeats it nowhere, and the other broker takes over', async () => {
    const [index] = await indices();
    proxy.rules.password = 'another';
    await serve.write(described('orders', 'axolotl'));
    const refused = await serve.get('/api/v1/search?q=axolotl');
    expect([refused.status, refused.text]).toEqual([503, expect.stringContaining('check --search-username')]);
    expect(await found(broker, 'axolotl')).toEqual([datasetUrn('orders')]);
    const told = [refused.text, (await serve.get('/ready')).text, serve.output.stderr, serve.output.stdout].join();
    for (const secret of [PASSWORD, btoa('cadastre:')]) expect(told).not.toContain(secret);

    proxy.rules.password = PASSWORD;
    await eventually(async () =>
      expect([await metric(serve, 'writer'), await metric(broker, 'writer')]).toEqual([0, 1]),
    );
    expect(await indices()).toEqual([index]);
    expect((await verify(serve)).problems).toEqual([]);
  });
});
