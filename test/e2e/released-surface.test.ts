import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, startServer } from '../support/server.js';
import { commandsAndExports, errorOf, metricsOf, released, routesOf } from '../support/surface.js';

// Both files were recorded from the running release, and never change. A later build may add to what they list.
const surface = released('surface.json');
const errors = released('errors.json');

const missing = (wanted, found = []) => wanted.filter((name) => !found.includes(name));

/** The head of a new log depends on how much is seeded, and the list of schema subjects may grow. Neither is a promise. */
function promised(reply) {
  const text = JSON.stringify(reply).replace(/(?<="sequence":|head of this log, )\d+/, '0');
  return JSON.parse(text.replace(', PlatformEvent_v1-value', ''));
}

const servers = {};
beforeAll(async () => {
  const start = async (role, ...args) => (servers[role] = await startServer([role, '--log-level', 'debug', ...args]));
  await Promise.all([start('serve'), start('coordinator').then(({ url }) => start('broker', '--coordinator', url))]);
  for (const server of Object.values(servers))
    await eventually(async () => expect((await server.get('/ready')).status).toBe(200));
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

describe('what release 0.1.0 offered', () => {
  it.each(['serve', 'coordinator'])('%s has its routes', (role) => {
    expect(missing(surface.routes[role], routesOf(servers[role]))).toEqual([]);
  });

  it('a lone broker has each route, or forwards it to a coordinator that has', () => {
    const reachable = [...routesOf(servers.broker), ...routesOf(servers.coordinator)];
    expect(missing([...surface.routes.broker, ...surface.routes.coordinator], reachable)).toEqual([]);
  });

  it.each(['serve', 'coordinator', 'broker'])('%s has its metrics', async (role) => {
    expect(missing(surface.metrics[role], await metricsOf(servers[role]))).toEqual([]);
  });

  it('the commands have their arguments, flags and variables, and the package its exports', async () => {
    const build = await commandsAndExports();
    for (const part of ['commands', 'exports']) {
      const lines = (lists) =>
        Object.entries(lists).flatMap(([name, list]) => [name, ...list.map((item) => `${name}: ${item}`)]);
      expect(missing(lines(surface[part]), lines(build[part]))).toEqual([]);
    }
  });
});

describe.each(['serve', 'broker', 'coordinator'])('the errors of release 0.1.0, from %s', (role) => {
  // `replies` has a role's own reply only where it differs from that of `serve`.
  it.each(errors)('$request', async ({ replies, ...request }) => {
    expect(promised(await errorOf(servers[role], request))).toEqual(promised(replies[role] ?? replies.serve));
  });
});
