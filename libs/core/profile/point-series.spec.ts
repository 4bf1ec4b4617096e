import { expect, it } from '@jest/globals';
import { scopeOf, seriesKeyOf } from './point-series.js';

it.each([
  [undefined, 'table'],
  [{ type: 'FULL_TABLE', partition: 'FULL_TABLE_SNAPSHOT' }, 'table'],
  [{ type: 'PARTITION', partition: 'FULL_TABLE_SNAPSHOT' }, 'table'],
  [{ partition: '20260301' }, 'partition'],
  [{ type: 'PARTITION', partition: '20260301 SAMPLE (sample rows 10)' }, 'partition'],
  [{ type: 'PARTITION', partition: 'SAMPLE_DATE=1' }, 'partition'],
  [{ type: 'QUERY', partition: 'SAMPLE (sample rows 10)' }, 'sample'],
  [{ type: 'QUERY', partition: '{"limit": 10, "offset": null}' }, 'query'],
])('reads %j as the scope %s', (partitionSpec, scope) => {
  expect(scopeOf({ partitionSpec })).toBe(scope);
});

it('keeps periods of different lengths apart', () => {
  const periods = [
    { unit: 'DAY' },
    { unit: 'DAY', multiple: 1 },
    { unit: 'DAY', multiple: 7 },
    { unit: 'MONTH' },
    undefined,
  ];
  const keys = periods.map((eventGranularity) => seriesKeyOf({ eventGranularity }));
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 4]);
});
