import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { createToken, initAuthFolder } from '#server/auth';
import { tagsOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';
import {
  columnUrn,
  MARCH_2,
  MODEL,
  modelProposals,
  profileOf,
  TABLE,
  tableProposals,
  TEST,
} from '../support/twin-asset.js';

const ROLE = `roles:
  warehouse:
    - { actions: [READ], type: dataset, name: '*:postgres,*' }
    - { actions: [READ], type: assertion, name: '*' }
`;
const REGISTRY = `entities: []
plugins:
  mutationHooks:
    - className: maskSamples
      file: mask.ts
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: datasetProfile }
        - { entityName: schemaField, aspectName: documentation }
`;
const MUTATOR = `export const maskSamples = {
  onRead: ({ value }) => JSON.parse(JSON.stringify(value).replace('"12"', '"hidden"').replace('export', 'share')),
};`;

const folder = scratchFolder();
const tokens: Record<string, string> = {};
const servers: Record<string, Awaited<ReturnType<typeof startServer>>> = {};
const as = (who: string) => ({ authorization: `Bearer ${tokens[who]}` });
let beforeModel: number;

async function write(proposals: object[]) {
  const { status, text, body } = await servers.serve.post('/api/v1/proposals', proposals, as('admin'));
  if (status !== 200) throw new Error(text);
  return body.sequence;
}

beforeAll(async () => {
  const [authFile, models] = [join(folder, 'auth.yml'), join(folder, 'models')];
  initAuthFolder(folder);
  writeFileSync(authFile, readFileSync(authFile, 'utf8').replace('roles:\n', ROLE));
  for (const role of ['admin', 'warehouse']) tokens[role] = createToken(authFile, role, [role]);
  mkdirSync(models);
  writeFileSync(join(models, 'entity-registry.yml'), REGISTRY);
  writeFileSync(join(models, 'mask.ts'), MUTATOR);
  const shared = ['--auth', authFile, '--models', models];
  servers.serve = await startServer(['serve', ...shared]);
  const following = ['--coordinator', servers.serve.url, '--token-file', join(folder, 'broker.token')];
  servers.broker = await startServer(['broker', ...following, ...shared]);

  beforeModel = await write(tableProposals());
  const partitions = Array.from({ length: 120 }, (_, at) =>
    profileOf(TABLE, MARCH_2 + 2 + at, { rowCount: 5, partitionSpec: { partition: `p${at}` } }),
  );
  await write([
    ...modelProposals(),
    tagsOf(columnUrn(TABLE, 'EMAIL'), 'later'),
    profileOf(TABLE, MARCH_2 + 1, { rowCount: 50, partitionSpec: { type: 'QUERY', partition: 'SAMPLE' } }),
    ...partitions,
  ]);
  await eventually(async () => expect((await servers.broker.get('/ready')).status).toBe(200));
});

afterAll(async () => {
  for (const server of Object.values(servers).reverse()) await server.stop();
  rmSync(folder, { recursive: true });
});

describe.each(['serve', 'broker'])('an asset, through %s', (name) => {
  const get = (urn: string, query = '', who = 'admin') =>
    servers[name].get(`/api/v1/assets/${encodeURIComponent(urn)}?${query}`, as(who));

  it('is the same under each name, and says where each part is stated', async () => {
    const { body } = await get(TABLE);
    expect((await get(MODEL)).body).toEqual(body);
    expect(body).toMatchObject({
      urn: TABLE,
      names: [TABLE, MODEL],
      description: { text: 'One row for each visit.', from: [{ urn: MODEL, aspect: 'datasetProperties' }] },
      owners: [{ owner: 'urn:li:corpuser:analyst', from: [{ urn: MODEL }] }],
      tags: [
        { urn: 'urn:li:tag:gold', from: [{ urn: TABLE }, { urn: MODEL }] },
        { urn: 'urn:li:tag:nightly', from: [{ urn: MODEL }] },
      ],
      columns: [
        { fieldPath: 'id', type: 'bigint' },
        { description: { text: 'Where receipts go.' }, structuredProperties: [{ values: ['pii'] }] },
        { fieldPath: 'person_id' },
      ],
      assertions: [{ urn: TEST, names: [MODEL], result: { type: 'FAILURE', time: MARCH_2 } }],
      assertionsTruncated: false,
      profile: { time: MARCH_2, rowCount: 1234, from: [{ urn: TABLE }] },
    });
  });

  it('applies read mutators to points and to column entities', async () => {
    const { profile, columns } = (await get(MODEL)).body;
    expect(profile.fieldProfiles[0].sampleValues).toEqual(['11', 'hidden']);
    expect(columns[1].documentation[0].text).toBe('Never share this.');
  });

  it('leaves out a name and column entities that the caller may not read', async () => {
    const { body, text } = await get(TABLE, '', 'warehouse');
    expect(body).toMatchObject({ names: [TABLE], owners: [], assertions: [], tags: [{ urn: 'urn:li:tag:gold' }] });
    expect(text).not.toMatch(/dbt|receipts|pii/);
    expect((await get(MODEL, '', 'warehouse')).status).toBe(403);
  });

  it('gives one name alone', async () => {
    const { body } = await get(MODEL, 'merge=false');
    expect(body).toMatchObject({ names: [MODEL], columns: [{ fieldPath: 'ID' }, { fieldPath: 'EMAIL', tags: [] }] });
    expect(body.profile).toBeUndefined();
  });

  it('shows the past', async () => {
    const { body } = await get(TABLE, `asOf=${beforeModel}`);
    expect(body).toMatchObject({ names: [TABLE], owners: [], assertions: [], profile: { rowCount: 1234 } });
    expect(body.columns[1].tags).toMatchObject([{ urn: 'urn:li:tag:t-17' }]);
    expect((await get(MODEL, `asOf=${beforeModel}`)).status).toBe(404);
  });

  it('shows the names that it had, after they were split', async () => {
    const [one, other] = [datasetUrn(`${name}_one`), datasetUrn(`${name}_other`)];
    const joined = await write([tagsOf(other, 'old'), mcp(one, 'siblings', { siblings: [other], primary: true })]);
    await write([mcp(one, 'siblings', { siblings: [], primary: true })]);
    expect((await get(one)).body).toMatchObject({ names: [one], tags: [] });
    expect((await get(one, `asOf=${joined}`)).body).toMatchObject({
      names: [one, other],
      tags: [{ urn: 'urn:li:tag:old' }],
    });
  });

  it('refuses an unknown or malformed URN', async () => {
    const unknown = datasetUrn('unknown');
    expect((await get(unknown)).body).toMatchObject({ status: 404, detail: `${unknown} does not exist` });
    expect((await get(unknown, 'allowMissing')).body).toMatchObject({ names: [unknown], columns: [] });
    expect((await get('visits')).status).toBe(400);
  });

  it('finds the points of one scope, or of each, behind those of partitions', async () => {
    const path = `/api/v1/entities/${encodeURIComponent(TABLE)}/timeseries/datasetProfile`;
    const rows = async (query: string) =>
      (await servers[name].get(`${path}?${query}`, as('admin'))).body.points.map(({ value }) => value.rowCount);
    expect(await rows('limit=2')).toEqual([5, 5]);
    expect(await rows('limit=2&scope=table')).toEqual([1234]);
    expect(await rows('limit=2&perSeries')).toEqual([5, 5, 50, 1234]);
  });
});

it('leaves out a row count that the source did not know', async () => {
  const urn = datasetUrn('never_analysed');
  await write([mcp(urn, 'status', { removed: false }), profileOf(urn, MARCH_2, { rowCount: -1, columnCount: 2 })]);
  const { profile } = (await servers.serve.get(`/api/v1/assets/${encodeURIComponent(urn)}`, as('admin'))).body;
  expect([profile.rowCount, profile.columnCount]).toEqual([undefined, 2]);
});

it('`get` names the other names beside its output', async () => {
  const { code, stdout, stderr } = await runCli(
    ['get', MODEL, '--aspect', 'ownership', '--server', servers.serve.url],
    {
      env: { CADASTRE_TOKEN: tokens.admin },
    },
  );
  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: `This is one name of an asset. It is also called:\n  ${TABLE}\n`,
  });
  expect(stdout).not.toContain(TABLE);
});
