import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { installEmbeddings } from '../support/embeddings.js';
import { schemaOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
const TABLES = {
  'hr.employees': 'name salary department',
  'shop.orders': 'customer total status',
  'fleet.trucks': 'plate mileage depot',
  'web.sessions': 'browser page referrer',
  'clinic.patients': 'diagnosis ward admitted',
  'farm.harvests': 'crop field yield',
};

const data = scratchFolder();
const modelFolder = join(data, 'replica/embedding-models', MODEL);
let env, serve, broker;

const brokerArgs = (model: string, folder = data) => [
  'broker',
  '--coordinator',
  serve.url,
  '--data',
  folder,
  '--embeddings',
  model,
];
const embedded = async () => Number(/^cadastre_embedded_total (\d+)/m.exec((await broker.get('/metrics')).text)?.[1]);
const describeAs = (name: string, description: string) =>
  serve.write(mcp(datasetUrn(name), 'datasetProperties', { description }));

async function first(server, question: string) {
  const { body } = await server.get(`/api/v1/ask?q=${encodeURIComponent(question)}`);
  return { name: body.results[0]?.name, unembedded: body.unembedded };
}

const finds = (question: string, name: string) =>
  eventually(async () => expect(await first(broker, question)).toEqual({ name, unembedded: 0 }));

beforeAll(async () => {
  env = { NODE_PATH: await installEmbeddings() };
  serve = await startServer();
  const columnsOf = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, 'text']));
  await serve.write(...Object.entries(TABLES).map(([name, columns]) => schemaOf(datasetUrn(name), columnsOf(columns))));
  broker = await startServer(brokerArgs(MODEL), { env });
});

afterAll(async () => {
  await broker?.stop();
  await serve?.stop();
  rmSync(data, { recursive: true });
});

it('finds by meaning what shares no word with the question', async () => {
  expect(await first(serve, 'how much do our workers earn?')).toEqual({});
  await finds('how much do our workers earn?', 'hr.employees');
  await finds('who is in hospital?', 'clinic.patients');
  expect(await embedded()).toBe(6);
});

it('embeds only text that changed, also after a restart and a rebuild', async () => {
  await serve.write(mcp(datasetUrn('shop.orders'), 'status', { removed: false }));
  await describeAs('web.sessions', 'Violin and piano concerts');
  await finds('music', 'web.sessions');
  expect(await embedded()).toBe(7);

  expect(await broker.stop()).toBe(0);
  await describeAs('fleet.trucks', 'Hurricanes, rainfall and snow');
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(data, `replica/replica.sqlite${suffix}`), { force: true });
  broker = await startServer(brokerArgs(MODEL), { env });
  await finds('weather', 'fleet.trucks');
  expect(await embedded()).toBe(1);
});

it('takes a model from a folder', async () => {
  await broker.stop();
  broker = await startServer(brokerArgs(modelFolder), { env });
  await finds('how much do our workers earn?', 'hr.employees');
});

it.each([
  ['the package', () => ({ NODE_PATH: '' }), 'npm install @huggingface/transformers'],
  ['the model', () => env, 'cannot be loaded. Name a folder or a model on the Hugging Face hub'],
])('does not start without %s, and says what to do', async (_what, environment, advice) => {
  const empty = scratchFolder();
  const { code, stderr } = await runCli([...brokerArgs(empty, empty), '--port', '0'], { env: environment() });
  rmSync(empty, { recursive: true });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(advice) });
});
