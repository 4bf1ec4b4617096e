import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testCatalog } from 'cadastre/plugin/testing';

const catalog = await testCatalog(new URL('..', import.meta.url));
const orders = 'urn:li:dataset:(urn:li:dataPlatform:postgres,shop.orders,PROD)';

test('rejects a critical dataset that has no contact', async () => {
  const outcome = await catalog.write(orders, 'serviceLevel', { tier: 'CRITICAL' });
  assert.equal(outcome.status, 'rejected');
  assert.match(outcome.error, /needs a contact/);
});

test('stores one that has', async () => {
  const value = { tier: 'CRITICAL', contact: 'urn:li:corpGroup:payments' };
  await catalog.write(orders, 'serviceLevel', value);
  assert.deepEqual(catalog.stored(orders, 'serviceLevel'), value);
});
