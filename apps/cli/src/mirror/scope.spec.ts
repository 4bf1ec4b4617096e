import { expect, it } from '@jest/globals';
import { scopeOf } from './scope.js';

const type = (name, ...aspects) => ({ name, keyAspect: 'key', versioned: ['key', ...aspects], timeseries: [] });
const TYPES = [
  type('versionSet'),
  type('chart', 'status'),
  type('structuredProperty', 'status'),
  type('corpuser', 'corpUserCredentials', 'corpUserSettings'),
  type('dataHubSecret'),
  type('dataHubIngestionSource', 'dataHubIngestionSourceInfo'),
];
const read = (options, local = structuredClone(TYPES)) =>
  scopeOf(TYPES, local, options).types.map(({ name, source }) => [name, ...source.versioned.slice(1)].join(' '));

it('puts definitions first, and reads no secret even if the model here has its type', () => {
  expect(read({ recipes: true })).toEqual([
    'structuredProperty status',
    'corpuser corpUserSettings',
    'chart status',
    'dataHubIngestionSource dataHubIngestionSourceInfo',
    'versionSet',
  ]);
});

it("leaves out recipes, what is excluded, and those of DataHub's settings that the model here lacks", () => {
  expect(read({ exclude: ['chart.status', 'versionSet'] }, [type('corpuser')])).toEqual([
    'structuredProperty status',
    'corpuser',
    'chart',
    'dataHubIngestionSource',
  ]);
});

it('refuses to exclude a name that neither side has', () => {
  expect(() => read({ exclude: ['chrt'] })).toThrow('named "chrt". Did you mean "chart"?');
});
