import { spawn } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';
import { CATALOG, datasource, startListener, startProxy, tablePath } from '../support/tables.js';

type Server = Awaited<ReturnType<typeof startServer>>;
type Proxy = Awaited<ReturnType<typeof startProxy>>;
type Listener = Awaited<ReturnType<typeof startListener>>;

const folder = scratchFolder();
const tokenOf = (name: string) => readFileSync(join(folder, `${name}.token`), 'utf8').trim();
const as = (name: string) => ({ authorization: `Bearer ${tokenOf(name)}` });
const secured = (name: string) => ['--auth', join(folder, 'auth.yml'), '--token-file', join(folder, `${name}.token`)];
let coordinator: Server, broker: Server, listener: Listener, link: Proxy, pushLink: Proxy;
let isBrokerDown = false;

const startCoordinator = () =>
  startServer([
    ...['coordinator', '--data', join(folder, 'data'), ...secured('coordinator')],
    ...['--push-to', pushLink.url, '--push-tables-to', listener.url.replace('//', '//druid:hunter2@')],
  ]);
const put = async (name: string, properties = {}) =>
  (await coordinator.post(`${tablePath(name)}?overwrite=true`, datasource(properties), as('admin'))).body.version;

// Once the broker has its first copy, its way to the coordinator is cut. Whatever it learns after that was pushed.
beforeAll(async () => {
  let isCut = false;
  [listener, link, pushLink] = await Promise.all([
    startListener(),
    startProxy(() => (isCut ? undefined : coordinator?.url)),
    startProxy(() => (isBrokerDown ? undefined : broker.url)),
    runCli(['token', 'init', folder]),
  ]);
  const following = ['--coordinator', link.url, '--follow', 'push'];
  broker = await startServer(['broker', ...following, '--table-format', 'metadata', ...secured('broker')]);
  coordinator = await startCoordinator();
  await eventually(async () => expect((await broker.get('/ready')).status).toBe(200));
  isCut = true;
});

afterAll(async () => {
  await Promise.all([coordinator.stop(), broker.stop()]);
  listener.stop();
  link.stop();
  pushLink.stop();
  rmSync(folder, { recursive: true });
});

it('keeps a broker current by push alone, and it answers a bare read in the format that it was given', async () => {
  for (const description of ['first', 'second']) {
    const updateTime = await put('pushed', { description });
    await eventually(async () => {
      const { body } = await broker.get(tablePath('pushed'), as('admin'));
      expect(body).toMatchObject({ updateTime, spec: { properties: { description } } });
    });
  }
});

it('pushes a broker that was out of reach what it missed', async () => {
  isBrokerDown = true;
  for (const name of ['missed1', 'missed2']) await put(name);
  await eventually(() => expect(coordinator.output.stderr).toContain(`"target":"${pushLink.url}`));
  isBrokerDown = false;
  await eventually(async () => {
    const { body } = await broker.get(`${CATALOG}/schemas/druid/tables`, as('admin'));
    expect(body).toEqual(['missed1', 'missed2', 'pushed']);
  });
});

it('takes sequenced changes only from a coordinator, and gives the log only to those who may sync', async () => {
  const page = { after: 0, through: 0, head: 0, trimmedThrough: 0, changes: [] };
  const statuses = (send: (headers: object) => Promise<{ status: number }>) =>
    Promise.all(
      [{}, ...['admin', 'broker', 'coordinator'].map(as)].map(async (headers) => (await send(headers)).status),
    );
  expect(await statuses((headers) => broker.post('/sync/delta', page, headers))).toEqual([401, 403, 403, 200]);
  expect(await statuses((headers) => coordinator.get(`${CATALOG}/sync/delta?after=0`, headers))).toEqual([
    401, 200, 200, 403,
  ]);
});

it('can be followed by the script in docs/tables.md', async () => {
  const script =
    /```js\n(\/\/ follow\.mjs[^]*?)```/.exec(readFileSync(join(ROOT, 'docs/tables.md'), 'utf8'))?.[1] ?? '';
  writeFileSync(join(folder, 'follow.mjs'), script);
  const follower = spawn(process.execPath, [join(folder, 'follow.mjs'), coordinator.url], {
    env: { CADASTRE_TOKEN: tokenOf('broker') },
  });
  let printed = '';
  follower.stdout.on('data', (text) => (printed += text));
  try {
    const version = await put('followed');
    await eventually(() => expect(printed).toContain(`(druid,followed) is at version ${version}\n`));
    await coordinator.request('DELETE', tablePath('followed'), undefined, as('admin'));
    await eventually(() => expect(printed).toContain('(druid,followed) deleted\n'));
    expect(printed).not.toContain('starting again');
  } finally {
    follower.kill();
  }
});

it('gives a target that was down everything it missed, in order, also across a restart', async () => {
  const marker = await put('marker');
  await eventually(() => expect(listener.deltas.at(-1)?.updateTime).toBe(marker));
  const received = listener.deltas.length;
  listener.status = 503;
  await put('a', { step: 1 });
  await put('b', { step: 2 });
  await coordinator.request('DELETE', tablePath('a'), undefined, as('admin'));
  await eventually(() => expect(coordinator.output.stderr).toContain(`"target":"${listener.url}`));
  expect(coordinator.output.stderr).not.toContain('hunter2');
  await coordinator.stop();

  coordinator = await startCoordinator();
  await put('a', { step: 4 });
  listener.status = 202;
  await eventually(() => expect(listener.deltas).toHaveLength(received + 4));
  const missed = listener.deltas.slice(received);
  expect(missed.map(({ id, spec }) => [id.name, spec?.properties.step])).toEqual([
    ['a', 1],
    ['b', 2],
    ['a', undefined],
    ['a', 4],
  ]);
  expect(missed[2].updateTime).toBeGreaterThan(missed[0].updateTime);
  expect(listener.requests.at(-1)).toEqual({
    path: `${CATALOG}/sync/delta`,
    authorization: `Basic ${btoa('druid:hunter2')}`,
  });
});
