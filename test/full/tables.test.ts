import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { createDatabase, type TestDatabase } from '../support/postgres.js';
import { eventually, startServer } from '../support/server.js';
import { datasource, startListener, tablePath } from '../support/tables.js';

let database: TestDatabase;
let listener: Awaited<ReturnType<typeof startListener>>;
let coordinators: Awaited<ReturnType<typeof startServer>>[];

beforeAll(async () => {
  [database, listener] = await Promise.all([createDatabase(), startListener()]);
  const args = ['coordinator', '--database-url', database.url, '--push-tables-to', listener.url];
  coordinators = await Promise.all([startServer(args), startServer(args)]);
});

afterAll(async () => {
  await Promise.all(coordinators.map((coordinator) => coordinator.stop()));
  listener.stop();
  await database.drop();
});

/** Sends 50 requests at once, half to each coordinator. */
const race = (path: string, body: (at: number) => object) =>
  Promise.all(Array.from({ length: 50 }, (_, at) => coordinators[at % 2].post(path, body(at))));

it('lets exactly one of 50 updates with one version win', async () => {
  const { body } = await coordinators[0].post(tablePath('updated'), datasource());
  const replies = await race(`${tablePath('updated')}?version=${body.version}`, (at) => datasource({ winner: at }));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(49).fill(404)]);
  const winner = replies.findIndex(({ status }) => status === 200);
  expect((await coordinators[1].get(tablePath('updated'))).body.properties).toEqual({ winner });
});

it('lets exactly one of 50 edits with one ifVersion win', async () => {
  const { body } = await coordinators[0].post(tablePath('guarded'), datasource());
  const replies = await race(`${tablePath('guarded')}/edit?ifVersion=${body.version}`, (at) => ({
    type: 'updateColumns',
    columns: [{ name: `c${at}` }],
  }));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(49).fill(404)]);
  const winner = replies.findIndex(({ status }) => status === 200);
  expect((await coordinators[1].get(tablePath('guarded'))).body.columns).toEqual([{ name: `c${winner}` }]);
});

it('applies all of 50 edits, and pushes each once and in order', async () => {
  await coordinators[0].post(tablePath('edited'), datasource());
  const replies = await race(`${tablePath('edited')}/edit`, (at) => ({
    type: 'updateColumns',
    columns: [{ name: `c${at}` }],
  }));
  expect((await coordinators[1].get(tablePath('edited'))).body.columns).toHaveLength(50);

  const versions = replies.map(({ body }) => body.version).sort();
  expect(new Set(versions).size).toBe(50);
  await eventually(() => {
    const pushed = listener.deltas.filter(({ id }) => id.name === 'edited').map(({ updateTime }) => updateTime);
    expect(pushed.slice(1)).toEqual(versions);
  });
});
