import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testCatalog } from 'cadastre/plugin/testing';

const orders = 'urn:li:dataset:(urn:li:dataPlatform:postgres,shop.public.orders,PROD)';

test('a dataset without an owner cannot be certified', async () => {
  const catalog = await testCatalog(new URL('..', import.meta.url));
  const { status, error } = await catalog.write(orders, 'dataQuality', { score: 95, certified: true });
  assert.equal(status, 'rejected');
  assert.match(error, /needs an owner/);
});

test('a low score is graded, tagged and recorded', async () => {
  const catalog = await testCatalog(new URL('..', import.meta.url));
  await catalog.write(orders, 'dataQuality', { score: 40 });
  assert.equal(catalog.stored(orders, 'dataQuality').grade, 'POOR');
  assert.deepEqual(catalog.stored(orders, 'globalTags').tags, [{ tag: 'urn:li:tag:LowQuality' }]);
  assert.equal(catalog.derived[0].value.score, 40);
});
