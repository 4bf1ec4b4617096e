import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { readFolder } from './read-folder.js';

const folder = mkdtempSync(join(tmpdir(), 'tables-'));
mkdirSync(join(folder, 'druid'));
afterAll(() => rmSync(folder, { recursive: true }));

const id = { schema: 'druid', name: 'orders' };
const spec = { type: 'datasource', properties: { segmentGranularity: 'P1D' }, columns: [] };
const status = { id, creationTime: 1, updateTime: 2, state: 'ACTIVE' };

function read(content: object) {
  writeFileSync(join(folder, 'druid/orders.json'), `\ufeff${JSON.stringify(content)}`, 'utf16le');
  return readFolder(folder);
}

it("reads the spec in a saved reply of Druid's API", async () => {
  expect(await read({ ...status, spec })).toEqual({ tables: [{ id, spec }], faults: [] });
});

it.each([
  ['about "druid.carts", but its path names druid.orders', { ...status, id: { ...id, name: 'carts' }, spec }],
  ['holds no spec', status],
  ['an error that a server sent', { error: 'Not found', errorMessage: 'Table orders: not found' }],
])('refuses a saved reply: %s', async (cause, reply) => {
  expect(await read(reply)).toEqual({ tables: [], faults: [expect.stringContaining(cause)] });
});
