import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly text: string;
  readonly body: unknown;
}

/** A receiver on loopback. It keeps every request, and answers 200 unless `answers` has something else for the path. */
export async function startReceiver() {
  const received: Received[] = [];
  const answers = new Map<string, (reply: ServerResponse, request: Received) => unknown>();
  const server = createServer(async (request, reply) => {
    const sent = await text(request).catch(() => undefined);
    if (sent === undefined) return;
    const each = {
      path: request.url,
      headers: request.headers,
      text: sent,
      body: JSON.parse(sent || 'null'),
    } as Received;
    received.push(each);
    (answers.get(each.path) ?? (() => reply.end()))(reply, each);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    url: `http://${host}`,
    answers,
    at: (path: string) => received.filter((each) => each.path === path),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
