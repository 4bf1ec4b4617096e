import { expect } from '@jest/globals';
import { eventually, type startServer } from './server.js';

export * from './kafka-client.js';

export type Server = Awaited<ReturnType<typeof startServer>>;

export function kafkaSink(hosts: string, server: Server) {
  const connection = { bootstrap: hosts, schema_registry_url: `${server.url}/schema-registry/api/` };
  return { type: 'datahub-kafka', config: { connection } };
}

export function untilReady(...servers: Server[]): Promise<void> {
  return eventually(async () => {
    for (const server of servers) expect((await server.get('/ready')).body).toMatchObject({ ready: true });
  });
}

/** One series of /metrics, named with its labels as it is printed there. */
export async function metric(server: Server, series: string): Promise<number> {
  const line = (await server.get('/metrics')).text.split('\n').find((each) => each.startsWith(`${series} `));
  if (!line) throw new Error(`${server.url} has no metric ${series}`);
  return Number(line.slice(series.length));
}

/** An entity's aspects by name, values only; nothing if there is no such entity. */
export async function aspectsOf(
  server: Server,
  urn: string,
  headers = {},
): Promise<Record<string, unknown> | undefined> {
  const { status, body } = await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`, headers);
  if (status === 404) return undefined;
  expect(status).toBe(200);
  return Object.fromEntries(Object.entries<{ value: unknown }>(body.aspects).map(([name, { value }]) => [name, value]));
}
