import { expect, it } from '@jest/globals';
import { writeAll } from './bulk.js';

it('sends large documents apart, and a stand-in for one that a small node would never take', async () => {
  const bodies: string[] = [];
  const bulk = ({ body }) => ({
    status: 200,
    body: { items: Array(bodies.push(body) + 2).fill({ index: { status: 201 } }) },
  });
  const connection = { send: async (request) => request({ bulk }) };
  const sized = (id: string, mebibytes: number) => ({ id, names: [id], json: '{}'.padEnd(mebibytes * 2 ** 20) });
  await writeAll({ connection, alias: 'a', version: 1 }, [sized('a', 0), sized('b', 5), sized('c', 33), sized('d', 9)]);
  expect(bodies.map((body) => [...body.matchAll(/"_id":"(.)"/g)].map(([, id]) => id).join())).toEqual([
    'a,b',
    'd',
    'c',
  ]);
  expect(bodies[2]).toContain('{"urn":"c","why":"too large (34603008 bytes)"}');
});
