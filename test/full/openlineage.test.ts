import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { createToken } from '#server/auth';
import { aspectsOf } from '../support/kafka.js';
import { emitLineage, expectEmitted } from '../support/openlineage.js';
import { createDatabase } from '../support/postgres.js';
import { datasetUrn, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
const [token, reader] = [createToken(authFile, 'etl', ['admin']), createToken(authFile, 'rita', ['reader'])];
const headers = { authorization: `Bearer ${token}` };
let database, servers;

beforeAll(async () => {
  database = await createDatabase();
  const start = () => startServer(['coordinator', '--database-url', database.url, '--auth', authFile]);
  servers = await Promise.all([start(), start()]);
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await database.drop();
  rmSync(folder, { recursive: true });
});

const http = (apiKey) => ({
  type: 'http',
  url: servers[0].url,
  compression: 'gzip',
  auth: { type: 'api_key', apiKey },
});

it('takes what openlineage-python sends with gzip and a token', async () => {
  await expectEmitted(servers[1], await emitLineage(http(token)), headers);
});

it('refuses that client a token that may not write', async () => {
  await expect(emitLineage(http(reader))).rejects.toThrow('403');
});

it('loses nothing when two coordinators take one run’s events at once', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `part_${String(n).padStart(2, '0')}`);
  const replies = await Promise.all(
    names.map((name, n) => {
      const event = {
        eventType: n === 20 ? 'COMPLETE' : 'RUNNING',
        eventTime: new Date(n * 1000).toISOString(),
        producer: 'test',
        run: { runId: 'together' },
        job: { namespace: 'etl', name: 'union' },
        inputs: [{ namespace: 'postgres://db', name }],
      };
      return servers[n % 2].post('/api/v1/lineage', event, headers);
    }),
  );
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
  expect(
    await aspectsOf(servers[0], 'urn:li:dataJob:(urn:li:dataFlow:(openlineage,union,etl),union)', headers),
  ).toMatchObject({
    dataJobInputOutput: { inputDatasetEdges: names.map((name) => ({ destinationUrn: datasetUrn(name) })) },
    lastRunResult: { state: 'SUCCEEDED' },
  });
});
