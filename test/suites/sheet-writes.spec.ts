import { expect, it } from '@jest/globals';
import { rightsOf } from '#core/access';
import { resultOf } from '#core/api';
import { given, orders, pii, propose, upsert } from '../../libs/core/pipeline/given.fixture.js';
import { refusalsOf } from '../../libs/core/sheet/write-changes.js';

const ANA = 'urn:li:corpuser:ana';
const owner = { actor: ANA, ...rightsOf([{ actions: ['WRITE'], type: 'dataset', name: '*', owned: true }], ANA) };

const tagging = (urn) => ({ urn, aspectName: 'globalTags', path: ['tags', pii], value: { tag: pii } });
const leaving = { urn: orders, aspectName: 'ownership', path: ['owners', ANA, 'NONE', ''] };

async function refusedRows(...operations) {
  const catalog = await given(upsert(orders, 'ownership', { owners: [{ owner: ANA, type: 'NONE' }] }));
  const dryRun = {
    async preview(principal, { records, atomic }) {
      const proposals = records.map((each) => propose('PATCH', each.entityUrn, each.aspectName, each.aspect.json));
      const { outcomes } = await catalog.commit([atomic ? [proposals] : proposals.map((each) => [each])], principal);
      return { results: outcomes.map(resultOf) };
    },
  };
  const changes = operations.map((operation, row) => ({ row, field: 'any', operations: [operation] }));
  return (await refusalsOf({ dryRun, principal: owner }, changes)).map(({ row }) => row).sort();
}

it('lets an owner give an asset up and tag it in one import', async () => {
  expect(await refusedRows(leaving, tagging(orders))).toEqual([]);
});

it('lists the rows that a name refuses together with those that the stored owners do', async () => {
  const urns = [orders, 'urn:li:chart:(looker,sales)', orders.replace('orders', 'refunds')];
  expect(await refusedRows(...urns.map(tagging))).toEqual([1, 2]);
});
