import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { datahubIngest } from '../support/datahub.js';
import { createDatabase, type TestDatabase } from '../support/postgres.js';
import { datasetUrn, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const authFile = join(folder, 'auth.yml');
let database: TestDatabase;
let server: Awaited<ReturnType<typeof startServer>>;
let token: string;

const createToken = async (name: string, role: string) =>
  (await runCli(['token', 'create', name, '--role', role, '--auth', authFile])).stdout.trim();
const read = (urn: string) =>
  server.get(`/api/v1/entities/${encodeURIComponent(urn)}/aspects/status`, { authorization: `Bearer ${token}` });

function ingest(urn: string, token?: string) {
  const files = { 'mcps.json': JSON.stringify([mcp(urn, 'status', { removed: false })]) };
  return datahubIngest(
    { source: { type: 'file', config: { path: 'mcps.json' } } },
    { server: server.url, token, files, mayFail: true },
  );
}

beforeAll(async () => {
  [database, token] = await Promise.all([createDatabase(), createToken('pipeline', 'writer')]);
  server = await startServer(['serve', '--database-url', database.url, '--auth', authFile]);
});

afterAll(async () => {
  await server.stop();
  await database.drop();
  rmSync(folder, { recursive: true });
});

it('lets `datahub ingest` write with a token, as that principal', async () => {
  expect(await ingest(datasetUrn('with'), token)).toMatchObject({ code: 0 });
  expect((await read(datasetUrn('with'))).body.actor).toBe('urn:li:corpuser:pipeline');
});

it('makes `datahub ingest` fail without one, saying why', async () => {
  const { code, stdout, stderr } = await ingest(datasetUrn('without'));
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('this server needs a token')]);
  expect((await read(datasetUrn('without'))).status).toBe(404);
});
