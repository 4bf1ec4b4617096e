import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterEach, expect, it } from '@jest/globals';
import { Client } from '../client.js';
import { ingest } from './ingest.js';
import type { Source } from './sources.js';

type Answer = (names: string[]) => { status: number; body: unknown } | undefined;

let server: Server;
afterEach(() => void server.close().closeAllConnections());

/** Stands for a server, or a proxy before one, in states that a real one cannot be put in at will. */
async function serving(answer: Answer): Promise<{ client: Client; applied: string[] }> {
  const applied: string[] = [];
  server = createServer(async (request, reply) => {
    const names = (JSON.parse(await text(request)) as { entityUrn: string }[]).map(({ entityUrn }) => entityUrn);
    const { status, body } = answer(names) ?? {
      status: 200,
      body: { results: names.map(() => ({ status: 'applied' })) },
    };
    if (status === 200) applied.push(...names);
    reply.writeHead(status, { 'retry-after': '0' }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { client: new Client({ server: `127.0.0.1:${(server.address() as AddressInfo).port}` }), applied };
}

const names = (count: number): string[] => Array.from({ length: count }, (_, at) => `urn:li:tag:${at}`);
const lineOf = (entityUrn: string): Buffer => Buffer.from(`${JSON.stringify({ entityUrn, changeType: 'DELETE' })}\n`);
const file = (urns: string[]): Source[] => [
  { name: 'tags.jsonl', bytes: 1, open: () => Readable.from(urns.map(lineOf)) },
];

it('keeps the order of the file while an overloaded server refuses every other request', async () => {
  let requests = 0;
  const { client, applied } = await serving(() => (requests++ % 2 === 0 ? { status: 429, body: {} } : undefined));
  expect(await ingest(client, file(names(2500)), {})).toMatchObject({ applied: 2500, rejected: 0 });
  expect(applied).toEqual(names(2500));
});

it('finds the one proposal for which a whole request is refused', async () => {
  const { client, applied } = await serving((sent) =>
    sent.includes('urn:li:tag:4') ? { status: 413, body: { detail: 'too large' } } : undefined,
  );
  expect(await ingest(client, file(names(9)), {})).toMatchObject({
    applied: 8,
    rejections: [{ line: 5, message: 'too large' }],
  });
  expect(applied).toEqual(names(9).toSpliced(4, 1));
});

it('stops at an unknown outcome, and says how far it came', async () => {
  const { client } = await serving((sent) =>
    sent.includes('urn:li:tag:0') ? undefined : { status: 503, body: { detail: 'database down' } },
  );
  expect(await ingest(client, file(names(2500)), {})).toMatchObject({
    applied: 1000,
    stopped: 'database down. Stopped at tags.jsonl:1001',
  });
});

it('sends what a pipe has given without waiting for its end', async () => {
  const pipe = new PassThrough();
  const { client } = await serving(() => void pipe.end());
  pipe.write(lineOf('urn:li:tag:0'));
  expect(await ingest(client, [{ name: '<stdin>', open: () => pipe }], {})).toMatchObject({ applied: 1 });
});
