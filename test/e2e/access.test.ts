import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { startIssuer } from '../support/oidc-issuer.js';
import { routeRules, urlOf, type Kind, type Subject } from '../support/route-rules.js';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';
import { datasource, tablePath } from '../support/tables.js';

type Server = Awaited<ReturnType<typeof startServer>>;

/** The role `limited` may read and write what is named `own_*`, and `steward` the same by what it is. Whatever else there is holds one of two telltale words. */
const own: Subject = { urn: datasetUrn('own_ledger'), table: 'own_ledger' };
const scratch: Subject = { urn: datasetUrn('own_scratch'), table: 'own_scratch' };
const hidden: Subject = { urn: datasetUrn('hush_ledger', 'hushdb'), table: 'hush_ledger' };
const unreadable: Subject = { urn: datasetUrn('hush_scratch'), table: 'hush_scratch' };
const HIDDEN_VALUE = /classified/i;
const HIDDEN_ANYTHING = /hush|classified/i;

const ROLES = `roles:
  blind:
    - { actions: [WRITE], type: '*', name: '*' }
  limited:
    - { actions: [READ, WRITE], type: dataset, name: '*,own_*' }
    - { actions: [READ, WRITE], type: DATASOURCE, name: 'own_*' }
  steward:
    - { actions: [READ], type: dataset, domain: stewarded }
    - { actions: [WRITE], type: dataset, owned: true }
    - { actions: [READ, WRITE], type: DATASOURCE, tag: stewarded }
`;
const LIMITED = ['limited', 'steward'];
const [SUBDOMAIN, TEAM] = ['urn:li:domain:x', 'urn:li:corpGroup:stewards'];

const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
const tokens: Record<string, string> = { wrong: 'cadastre_wrong' };
const as = (who: string) => (who in tokens ? { authorization: `Bearer ${tokens[who]}` } : {});
const servers: Record<string, Server> = {};

beforeAll(async () => {
  initAuthFolder(folder);
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', ROLES));
  for (const role of ['admin', 'reader', 'blind', ...LIMITED]) tokens[role] = createToken(authFile, role, [role]);
  const secured = ['--auth', authFile, '--log-level', 'debug'];
  servers.serve = await startServer(['serve', ...secured]);
  const following = ['--coordinator', servers.serve.url, '--token-file', join(folder, 'broker.token')];
  servers.broker = await startServer(['broker', ...following, ...secured]);
  const nesting = mcp(SUBDOMAIN, 'domainProperties', { name: 'classified', parentDomain: 'urn:li:domain:stewarded' });
  const member = mcp('urn:li:corpuser:steward', 'groupMembership', { groups: [TEAM] });
  await servers.serve.post('/api/v1/proposals', [nesting, member], as('admin'));
  await fill(own, 'ordinary');
  await fill(hidden, 'classified', own.urn);
  await referToHidden(own.urn);
  const twin = mcp(datasetUrn('HUSH_LEDGER', 'hushdb'), 'status', { removed: false });
  await servers.serve.post('/api/v1/proposals', [twin], as('admin'));
  await eventually(async () => expect((await servers.broker.get('/ready')).status).toBe(200));
});

afterAll(async () => {
  for (const server of Object.values(servers).reverse()) await server.stop();
  rmSync(folder, { recursive: true });
});

/** Gives a subject values, a point, a table, a stored rejection and, with an upstream, lineage. */
async function fill({ urn, table }: Subject, description: string, upstream?: string) {
  const column = (dataset: string) => [`urn:li:schemaField:(${dataset},id)`];
  const lineage = upstream && {
    upstreams: [{ dataset: upstream, type: 'COPY' }],
    fineGrainedLineages: [
      { upstreamType: 'FIELD_SET', upstreams: column(upstream), downstreamType: 'FIELD', downstreams: column(urn) },
    ],
  };
  const traits = [
    mcp(urn, 'domains', { domains: [SUBDOMAIN] }),
    mcp(urn, 'ownership', { owners: [{ owner: TEAM, type: 'NONE' }] }),
    mcp(`urn:li:druidTable:(druid,${table})`, 'globalTags', { tags: [{ tag: 'urn:li:tag:stewarded' }] }),
  ];
  const proposals = [
    mcp(urn, 'datasetProperties', { description }),
    mcp(urn, 'datasetProperties', { description }, { changeType: 'CREATE' }),
    mcp(urn, 'datasetProfile', { timestampMillis: 1, messageId: description }),
    mcp(`urn:li:druidTable:(druid,${table})`, 'druidTableSpec', { type: 'datasource', description }),
    ...(table.startsWith('own_') ? traits : []),
    ...(lineage ? [mcp(urn, 'upstreamLineage', lineage)] : []),
  ].map((proposal) => ({ ...proposal, systemMetadata: { runId: 'load' } }));
  const { status } = await servers.serve.post(
    '/aspects?action=ingestProposalBatch',
    { proposals, async: 'true' },
    as('admin'),
  );
  expect(status).toBe(200);
}

/** A readable value may name an unreadable entity. What that entity holds must stay hidden. */
async function referToHidden(urn: string) {
  const [tag, container] = ['tag', 'container'].map((type) => `urn:li:${type}:x`);
  const proposals = [
    mcp(tag, 'tagProperties', { name: 'classified' }),
    mcp(container, 'containerProperties', { name: 'classified' }),
    mcp(urn, 'globalTags', { tags: [{ tag }] }),
    mcp(urn, 'container', { container }),
    mcp(urn, 'browsePathsV2', { path: [{ id: container, urn: container }] }),
  ];
  expect((await servers.serve.post('/api/v1/proposals', proposals, as('admin'))).status).toBe(200);
}

/** A server logs its routes at the debug level. */
function routesOf({ output }: Server): { method: string; path: string; open?: true }[] {
  return JSON.parse(output.stderr.split('\n').find((line) => line.includes('"routes":')) ?? '{}').routes;
}

describe.each(['serve', 'broker'])('every route, through %s', (name) => {
  const routesOfKind = (...kinds: Kind[]) =>
    [...routeRules(own)].filter(([, { kind }]) => kinds.includes(kind)).map(([route]) => route);
  const head = async () => (await servers.serve.get('/sync/head', as('admin'))).body.sequence;

  function call(route: string, who: string, subject = own) {
    const [method, path] = route.split(' ');
    const rule = routeRules(subject).get(route) ?? { kind: 'token' };
    return servers[name].request(method, urlOf(path, rule), rule.body, as(who));
  }

  it('has a rule, and is open only if its rule says so', () => {
    const rules = routeRules(own);
    // HEAD runs the handler of GET, and one handler refuses every method on Druid's unknown paths.
    const routes = routesOf(servers[name]).map(({ method, path, open }) => ({
      route: `${method === 'HEAD' || path === '/druid/*' ? 'GET' : method} ${path}`,
      open,
    }));
    expect(routes.length).toBeGreaterThan(50);
    expect(routes.filter(({ route }) => !rules.has(route))).toEqual([]);
    expect(routes.filter(({ route, open = false }) => open !== (rules.get(route)?.kind === 'open'))).toEqual([]);
  });

  it.each(routesOfKind('open'))('%s is open, and shows no entity', async (route) => {
    const { status, text } = await call(route, 'nobody');
    expect([401, 403, 500]).not.toContain(status);
    expect(text).not.toContain('hush_ledger');
  });

  it.each(routesOfKind('token', 'one', 'named', 'list', 'write', 'operation'))('%s needs a token', async (route) => {
    for (const who of ['nobody', 'wrong']) expect((await call(route, who)).status).toBe(401);
  });

  it.each(routesOfKind('token'))('%s shows no entity', async (route) => {
    const { status, text } = await call(route, 'limited');
    expect([200, 404, routeRules(own).get(route)?.refusal]).toContain(status);
    expect(text).not.toContain('hush_ledger');
  });

  it.each(routesOfKind('one'))('%s needs READ', async (route) => {
    expect((await call(route, 'reader', hidden)).status).toBe(200);
    for (const who of LIMITED) {
      expect(await call(route, who, own)).toMatchObject({
        status: 200,
        text: expect.not.stringMatching(HIDDEN_ANYTHING),
      });
      expect(await call(route, who, hidden)).toMatchObject({
        status: 403,
        text: expect.not.stringMatching(HIDDEN_VALUE),
      });
      expect((await call(route, who, { urn: datasetUrn('absent'), table: 'absent' })).status).toBe(403);
    }
  });

  it.each(routesOfKind('named'))('%s leaves out what it was given and may not read', async (route) => {
    expect((await call(route, 'reader', hidden)).text).toMatch(HIDDEN_VALUE);
    for (const who of LIMITED) {
      expect((await call(route, who, own)).text).toContain('ordinary');
      expect((await call(route, who, hidden)).text).not.toMatch(HIDDEN_VALUE);
    }
  });

  it.each(routesOfKind('list'))('%s lists only what may be read', async (route) => {
    expect((await call(route, 'reader')).text).toMatch(HIDDEN_ANYTHING);
    const [byName, byTraits] = [await call(route, 'limited'), await call(route, 'steward')];
    for (const reply of [byName, byTraits])
      expect(reply).toMatchObject({ status: 200, text: expect.not.stringMatching(HIDDEN_ANYTHING) });
    // A Druid table has an edge to a dataset that was never written, which only a name can grant.
    const showsOwn = ({ text }) => text.includes('own_ledger') && !/(relationship|lineage)\/scroll/.test(route);
    expect(showsOwn(byTraits)).toBe(showsOwn(byName));
  });

  it.each(routesOfKind('list'))('%s lists nothing without any READ', async (route) => {
    const { status, text } = await call(route, 'blind');
    expect([200, 403]).toContain(status);
    expect(text).not.toMatch(/hush|classified|ordinary/);
  });

  it.each(routesOfKind('write'))('%s shows no stored value to a role that may only write', async (route) => {
    await fill(unreadable, 'classified');
    const { status, text } = await call(route, 'blind', unreadable);
    const { needsRead, refusal } = routeRules(own).get(route);
    expect(needsRead ? [refusal] : [200, 201, 202, 403]).toContain(status);
    expect(text).not.toMatch(HIDDEN_VALUE);
  });

  it.each(routesOfKind('write'))('%s needs WRITE', async (route) => {
    await fill(scratch, 'ordinary');
    const [before, refusal] = [await head(), routeRules(own).get(route)?.refusal ?? 403];
    for (const [who, subject] of [
      ['reader', scratch],
      ['limited', hidden],
      ['steward', hidden],
    ] as const)
      expect(await call(route, who, subject)).toMatchObject({
        status: refusal,
        text: expect.not.stringMatching(HIDDEN_VALUE),
      });
    expect(await head()).toBe(before);
    expect([200, 201, 202]).toContain((await call(route, 'limited', scratch)).status);
    await fill(scratch, 'ordinary');
    expect([200, 201, 202]).toContain((await call(route, 'steward', scratch)).status);
  });

  it.each(routesOfKind('operation'))('%s needs a grant of its own', async (route) => {
    for (const who of ['reader', 'limited']) expect((await call(route, who, scratch)).status).toBe(403);
    expect([200, 202]).toContain((await call(route, 'admin', scratch)).status);
  });

  it('tells a caller what an entity’s traits allow, and the same of one that is hidden or absent', async () => {
    const actionsOn = async (urn: string) =>
      (await servers[name].get(`/api/v1/whoami?urn=${encodeURIComponent(urn)}`, as('steward'))).body.actions;
    const urns = [own.urn, `urn:li:schemaField:(${own.urn},id)`, hidden.urn, datasetUrn('absent'), datasetUrn('\0')];
    expect(await Promise.all(urns.map(actionsOn))).toEqual([['READ', 'WRITE'], ['READ', 'WRITE'], [], [], []]);
  });

  it('counts only the aspects that may be read', async () => {
    const body = { aspect: 'datasetProperties', urnLike: '%ledger%' };
    const counts = ['reader', 'limited', 'steward', 'blind'].map(
      async (who) => (await servers[name].post('/aspects?action=getCount', body, as(who))).body.value,
    );
    expect(await Promise.all(counts)).toEqual([2, 1, 1, 0]);
  });

  it('tells a role that may only write why its own write was rejected, and not why another’s was', async () => {
    const proposal = mcp(hidden.urn, 'datasetProperties', {}, { changeType: 'CREATE' });
    const reason = async (who: string) => {
      const { headers } = await servers[name].post(
        '/aspects?action=ingestProposal',
        { proposal, async: 'true' },
        as(who),
      );
      const path = `/openapi/v1/trace/write/${headers.get('traceparent')}`;
      const { body } = await servers[name].post(path, { [hidden.urn]: ['datasetProperties'] }, as('blind'));
      return body[hidden.urn].datasetProperties.primaryStorage.writeMessage;
    };
    expect(await reason('blind')).toMatch(/exists/);
    expect(await reason('admin')).toMatch(/needs READ$/);
  });

  it('counts only what may be read', async () => {
    const totals = ['reader', ...LIMITED].map(
      async (who) => (await servers[name].get('/api/v1/search?q=ledger', as(who))).body.total,
    );
    expect(await Promise.all(totals)).toEqual([5, 2, 2]);
  });

  it('shows nothing of an unreadable entity through one that names it', async () => {
    const query = `{ entity(urn: ${JSON.stringify(own.urn)}) { ... on Dataset { tags { tags { tag { urn properties { name } } } } container { urn properties { name } } } } }`;
    const replies = (who: string) =>
      Promise.all([
        servers[name].post('/api/graphql', { query }, as(who)),
        servers[name].get('/api/v1/search?q=own_ledger', as(who)),
        servers[name].get('/api/v1/search?q=classified', as(who)),
      ]);
    for (const { text } of await replies('reader')) expect(text).toMatch(HIDDEN_VALUE);
    const limited = await replies('limited');
    for (const { text } of limited) expect(text).not.toMatch(HIDDEN_VALUE);
    expect(limited[2].body.total).toBe(0);
  });

  it('logs the caller as the actor, by HTTP Basic too', async () => {
    const basic = { authorization: `Basic ${btoa(`limited:${tokens.limited}`)}` };
    await servers[name].post(tablePath(`own_${name}`), datasource(), basic);
    const { body } = await servers[name].get(
      `/api/v1/entities/urn:li:druidTable:(druid,own_${name})/aspects/druidTableSpec`,
      basic,
    );
    expect(body.actor).toBe('urn:li:corpuser:limited');
  });
});

it('lets a new token in, and shuts a revoked one out, with the next request', async () => {
  const statuses = () =>
    Promise.all(Object.values(servers).map(async (server) => (await server.get('/metrics', as('guest'))).status));
  tokens.guest = (await runCli(['token', 'create', 'guest', '--role', 'reader', '--auth', authFile])).stdout.trim();
  expect(await statuses()).toEqual([200, 200]);
  await runCli(['token', 'revoke', 'guest', '--auth', authFile]);
  expect(await statuses()).toEqual([401, 401]);
});

it('answers 403 on Druid’s routes after the name’s check and before the body’s', async () => {
  const status = async (table: string) => (await servers.serve.post(tablePath(table), '{', as('limited'))).status;
  expect([await status('.bad'), await status('other'), await status('own_x')]).toEqual([400, 403, 400]);
});

it('ends lineage at an entity that may not be read, and does not look past it', async () => {
  const beyond = { urn: datasetUrn('own_beyond'), table: 'own_beyond' };
  await fill(beyond, 'ordinary', hidden.urn);
  const nodes = async (who: string, { urn }: Subject, direction: string) => {
    const { body } = await servers.serve.get(
      `/api/v1/lineage/${encodeURIComponent(urn)}?direction=${direction}`,
      as(who),
    );
    return body.nodes.map((node: { urn: string }) => node.urn);
  };
  expect(await nodes('reader', own, 'downstream')).toEqual([own.urn, hidden.urn, beyond.urn]);
  expect(await nodes('limited', own, 'downstream')).toEqual([own.urn]);
  expect(await nodes('limited', beyond, 'upstream')).toEqual([beyond.urn]);
});

it('tells a caller who it is and what it may do', async () => {
  const whoami = async (who: string, urn: string) =>
    (await servers.broker.get(`/api/v1/whoami?urn=${encodeURIComponent(urn)}`, as(who))).body;
  expect(await whoami('wrong', own.urn)).toEqual({ auth: true, operations: [], actions: [] });
  expect(await whoami('limited', own.urn)).toMatchObject({
    actor: 'urn:li:corpuser:limited',
    actions: ['READ', 'WRITE'],
  });
  expect((await whoami('limited', hidden.urn)).actions).toEqual([]);
  expect((await whoami('admin', own.urn)).operations).toContain('purge');
});

describe.each(['serve', 'broker'])('a JWT of an OpenID Connect issuer, through %s', (name) => {
  const table = tablePath(`own_oidc_${name}`);
  let issuer: Awaited<ReturnType<typeof startIssuer>>;
  let withoutIssuer: string;

  const bearer = async (claims = {}) => ({
    authorization: `Bearer ${await issuer.sign({ aud: 'cadastre', sub: 'ana', groups: ['analysts'], ...claims })}`,
  });

  beforeAll(async () => {
    [issuer, withoutIssuer] = [await startIssuer(), readFileSync(authFile, 'utf8')];
    const oidc = { issuer: issuer.url, audience: 'cadastre', roles: { analysts: ['limited'] } };
    appendFileSync(authFile, `oidc: ${JSON.stringify(oidc)}\n`);
  });

  afterAll(() => {
    writeFileSync(authFile, withoutIssuer);
    issuer.stop();
  });

  it('writes as its subject', async () => {
    const ana = await bearer();
    expect((await servers[name].post(table, datasource(), ana)).status).toBe(200);
    const aspect = `/api/v1/entities/urn:li:druidTable:(druid,own_oidc_${name})/aspects/druidTableSpec`;
    expect((await servers[name].get(aspect, ana)).body.actor).toBe('urn:li:corpuser:ana');
  });

  it('has the roles that its groups are mapped to, and no others', async () => {
    const [ana, stranger] = [await bearer(), await bearer({ groups: ['admin'] })];
    expect((await servers[name].get(tablePath(own.table), ana)).status).toBe(200);
    expect((await servers[name].get(tablePath(hidden.table), ana)).status).toBe(403);
    expect((await servers[name].get(tablePath(own.table), stranger)).status).toBe(403);
  });

  it.each([{ aud: 'other' }, { exp: 1 }])('is refused with %j', async (claims) => {
    expect((await servers[name].get(tablePath(own.table), await bearer(claims))).status).toBe(401);
  });
});
