import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { schemaOf } from '../support/proposals.js';
import { routeRules, urlOf } from '../support/route-rules.js';
import { eventually, mcp, scratchFolder, startServer } from '../support/server.js';
import { datasource, tablePath } from '../support/tables.js';
import {
  ANY_SECRET,
  assertion,
  ASSETS,
  chart,
  columnOf,
  FIRST,
  ledger,
  raw,
  readableProposals,
  report,
  SECOND,
  secretProposals,
  secretTable,
  TABLE,
} from '../support/two-catalogs.js';
import { startReceiver } from '../support/webhook-receiver.js';

type Server = Awaited<ReturnType<typeof startServer>>;
type Question = readonly [method: string, path: string, body?: unknown];

const BY_NAME = `{ actions: [READ, WRITE], type: '*', name: '*own_*' }`;
const LABELS = ['tag', 'domain', 'container', 'corpuser', 'structuredProperty', 'assertion', 'DATASOURCE']
  .map((type) => `{ actions: [READ], type: ${type}, name: '*own_*' }`)
  .join();
const ROLES = `roles:
  own_plain: [${BY_NAME}, { operations: [rollback] }]
  own_glob: [${BY_NAME}, { operations: [rollback] }, { hideReferences: true }]
  own_domain: [{ actions: [READ, WRITE], domain: own_sales }, ${LABELS}, { operations: [rollback] }, { hideReferences: true }]
  own_tag: [{ actions: [READ, WRITE], tag: own_gold }, ${LABELS}, { hideReferences: true }]
  own_owner: [{ actions: [READ, WRITE], owned: true }, ${LABELS}, { hideReferences: true }]
`;
const HIDING = ['own_glob', 'own_domain', 'own_tag', 'own_owner'];

const started = Date.now();
const folder = scratchFolder();
const tokens: Record<string, string> = {};
const as = (who: string) => ({ authorization: `Bearer ${tokens[who]}` });
const id = encodeURIComponent;
let servers: Server[] = [];
let receiver: Awaited<ReturnType<typeof startReceiver>>;

const headOf = async (server: Server) => (await server.get('/sync/head', as('admin'))).body.sequence;
const load = (server: Server, proposals: object[]) =>
  server.post(
    '/aspects?action=ingestProposalBatch',
    { proposals: proposals.map((each) => ({ ...each, systemMetadata: { runId: 'load' } })), async: 'true' },
    as('admin'),
  );

beforeAll(async () => {
  const authFile = join(folder, 'auth.yml');
  initAuthFolder(folder);
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', ROLES));
  for (const role of ['admin', 'own_plain', ...HIDING]) tokens[role] = createToken(authFile, role, [role]);
  receiver = await startReceiver();
  const flags = ['--auth', authFile, '--webhook-allow', receiver.host, '--webhook-gather', '1s'];
  servers = await Promise.all([FIRST, SECOND].map(() => startServer(['serve', ...flags])));

  const [first, second] = servers;
  await Promise.all([load(first, secretProposals(FIRST)), load(second, secretProposals(SECOND))]);
  // Sequences count every change. Logs of one length spare the comparison from ignoring them.
  const lacking = (await headOf(first)) - (await headOf(second));
  const rewritten = (_, at: number) => mcp(secretTable('veiled'), 'datasetProperties', { name: String(at) });
  await load(second, Array.from({ length: lacking }, rewritten));
  for (const [at, server] of servers.entries()) {
    for (const who of ['own_glob', 'own_domain']) {
      const subscription = { name: who, url: `${receiver.url}/${at}/${who}`, filter: {} };
      expect((await server.post('/api/v1/subscriptions', subscription, as(who))).status).toBe(200);
    }
    expect((await load(server, readableProposals([FIRST, SECOND][at], 'own_owner'))).status).toBe(200);
  }
  for (const server of servers) {
    await eventually(async () => {
      const { subscriptions } = (await server.get('/api/v1/subscriptions', as('admin'))).body;
      expect(subscriptions.map(({ state }) => state)).toEqual(['idle', 'idle']);
    });
    for (const who of ['own_glob', 'own_domain'])
      await server.request('DELETE', `/api/v1/subscriptions/${who}`, undefined, as(who));
  }
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  receiver.close();
  rmSync(folder, { recursive: true });
});

/** The two differ in their addresses, and in when they were written. Nothing else is ignored. */
function comparable(text: string, server: Server): string {
  const isNow = (time: number) => time >= started - 60_000 && time <= Date.now() + 60_000;
  return text
    .replaceAll(server.url, 'SERVER')
    .replace(/\b\d{13}\b/g, (time) => (isNow(Number(time)) ? '0' : time))
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?/g, 'TIME');
}

function answersTo([method, path, body]: Question, who: string): Promise<string[]> {
  const accept = path === '/mcp' ? 'application/json, text/event-stream' : '*/*';
  return Promise.all(
    servers.map(async (server) => {
      const { status, text } = await server.request(method, path, body, { ...as(who), accept });
      return `${status} ${comparable(text, server)}`;
    }),
  );
}

/** They are about the server and its model, and the same for every role. */
const NOT_OF_THE_CATALOG = ['GET /metrics', 'GET /openapi/v3/api-docs'];

function everyRoute(urn: string, table: string, kinds: string[]): Question[] {
  return [...routeRules({ urn, table })]
    .filter(([route, { kind }]) => kinds.includes(kind) && !NOT_OF_THE_CATALOG.includes(route))
    .map(([route, rule]) => [route.split(' ')[0], urlOf(route.split(' ')[1], rule), rule.body]);
}

const get = (path: string): Question => ['GET', path];
const tool = (name: string, input: object): Question => [
  'POST',
  '/mcp',
  { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } },
];
const patch = (urn: string, aspectName: string, ...operations: object[]) =>
  mcp(urn, aspectName, operations, { changeType: 'PATCH' });
const dryRun = (...proposals: object[]): Question => ['POST', '/api/v1/proposals?dryRun', proposals];

const GRAPHQL = `{ dataset(urn: ${JSON.stringify(ledger)}) {
  tags { tags { tag { urn } } } ownership { owners { owner { ... on CorpUser { urn } } } } domain { domain { urn } }
  glossaryTerms { terms { term { urn } } } viewProperties { logic } parentContainers { count containers { urn } }
  schemaMetadata { foreignKeys { name } } fineGrainedLineages { upstreams { urn path } } siblings { siblings { urn } }
  browsePathV2 { path { name } } lineage(input: { direction: UPSTREAM }) { total relationships { entity { urn } } } } }`;

/** What the one request of each route's rule does not reach. */
const PROBES: Question[] = [
  ...[...ASSETS, assertion, columnOf(ledger, 'amount'), 'urn:li:domain:own_sales'].map((urn) =>
    get(`/api/v1/entities/${id(urn)}?sources`),
  ),
  ...[raw, report, chart].flatMap((urn) =>
    [`assets/${id(urn)}`, `impact/${id(urn)}`].map((to) => get(`/api/v1/${to}`)),
  ),
  get(`/api/v1/entities/${id(raw)}/history?extents&points`),
  get(`/api/v1/entities/${id(ledger)}?asOf=2100-01-01`),
  get(`/api/v1/entities/${id(ledger)}/aspects/upstreamLineage?version=1`),
  get(`/api/v1/entities/${id(ledger)}/timeseries/datasetUsageStatistics`),
  get('/openapi/v3/timeseries/dataset/datasetUsageStatistics'),
  get(`/api/v1/lineage/${id(ledger)}?direction=upstream&merge`),
  get('/api/v1/changes?limit=1000&diff&points'),
  get('/api/v1/rejections?counts'),
  get('/api/v1/sheet?q=*&columns'),
  get('/api/v1/sheet?q=*'),
  get('/api/v1/search?q=*&merge&facets=tags,owners,domains,container,glossaryTerms,fieldTags,upstreams,platform'),
  get('/api/v1/search?q=*&sort=tags&limit=3'),
  get('/api/v1/ask?q=revenue+ledger+amount'),
  get('/api/v1/browse?path=urn:li:dataPlatform:postgres'),
  get('/api/v1/browse?path=urn:li:dataPlatform:postgres&path=urn:li:container:own_schema'),
  ...['hasGlossaryTerms:true', 'hasUpstreams:true', 'hasContainer:true', 'within:Books', 'revenew', 'ledgers'].map(
    (q) => get(`/api/v1/search?q=${id(q)}`),
  ),
  ['POST', '/api/graphql', { query: GRAPHQL }],
  ...['describe_asset', 'get_history', 'get_lineage', 'get_impact'].map((name) => tool(name, { asset: ledger })),
  tool('upstream_changes', { asset: ledger, since: '2000-01-01' }),
  tool('preview_change', { asset: raw, dropColumns: ['id'] }),
  dryRun(schemaOf(raw, { amount: 'text' })),
  dryRun(mcp(ledger, 'upstreamLineage', { upstreams: [{ dataset: report, type: 'COPY' }] })),
  dryRun(
    patch(ledger, 'globalTags', { op: 'add', path: '/tags/urn:li:tag:own_new', value: { tag: 'urn:li:tag:own_new' } }),
  ),
];

/** Each names a secret of the first catalog, which an answer may repeat. */
const GUESSES: Question[] = [
  ...everyRoute(secretTable('hush'), 'hush_ledger', ['one', 'named']),
  ...[
    'hush',
    'hush_pay',
    'hushh',
    '-hush',
    'tag:hush',
    'owner:hush',
    'within:hush',
    'tags:*us*',
    secretTable('hush'),
  ].map((q) => get(`/api/v1/search?q=${id(q)}`)),
  ...['tags:urn:li:tag:hush', `upstreams:${secretTable('hush')}`, 'container:urn:li:container:hush'].map((filter) =>
    get(`/api/v1/search?filter=${id(filter)}`),
  ),
  get('/api/v1/autocomplete?q=hus'),
  get('/api/v1/ask?q=hush+pay'),
  get('/api/v1/browse?path=urn:li:dataPlatform:postgres&path=urn:li:container:hush'),
  get('/api/v1/rejections?find=hush'),
  dryRun(mcp(ledger, 'globalTags', { tags: [{ tag: 'urn:li:tag:hush' }, { tag: 'urn:li:tag:own_gold' }] })),
  dryRun(patch(ledger, 'globalTags', { op: 'remove', path: '/tags/urn:li:tag:hush' })),
  dryRun(patch(ledger, 'globalTags', { op: 'test', path: '/tags/urn:li:tag:hush/tag', value: 'urn:li:tag:hush' })),
];

const READS = [...everyRoute(ledger, TABLE, ['token', 'one', 'named', 'list', 'operation']), ...PROBES];

async function compare(questions: Question[], who: string) {
  const all = [];
  for (const question of questions) {
    const [first, second] = await answersTo(question, who);
    all.push({ question: `${question[0]} ${question[1]} ${JSON.stringify(question[2]) ?? ''}`.trim(), first, second });
  }
  return all;
}

/** With the text around the first difference. */
function differing(answers: Awaited<ReturnType<typeof compare>>) {
  return answers.flatMap(({ question, first, second }) => {
    const at = Math.max(0, [...first, ''].findIndex((character, place) => character !== second[place]) - 100);
    return first === second ? [] : { question, first: first.slice(at, at + 250), second: second.slice(at, at + 250) };
  });
}

describe('two catalogs that differ only in what a role may not read', () => {
  it.each(HIDING)('give %s the same answers', async (who) => {
    const answers = await compare(READS, who);
    expect(differing([...answers, ...(await compare(GUESSES, who))])).toEqual([]);
    expect(answers.filter(({ first }) => ANY_SECRET.test(first) || first.startsWith('5'))).toEqual([]);
    const refused = answers.slice(-PROBES.length).filter(({ first }) => /^[^2]|"errors"|"isError":true/.test(first));
    expect(refused).toEqual([]);
  });

  it('give different answers to the same grants without hideReferences', async () => {
    const leaks = differing(await compare([...READS, ...GUESSES], 'own_plain')).map(({ question }) => question);
    for (const route of [
      'GET /api/v1/entities/',
      'GET /api/v1/changes',
      'GET /api/v1/rejections',
      'GET /api/v1/search?q=hush',
      'GET /api/v1/browse',
      'GET /api/v1/sheet',
      'GET /entitiesV2',
      'GET /openapi/v3/entity/',
      'POST /api/graphql',
      'POST /api/v1/proposals?dryRun',
      'POST /mcp',
    ])
      expect(leaks).toContainEqual(expect.stringContaining(route));
  });

  it.each(['own_glob', 'own_domain'])('deliver the same changes to a subscription of %s', (who) => {
    const [first, second] = servers.map((server, at) =>
      comparable(JSON.stringify(receiver.at(`/${at}/${who}`).flatMap(({ body }) => body.changes)), server),
    );
    expect(JSON.parse(first)).toEqual(JSON.parse(second));
    expect(first).toContain('upstreamLineage');
    expect(receiver.at(`/0/${who}`).map(({ text }) => text)).not.toContainEqual(expect.stringMatching(ANY_SECRET));
  });
});

describe('a role with hideReferences', () => {
  const read = async (who: string, urn: string, aspect: string) =>
    (await servers[0].get(`/api/v1/entities/${id(urn)}/aspects/${aspect}`, as(who))).body.value;
  const write = (who: string, ...proposals: object[]) => servers[0].post('/api/v1/proposals', proposals, as(who));
  const upstreamsOf = async (who: string) =>
    (await read(who, ledger, 'upstreamLineage')).upstreams.map(({ dataset }) => dataset);
  const found = async (who: string, q: string) =>
    (await servers[0].get(`/api/v1/search?q=${id(q)}`, as(who))).body.results.map(({ urn }) => urn);

  it.each(HIDING)('%s sees the references that it may read', async (who) => {
    expect(await upstreamsOf(who)).toEqual([raw]);
    expect(await found(who, `upstreams:"${raw}"`)).toEqual([ledger]);
  });

  it('sees a reference, in values and in search, once its entity comes into the domain', async () => {
    const [secret, filter] = [secretTable('mum'), `upstreams:"${secretTable('mum')}"`];
    await write('admin', mcp(secret, 'domains', { domains: ['urn:li:domain:own_emea'] }));
    expect(await upstreamsOf('own_domain')).toEqual([secret, raw]);
    expect((await found('own_domain', filter)).sort()).toEqual([ledger, report]);
    await write('admin', mcp(secret, 'domains', { domains: [] }));
    expect(await upstreamsOf('own_domain')).toEqual([raw]);
    expect(await found('own_domain', filter)).toEqual([]);
  });

  it('keeps what it could not see when it writes', async () => {
    const secrets = FIRST.listed.map(secretTable);
    await write('own_domain', mcp(ledger, 'upstreamLineage', { upstreams: [{ dataset: report, type: 'COPY' }] }));
    expect(await upstreamsOf('admin')).toEqual([...secrets, report]);
    await write('own_glob', { entityUrn: ledger, aspectName: 'upstreamLineage', changeType: 'DELETE' });
    expect(await upstreamsOf('admin')).toEqual(secrets);
  });

  it("keeps it in a table's properties too", async () => {
    const put = (who: string, properties: object) =>
      servers[0].post(`${tablePath(TABLE)}?overwrite=true`, datasource(properties), as(who));
    const propertiesFor = async (who: string) => (await servers[0].get(tablePath(TABLE), as(who))).body.properties;
    expect(await propertiesFor('own_glob')).toEqual({});
    await put('own_glob', { team: 'books' });
    expect(await propertiesFor('admin')).toEqual({ copyOf: secretTable('hush'), team: 'books' });
  });

  it('keeps it when it deletes the references to a tag', async () => {
    const order = { urn: 'urn:li:tag:own_gold', dryRun: false };
    expect((await servers[0].post('/entities?action=deleteReferences', order, as('own_glob'))).status).toBe(200);
    const { tags } = await read('admin', ledger, 'globalTags');
    expect(tags).toEqual(FIRST.listed.map((word) => ({ tag: `urn:li:tag:${word}` })));
  });
});
