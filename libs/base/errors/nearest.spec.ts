import { expect, it } from '@jest/globals';
import { nearest } from './nearest.js';

const NAMES = ['datasetKey', 'datasetProperties', 'status', 'ownership', 'globalTags', 'domains', 'PROD', 'DEV'];

it.each([
  ['statsu', 'status'],
  ['OwnerShip', 'ownership'],
  ['owners', 'ownership'],
  ['tags', 'globalTags'],
  ['dataset_properties', 'datasetProperties'],
  ['porD', 'PROD'],
  ['domain', 'domains'],
])('takes %s for %s', (typed, meant) => {
  expect(nearest(typed, NAMES)).toBe(meant);
});

it.each(['gateSchedule', 'datasetUsage', 'states_v2', 'QA', 'x', ''])('has no guess for %j', (typed) => {
  expect(nearest(typed, NAMES)).toBeUndefined();
});
