import { expect, it } from '@jest/globals';
import type { ValueChange } from '#core/api';
import { Preview } from './preview.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:hive,orders,PROD)';
const status = (was: boolean, removed: boolean): ValueChange => ({
  kind: 'aspect',
  changeType: 'UPSERT',
  urn,
  aspectName: 'status',
  previousValue: { removed: was },
  value: { removed },
});

it('judges where the files end up, not the steps between', () => {
  const preview = new Preview();
  preview.add({ results: [], changes: [status(false, true)] });
  expect(preview.result().impact).toMatchObject([{ urn, breaking: [{ kind: 'entityRemoved' }] }]);
  preview.add({ results: [], changes: [status(true, false)] });
  expect(preview.result()).toMatchObject({ entities: [], impact: [] });
});

it('notices a proposal whose change it was not shown', () => {
  const preview = new Preview();
  const results = [urn, 'urn:li:tag:hidden'].map((named) => ({ status: 'applied', urn: named }) as const);
  preview.add({ results, changes: [status(false, true)] });
  expect(preview.unseen).toBe(1);
});
