import { once } from 'node:events';
import { createServer, request as send, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const CATALOG = '/druid/coordinator/v1/catalog';

export const tablePath = (name: string, schema = 'druid') =>
  `${CATALOG}/schemas/${schema}/tables/${encodeURIComponent(name)}`;

export function datasource(properties: object = {}, columns: string[] = []) {
  return { type: 'datasource', properties, columns: columns.map((name) => ({ name })) };
}

export interface Delta {
  id: { schema: string; name: string };
  spec?: { properties: Record<string, unknown> };
  updateTime: number;
}

/** A target for `--push-tables-to`. It keeps the deltas that it accepts; set `status` to make it fail. */
export async function startListener() {
  const server = createServer(async (request, reply) => {
    const body = await text(request);
    listener.requests.push({ path: request.url, authorization: request.headers.authorization });
    if (listener.status === 202) listener.deltas.push(JSON.parse(body) as Delta);
    reply.writeHead(listener.status).end();
  });
  const listener = {
    ...(await listen(server)),
    status: 202,
    deltas: [] as Delta[],
    requests: [] as { path?: string; authorization?: string }[],
  };
  return listener;
}

/** Passes each request on to the server that `route` gives, and answers 503 when it gives none. */
export function startProxy(route: (method?: string) => Promise<string | undefined> | string | undefined) {
  const server = createServer(async (request, reply) => {
    const { method, url, headers } = request;
    const target = await route(method);
    if (!target) return void reply.writeHead(503).end();
    const onward = send(target + url, { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    request.pipe(onward.on('error', () => reply.destroy()));
  });
  return listen(server);
}

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, stop: () => server.close().closeAllConnections() };
}
