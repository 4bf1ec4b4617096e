import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { createToken, initAuthFolder, revokeTokens } from '#server/auth';
import { freePorts } from '../../scripts/services/free-ports.js';
import { copyBlankDatabase } from '../support/blank-database.js';
import { ownerOf, schemaOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';
import { startReceiver } from '../support/webhook-receiver.js';

type Server = Awaited<ReturnType<typeof startServer>>;

const SECRET = `whsec_${randomBytes(32).toString('base64')}`;
const ANA = 'urn:li:corpuser:ana';
const WATCHER = `roles:\n  watcher:\n    - { actions: [READ], type: dataset, name: '*' }\n`;
const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
const tokens: Record<string, string> = {};
const as = (who: string) => ({ authorization: `Bearer ${tokens[who]}` });
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let server: Server;

beforeAll(async () => {
  initAuthFolder(folder);
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', WATCHER));
  for (const [name, role] of Object.entries({ root: 'admin', ana: 'reader', wes: 'watcher' }))
    tokens[name] = createToken(authFile, name, [role]);
  receiver = await startReceiver();
});
afterAll(() => {
  receiver.close();
  rmSync(folder, { recursive: true });
});

const flags = () => [
  '--auth',
  authFile,
  '--webhook-allow',
  receiver.host,
  '--webhook-gather',
  '1s',
  '--log-level',
  'debug',
];
const column = (urn: string, name: string) => `urn:li:schemaField:(${urn},${name})`;
const described = (urn: string, description: string, rest = {}) => mcp(urn, 'datasetProperties', { description }, rest);
const deleted = (urn: string) => ({ entityUrn: urn, changeType: 'DELETE' });
const schema = (urn: string, names: string[], rest = {}) => ({
  ...schemaOf(urn, Object.fromEntries(names.map((name) => [name, 'text']))),
  ...rest,
});
const checked = (assertionUrn: string, asserteeUrn: string, type: string, timestampMillis: number) =>
  mcp(assertionUrn, 'assertionRunEvent', {
    timestampMillis,
    runId: 'r',
    asserteeUrn,
    assertionUrn,
    status: 'COMPLETE',
    result: { type },
  });

async function write(...proposals) {
  const { status, text, body } = await server.post('/api/v1/proposals', proposals, as('root'));
  if (status !== 200) throw new Error(text);
  return body.sequence;
}
const create = (name: string, filter: object, rest = {}, who = 'root') =>
  server.post('/api/v1/subscriptions', { name, url: `${receiver.url}/${name}`, filter, ...rest }, as(who));
async function subscribe(...given: Parameters<typeof create>) {
  const { status, text, body } = await create(...given);
  if (status !== 200) throw new Error(text);
  return body;
}
const show = async (name: string) => (await server.get(`/api/v1/subscriptions/${name}`, as('root'))).body;
const remove = (name: string) => server.request('DELETE', `/api/v1/subscriptions/${name}`, undefined, as('root'));

/** All that has arrived, once the subscription has passed the head. */
async function delivered(name: string) {
  await eventually(async () => expect(await show(name)).toMatchObject({ state: 'idle' }));
  return receiver.at(`/${name}`).map(({ body }) => body);
}
const changesTo = async (name: string) => (await delivered(name)).flatMap(({ changes }) => changes);
const sentencesTo = async (name: string) =>
  (await changesTo(name)).flatMap(({ diff }) => diff.map((each) => each.description));

/** What needs the index, which a cluster has in another process. */
function itAsksTheIndex(prefix: string) {
  const [raw, report, other] = ['raw', 'report', 'other'].map((name) => datasetUrn(`${prefix}.${name}`));
  const model = datasetUrn(`${prefix}.raw`, 'dbt');

  it('sends what reaches the chosen assets from above, with its impact', async () => {
    await write(
      schema(raw, ['id', 'email', 'unread']),
      schema(report, ['email']),
      upstreamOf(report, raw, 'email'),
      ownerOf(report, 'ana'),
    );
    await write(mcp(model, 'siblings', { siblings: [raw], primary: false }));
    await subscribe(`${prefix}-above`, { owner: ANA, upstream: true, breaking: true, failedAssertions: true });
    await subscribe(`${prefix}-any-above`, { urns: [report], upstream: true, aspects: ['datasetProperties'] });
    await subscribe(`${prefix}-twin`, { urns: [model], breaking: true });

    await write(schema(raw, ['id', 'email']), described(raw, 'above'), described(other, 'beside'));
    await write(checked('urn:li:assertion:a', raw, 'SUCCESS', 1), checked('urn:li:assertion:b', other, 'FAILURE', 1));
    expect(await delivered(`${prefix}-above`)).toEqual([]);
    await write(checked('urn:li:assertion:a', raw, 'FAILURE', 2));
    // The same request takes away the lineage of what it breaks.
    const before = await write(schema(raw, ['id']), mcp(report, 'upstreamLineage', { upstreams: [] }));

    expect(await changesTo(`${prefix}-above`)).toMatchObject([
      { urn: 'urn:li:assertion:a', failedAssertion: { asset: raw } },
      {
        sequence: before - 1,
        urn: raw,
        actor: 'urn:li:corpuser:root',
        diff: [{ breaking: 'columnDropped', column: 'email' }],
      },
    ]);
    expect((await delivered(`${prefix}-above`)).at(-1).impact).toMatchObject([
      { urn: raw, downstream: [{ urn: report, owners: [ANA], columns: ['email'] }] },
    ]);
    expect((await changesTo(`${prefix}-any-above`)).map(({ urn }) => urn)).toEqual([raw]);
    expect(await sentencesTo(`${prefix}-twin`)).toEqual(['column `unread` dropped', 'column `email` dropped']);
  });

  it('lists on and above what somebody owns each recent break and failed assertion', async () => {
    const { body } = await server.get('/api/v1/alerts', as('ana'));
    expect(body.alerts).toMatchObject([
      { asset: raw, owned: false, reaches: [report], change: { diff: [{ column: 'email' }] } },
      { asset: raw, owned: false, reaches: [report], change: { urn: 'urn:li:assertion:a' } },
    ]);
    expect((await server.get('/api/v1/alerts', as('wes'))).body.alerts).toEqual([]);
    await write(ownerOf(other, 'root'));
    await write(deleted(other));
    const [newest] = (await server.get('/api/v1/alerts', as('root'))).body.alerts;
    expect(newest).toMatchObject({ asset: other, owned: true, change: { diff: [{ breaking: 'entityRemoved' }] } });
  });

  it('sends the change with which an asset comes to match a search, stops matching, or is deleted', async () => {
    const [early, late, never] = ['early', 'late', 'never'].map((name) => datasetUrn(`${prefix}.${name}`));
    await write(described(early, 'a zebra'), described(never, 'a horse'));
    expect(
      await subscribe(`${prefix}-zebras`, { query: 'zebra', aspects: ['datasetProperties'], breaking: true }),
    ).toMatchObject({ assets: 1 });
    for (const step of [
      [described(late, 'zebra too'), described(never, 'a pony')],
      [described(late, 'a donkey'), deleted(early)],
      [described(late, 'a mule')],
    ]) {
      await write(...step);
      await delivered(`${prefix}-zebras`);
    }
    expect(await sentencesTo(`${prefix}-zebras`)).toEqual([
      'description set to "zebra too"',
      'description changed from "zebra too" to "a donkey"',
      'description removed (was "a zebra")',
      'dataset deleted',
    ]);
  });

  it('sends the soft deletion of an asset that it has never seen match', async () => {
    const [owned, unowned] = ['owned', 'unowned'].map((name) => datasetUrn(`${prefix}.${name}`));
    const [name, owner] = [`${prefix}-newcomer`, `${prefix}-bo`];
    const after = await write(ownerOf(owned, owner), described(unowned, 'x'));
    await write(...[owned, unowned].map((urn) => mcp(urn, 'status', { removed: true })));
    await subscribe(name, { owner: `urn:li:corpuser:${owner}`, breaking: true });
    await server.post(`/api/v1/subscriptions/${name}/replay?after=${after}`, {}, as('root'));
    expect(await changesTo(name)).toMatchObject([{ urn: owned, diff: [{ breaking: 'entityRemoved' }] }]);
    await remove(name);
  });
}

describe('on one server', () => {
  beforeAll(
    async () => void (server = await startServer(['serve', ...flags(), '--public-url', 'https://catalog.example'])),
  );
  afterAll(() => server.stop());

  itAsksTheIndex('one');

  it('signs each delivery, and repeats it with the same id and in order while a dead receiver delays no other', async () => {
    const urn = datasetUrn('signed');
    receiver.answers.set('/signed', (reply) => reply.writeHead(503).end(SECRET));
    receiver.answers.set('/hung', () => undefined);
    for (const name of ['signed', 'hung', 'healthy'])
      await subscribe(name, { urns: [urn], aspects: ['datasetProperties'] }, { secret: SECRET });
    for (const text of ['first', 'second']) {
      await write(described(urn, text));
      await delivered('healthy');
    }
    await eventually(async () => expect((await show('signed')).deliveries[1].attempts).toBeGreaterThan(1));
    expect(await show('signed')).toMatchObject({
      state: 'failing',
      waiting: 2,
      lastError: 'the receiver answered 503',
    });
    const trim = await server.post(
      '/api/v1/trim',
      { before: String(await write(described(urn, 'second'))) },
      as('root'),
    );
    expect(trim.body.heldBy.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['webhook hung', 'webhook signed']),
    );

    receiver.answers.delete('/signed');
    const bodies = await delivered('signed');
    expect(bodies.slice(0, -1)).toEqual(bodies.slice(1).map(() => bodies[0]));
    expect(bodies.slice(-2).map(({ changes }) => changes[0].diff[0].after)).toEqual(['first', 'second']);
    for (const { text, headers, body } of receiver.at('/signed')) {
      expect(new Webhook(SECRET).verify(text, headers)).toEqual(body);
      expect(headers['webhook-id']).toBe(body.id);
    }
    await remove('hung');
  });

  it('gathers a run into one chat message, which says what broke, who did it, what it reaches and who owns that', async () => {
    const [table, view] = [datasetUrn('chat.table'), datasetUrn('chat.view')];
    await write(schema(table, ['id', 'email']), upstreamOf(view, table, 'email'), ownerOf(view, 'ana'));
    await subscribe('chat', { aspects: ['datasetProperties'], breaking: true }, { format: 'slack' });
    await subscribe('bulk', { aspects: ['datasetProperties'] });
    const run = { systemMetadata: { runId: 'nightly' } };
    await write(
      ...Array.from({ length: 1100 }, (_, at) => described(datasetUrn(`chat.filler${at % 2}`), `${at}`, run)),
      schema(table, ['id'], run),
    );

    const [message, ...others] = await delivered('chat');
    const elements = message.blocks.flatMap((block) => [...block.elements[0].elements, { text: '\n' }]);
    expect(others).toEqual([]);
    expect(
      elements
        .map(({ text }) => text)
        .join('')
        .split('\n')
        .slice(0, 6),
    ).toEqual([
      'A breaking change to chat.table, among 1,101 changes to 3 entities',
      'By root in run nightly',
      'chat.table (postgres dataset)',
      '• Breaking: column `email` dropped',
      'Reaches 1 asset: chat.view',
      'Owned by ana',
    ]);
    expect(new URL(elements.find(({ text }) => text === 'chat.view').url).searchParams.get('urn')).toBe(view);
    expect((await delivered('bulk')).map(({ changes }) => changes.length)).toEqual([1000, 100]);
    await Promise.all(['chat', 'bulk'].map(remove));
  });

  it('calls no host that is not allowed, and follows no redirect', async () => {
    const elsewhere = await startReceiver();
    const { port } = new URL(receiver.url);
    for (const url of [elsewhere.url, `http://localhost:${port}`, `http://${receiver.host}@${elsewhere.host}`])
      expect(await create('refused', {}, { url })).toMatchObject({
        status: 400,
        text: expect.stringContaining('--webhook-allow'),
      });
    receiver.answers.set('/moved', (reply) => reply.writeHead(307, { location: `${elsewhere.url}/` }).end());
    await subscribe('moved', {});
    await write(described(datasetUrn('moved'), 'x'));
    await eventually(async () =>
      expect((await show('moved')).lastError).toMatch(/307, a redirect, which is not followed/),
    );
    expect(elsewhere.at('/')).toEqual([]);
    elsewhere.close();
    await remove('moved');
  });

  it('sends only what its creator may read at the time, and waits while they cannot sign in', async () => {
    const [kept, lost] = [datasetUrn('grant.kept'), datasetUrn('grant.lost')];
    receiver.answers.set('/grants', (reply) => reply.writeHead(500).end());
    await subscribe('grants', { aspects: ['datasetProperties'] }, {}, 'wes');
    await write(described(kept, 'queued'), described(lost, 'queued'));
    await eventually(() => expect(receiver.at('/grants')[0].body.changes).toHaveLength(2));
    writeFileSync(authFile, readFileSync(authFile, 'utf8').replace(/(type: dataset, name: )'\*'/, "$1'*grant.kept*'"));
    await eventually(() => expect(receiver.at('/grants').at(-1).body.changes).toHaveLength(1));
    const earlier = receiver.at('/grants').length;
    receiver.answers.delete('/grants');
    await write(described(lost, 'later'), described(kept, 'later'));
    expect(
      new Set((await delivered('grants')).slice(earlier).flatMap(({ changes }) => changes.map(({ urn }) => urn))),
    ).toEqual(new Set([kept]));

    expect((await server.get('/api/v1/subscriptions', as('wes'))).body.subscriptions.map(({ name }) => name)).toEqual([
      'grants',
    ]);
    expect((await server.request('DELETE', '/api/v1/subscriptions/grants', undefined, as('ana'))).status).toBe(404);
    expect((await create('peek', { urns: [lost] }, {}, 'wes')).status).toBe(403);
    revokeTokens(authFile, 'wes');
    await write(described(kept, 'after leaving'));
    await eventually(async () => expect((await show('grants')).lastError).toMatch(/can no longer sign in/));
    expect(JSON.stringify(receiver.at('/grants'))).not.toContain('after leaving');
    tokens.wes = createToken(authFile, 'wes', ['watcher']);
    await remove('grants');
  });

  it.each([
    [{ aspects: ['ownrship'] }, {}, /Did you mean "ownership"/],
    [{ filters: ['platfrom:dbt'] }, {}, /not a search field/],
    [{ types: ['datset'] }, {}, /not an entity type/],
    [{ breakng: true }, {}, /breakng/],
    [{ urns: [] }, {}, /must not be empty/],
    [{ urns: [column(datasetUrn('a'), 'b')] }, {}, /is a column/],
    [{ owner: 'urn:li:tag:x' }, {}, /neither a user nor a group/],
    [{ upstream: true }, {}, /choose the assets/],
    [{}, { secret: 'hunter2' }, /secret: must be whsec_/],
    [{}, { name: 'healthy' }, /already/],
  ])('refuses the filter %j with %j', async (filter, rest, cause) => {
    expect((await create('bad', filter, rest)).body.detail).toMatch(cause);
  });

  it('adds, tests, replays, lists and removes from the command line', async () => {
    const cli = (...args: string[]) =>
      runCli(['subscriptions', ...args, '--server', server.url, '--token', tokens.root]);
    const urn = datasetUrn('cli');
    await write(described(urn, 'older'));
    const sequence = await write(described(urn, 'before it was added'));
    const added = await cli(
      'add',
      'cli',
      '--url',
      `${receiver.url}/cli`,
      '--urn',
      urn,
      '--aspect',
      'datasetProperties',
    );
    expect(added.stdout).toContain('Added cli, which watches 1 entity');
    expect((await cli('test', 'cli')).code).toBe(0);
    expect((await cli('replay', 'cli', '--after', String(sequence - 1))).code).toBe(0);
    expect(await delivered('cli')).toMatchObject([{ test: true, changes: [] }, { changes: [{ urn }] }]);
    expect((await cli('list', 'cli')).stdout).toMatch(/cli +json +idle[^]*msg_\w+ .* delivered/);
    expect((await cli('remove', 'cli')).stdout).toBe('Removed cli.\n');
    expect((await show('cli')).status).toBe(404);
  });

  it('shows a URL or a secret in no log, export, reply or metric', async () => {
    receiver.answers.set('/hook-path?key=hook-key', (reply) => reply.destroy());
    const made = await create(
      'private',
      {},
      { url: `http://me:hook-password@${receiver.host}/hook-path?key=hook-key`, secret: SECRET },
    );
    const tested = await server.post('/api/v1/subscriptions/private/test', {}, as('root'));
    await write(described(datasetUrn('private'), 'x'));
    await eventually(async () => expect((await show('private')).lastError).toMatch(/cannot be reached/));
    const paths = [
      '/api/v1/subscriptions',
      '/api/v1/subscriptions/private',
      '/api/v1/subscriptions/signed',
      '/api/v1/export',
      '/metrics',
    ];
    const replies = await Promise.all(paths.map((path) => server.get(path, as('root'))));
    expect(replies.at(-1).text).toMatch(/cadastre_subscriber_lag\{subscription="webhook private"\} [1-9]/);
    for (const { text, status } of [made, tested, ...replies, { text: server.output.stderr, status: 200 }]) {
      expect(status).toBe(200);
      for (const part of [SECRET.slice(6), 'hook-p', 'hook-key', receiver.host]) expect(text).not.toContain(part);
    }
    expect(receiver.at('/hook-path?key=hook-key')[0].headers.authorization).toBe(`Basic ${btoa('me:hook-password')}`);
  });

  it('gives the change feed with differences on request', async () => {
    const urn = datasetUrn('fed');
    const after = await write(described(urn, 'old'));
    await write(described(urn, 'new'));
    const diffOf = async (query: string) =>
      (await server.get(`/api/v1/changes?after=${after}${query}`, as('root'))).body.changes.map(({ diff }) => diff);
    expect((await diffOf('&diff=true')).flat()).toContainEqual(
      expect.objectContaining({ before: 'old', after: 'new' }),
    );
    expect(await diffOf('')).toEqual([undefined]);
  });

  it("pages DataHub's events by an offset, also inside one change", async () => {
    const poll = async (query: string) =>
      (await server.get(`/openapi/v1/events/poll?topic=PlatformEvent_v1&pollTimeoutSeconds=0${query}`, as('root')))
        .body;
    const urn = datasetUrn('polled');
    await write(schema(urn, ['a', 'b', 'c']));
    let page = await poll('');
    expect(page.events).toEqual([]);
    await write(schema(urn, []), ownerOf(urn, 'ana'));
    const pages = [];
    while ((page = await poll(`&limit=2&offsetId=${page.offsetId}`)).count > 0)
      pages.push(page.events.map(({ value }) => JSON.parse(JSON.parse(value).payload.value).modifier));
    expect(pages.flat()).toEqual([column(urn, 'a'), column(urn, 'b'), column(urn, 'c'), ANA]);
    expect(pages[0]).toHaveLength(2);
    expect((await poll('&offsetId=abc')).message).toMatch(/offsetId: is not one that this server gave/);
  });
});

describe('with a broker of its own', () => {
  const data = join(folder, 'coordinator');
  let coordinator: Server;
  let command: string[];

  beforeAll(async () => {
    const ports = await freePorts('coordinator', 'broker');
    copyBlankDatabase(ROOT, data);
    const token = ['--token-file', join(folder, 'broker.token')];
    command = ['coordinator', '--data', data, '--port', String(ports.coordinator), ...flags(), ...token];
    const following = ['--coordinator', `http://127.0.0.1:${ports.coordinator}`, '--auth', authFile, ...token];
    [coordinator, server] = await Promise.all([
      startServer([...command, '--broker', `http://127.0.0.1:${ports.broker}`]),
      startServer(['broker', '--port', String(ports.broker), ...following]),
    ]);
    await eventually(async () => expect((await server.get('/ready')).status).toBe(200));
  });
  afterAll(() => Promise.all([server, coordinator].map((each) => each.stop())));

  itAsksTheIndex('two');

  it('goes on without the broker where it can, and says what it cannot do', async () => {
    const urn = datasetUrn('two.alone');
    await write(schema(urn, ['a', 'b']));
    await subscribe('breaks', { breaking: true });
    await server.stop();
    server = coordinator;
    await write(schema(urn, ['a']));
    expect(await delivered('breaks')).toMatchObject([
      { changes: [{ urn }], impactIncomplete: expect.stringMatching(/no --broker answers/) },
    ]);
    await eventually(async () => expect((await show('two-zebras')).lastError).toMatch(/no --broker answers/));

    await coordinator.kill();
    server = coordinator = await startServer(command);
    expect((await create('late', { query: 'zebra' })).body.detail).toMatch(/give it --broker URL/);
    expect((await subscribe('late', { urns: [urn] })).warning).toMatch(/has no --broker/);
  });
});
