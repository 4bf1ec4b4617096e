import { expect, it } from '@jest/globals';
import { equalityFilter, partsOfFilter } from './filter-text.js';

it.each([
  ['deprecated:false', { negated: false, field: 'deprecated', value: 'false' }],
  ['-tags:urn:li:tag:a*', { negated: true, field: 'tags', value: 'urn:li:tag:a*' }],
  ['lastModifiedAt:>=2026-01-01', { negated: false, field: 'lastModifiedAt', relation: '≥', value: '2026-01-01' }],
  ['-owners:*', { negated: true, field: 'owners', relation: 'has a value', value: '' }],
  ['name:*sales*', { negated: false, field: 'name', relation: 'contains', value: 'sales' }],
])('takes %s apart', (filter, parts) => {
  expect(partsOfFilter(filter)).toEqual(parts);
});

it.each(['View', '>90 days', '*', 'a*', '=x', 'urn:li:tag:pii'])('filters for the value %s as it is', (value) => {
  expect(partsOfFilter(equalityFilter('typeNames', value))).toEqual({ negated: false, field: 'typeNames', value });
});
