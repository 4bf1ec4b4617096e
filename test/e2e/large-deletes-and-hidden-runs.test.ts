import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { datasetUrn, mcp, scratchFolder, startServer } from '../support/server.js';

const ROLES = `roles:
  limited:
    - { actions: [READ, WRITE], type: dataset, name: '*,own_*' }
    - { operations: [rollback] }
`;
const folder = scratchFolder();
let server, admin, limited;

beforeAll(async () => {
  const file = join(folder, 'auth.yml');
  initAuthFolder(folder);
  writeFileSync(file, readFileSync(file, 'utf8').replace('roles:\n', ROLES));
  [admin, limited] = ['admin', 'limited'].map((role) => ({
    authorization: `Bearer ${createToken(file, role, [role])}`,
  }));
  server = await startServer(['coordinator', '--auth', file]);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

const send = (runId, proposals, who = admin) =>
  server.post(
    '/api/v1/proposals',
    proposals.map((each) => ({ ...each, systemMetadata: { runId } })),
    who,
  );

it('deletes many points in pieces that can be rolled back, and none if it is refused', async () => {
  const urn = datasetUrn('busy');
  await send(
    'points',
    Array.from({ length: 1200 }, (_, at) => mcp(urn, 'datasetProfile', { timestampMillis: at })),
  );
  const remove = { entityType: 'dataset', entityUrn: urn, changeType: 'DELETE' };
  expect((await send('refused', [{ ...remove, headers: { 'If-Version-Match': '9' } }])).text).toContain('precondition');
  expect((await server.get('/api/v1/runs/refused', admin)).status).toBe(404);

  expect((await send('delete', [remove])).status).toBe(200);
  const { run } = (await server.get('/api/v1/runs/delete?limit=1', admin)).body;
  const { changes } = (await server.get(`/sync/delta?after=${run.firstSequence - 1}&limit=1`, admin)).body;
  expect(changes).toHaveLength(1000);
  expect((await server.post('/api/v1/runs/delete/rollback', undefined, admin)).body.restored).toBe(run.changes);
  expect((await server.post('/entities?action=delete', { urn }, admin)).body.value.timeseriesRows).toBe(1200);
  expect((await server.post('/api/v1/verify/log', undefined, admin)).body.problems).toEqual([]);
});

it('deletes a range of points, small or large, and no others', async () => {
  const urn = datasetUrn('ranged');
  await send(
    'ranged',
    Array.from({ length: 1100 }, (_, at) => mcp(urn, 'datasetProfile', { timestampMillis: at })),
  );
  const remove = async (range) =>
    (await server.post('/entities?action=delete', { urn, aspectName: 'datasetProfile', ...range }, admin)).body.value
      .timeseriesRows;
  expect([
    await remove({ endTimeMillis: 4 }),
    await remove({ endTimeMillis: 1089 }),
    await remove({}),
    await remove({}),
  ]).toEqual([5, 1085, 10, 0]);
});

it('leaves no point of an entity that gets more while it is being deleted', async () => {
  const urn = datasetUrn('growing');
  const point = (at) => mcp(urn, 'datasetProfile', { timestampMillis: at });
  await send(
    'growing',
    Array.from({ length: 2500 }, (_, at) => point(at + 10_000)),
  );
  let deleted;
  const deleting = send('racing', [{ entityUrn: urn, changeType: 'DELETE' }]).then(({ body }) => (deleted = body));
  // Each sorts before all that a scan has passed.
  for (let at = 9999; !deleted; at--) await send('growing', [point(at)]);
  await deleting;

  const path = `/api/v1/entities/${encodeURIComponent(urn)}`;
  const { changes } = (await server.get(`${path}/history?aspect=datasetKey`, admin)).body;
  const { sequence } = changes.find(({ changeType }) => changeType === 'DELETE');
  const { points } = (await server.get(`${path}/timeseries/datasetProfile?limit=10000`, admin)).body;
  expect(points.filter((each) => each.sequence < sequence)).toEqual([]);
  expect((await server.post('/api/v1/verify/log', undefined, admin)).body.problems).toEqual([]);
});

it('purges many points', async () => {
  const urn = datasetUrn('leaky');
  await send(
    'leak',
    Array.from({ length: 1100 }, (_, at) => mcp(urn, 'datasetProfile', { timestampMillis: at })),
  );
  expect((await server.post('/api/v1/purge', { urn, aspect: 'datasetProfile' }, admin)).body.erased).toBe(1100);
  expect((await server.post('/api/v1/verify/log', undefined, admin)).body.problems).toEqual([]);
});

it('shows a limited user only the runs, and the counts, of what they may read', async () => {
  const status = (name) => mcp(datasetUrn(name), 'status', { removed: false });
  await send('mixed', [status('own_a'), status('hush_a')]);
  await send('hush', [status('hush_b')]);
  const whole = (await server.get('/api/v1/runs/mixed', admin)).body.run;
  expect((await server.get('/api/v1/runs', limited)).body.runs).toMatchObject([
    { runId: 'mixed', changes: whole.changes / 2 },
  ]);
  expect((await server.post('/runs?action=list', {}, limited)).body.value).toMatchObject([{ rows: whole.changes / 2 }]);
  expect((await server.get('/api/v1/runs/hush', limited)).status).toBe(404);
  expect((await server.post('/api/v1/runs/hush/rollback', undefined, limited)).status).toBe(404);
});

it("quotes a property's allowed values only to a writer who may read it", async () => {
  const propertyUrn = 'urn:li:structuredProperty:tier';
  const definition = {
    qualifiedName: 'tier',
    valueType: 'urn:li:dataType:datahub.string',
    entityTypes: ['urn:li:entityType:datahub.dataset'],
    allowedValues: [{ value: { string: 'classified' } }],
  };
  expect((await send('define', [mcp(propertyUrn, 'propertyDefinition', definition)])).status).toBe(200);
  const wrong = [
    mcp(datasetUrn('own_a'), 'structuredProperties', { properties: [{ propertyUrn, values: [{ string: 'x' }] }] }),
  ];
  expect((await send('assign', wrong)).text).toContain('classified');
  const { text } = await send('assign', wrong, limited);
  expect(text).toContain('withheld');
  expect(text).not.toContain('classified');
});
