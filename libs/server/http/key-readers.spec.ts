import { afterEach, expect, it, jest } from '@jest/globals';
import Fastify from 'fastify';
import { KeyReaders } from './key-readers.js';

const fastify = Fastify({ forceCloseConnections: true });

afterEach(() => {
  jest.restoreAllMocks();
  return fastify.close();
});

it('knows of a key read for half a second, and of no other request', async () => {
  const readers = new KeyReaders({ httpAdapter: { getInstance: () => fastify } });
  for (const read of ['key', 'index']) fastify.get(`/${read}`, { config: { read } }, () => 'found');
  const url = await fastify.listen({ host: '127.0.0.1', port: 0 });
  const now = jest.spyOn(performance, 'now').mockReturnValue(0);

  await fetch(`${url}/index`);
  expect(readers.arePresent).toBe(false);
  await fetch(`${url}/key`);
  now.mockReturnValue(499);
  expect(readers.arePresent).toBe(true);
  now.mockReturnValue(500);
  expect(readers.arePresent).toBe(false);
});
