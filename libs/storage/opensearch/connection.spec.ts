import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { Connection } from './connection.js';

it("ends a request that is given up with the signal's reason, and lets no error of the client's end the process", async () => {
  const silent = createServer().listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const connection = await Connection.open({
    urls: [`http://127.0.0.1:${(silent.address() as { port: number }).port}`],
  });
  const ending = new AbortController();
  const sent = connection.send((client) => client.indices.create({ index: 'any' }), { signal: ending.signal });
  await once(silent, 'request');
  ending.abort(new Error('the lease is lost'));
  await expect(sent).rejects.toThrow('the lease is lost');
  await setImmediate();
  await connection.close();
  silent.close();
});
