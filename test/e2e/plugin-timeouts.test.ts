import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, mcp, scratchFolder, startServer } from '../support/server.js';

// Each hook hangs on the tag of its own name, each in a different way.
const PLUGINS = `
const on = (name, { urn }) => urn.startsWith('urn:li:tag:' + name);
export const guard = {
  async onRequest(request) {
    if (on('request', request)) for (;;) try { while (true); } catch {}
    await null;
    if (on('awaited', request)) while (true) await null;
  },
  preCommit: (write) => void (on('commit', write) && /^(a+)+$/.test('a'.repeat(60) + 'b')),
};
export const mask = { onRead(read) { while (on('read', read)); } };
export const effect = { derive(change) { while (on('derive', change)); } };
`;
const entry = (name: string) =>
  `[{ className: ${name}, file: plugins.js, supportedOperations: ['*'], supportedEntityAspectNames: [{ aspectName: tagProperties }] }]`;
const REGISTRY = `id: hanging
plugins:
  aspectPayloadValidators: ${entry('guard')}
  mutationHooks: ${entry('mask')}
  mclSideEffects: ${entry('effect')}
`;

const models = scratchFolder();
const tag = (name: string) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name });
const propose = async (...names: string[]) =>
  (await server.post('/api/v1/proposals?atomic=false', names.map(tag))).body.results.map(
    ({ status, error }) => error ?? status,
  );
let server;

beforeAll(async () => {
  mkdirSync(join(models, 'hanging'));
  writeFileSync(join(models, 'hanging/plugins.js'), PLUGINS);
  writeFileSync(join(models, 'hanging/entity-registry.yml'), REGISTRY);
  server = await startServer(['serve', '--models', models]);
});

afterAll(async () => {
  await server.kill();
  rmSync(models, { recursive: true });
});

const TIMED_OUT = 'plugin guard failed: it timed out after 2 s';

it.each(['awaited', 'commit'])('rejects only the proposal on which a hook hangs: %s', async (name) => {
  expect(await propose(`before-${name}`, name)).toEqual(['applied', TIMED_OUT]);
});

it('stops running a plugin that keeps hanging, for that batch only', async () => {
  const results = await propose(...Array.from({ length: 1000 }, (_, at) => `request${at}`));
  expect(results.slice(0, 3)).toEqual([TIMED_OUT, TIMED_OUT, TIMED_OUT]);
  expect(new Set(results.slice(3))).toEqual(
    new Set(['plugin guard failed: it was not run, because it kept timing out in this batch']),
  );
  expect(await propose('afterwards')).toEqual(['applied']);
});

it('indexes past a side effect or a read mutator that hangs, fails the read, and names the plugin', async () => {
  await propose('derive', 'read', 'last');
  await eventually(async () => expect((await server.get('/api/v1/search?q=last&type=tag')).body.total).toBe(1));
  expect((await server.get('/api/v1/replica')).body.pluginFailures).toMatchObject([
    { plugin: 'effect', message: 'it timed out after 2 s' },
    { plugin: 'mask', message: 'it timed out after 2 s' },
  ]);
  expect((await server.get('/api/v1/entities/urn:li:tag:read')).body.detail).toMatch(/plugin mask .* timed out/);
});

it('ends on SIGTERM while a hook hangs', async () => {
  const hanging = propose('commit-again').catch(() => undefined);
  await server.get('/health');
  expect(await server.stop()).toBe(0);
  await hanging;
});
