import { expect, it } from '@jest/globals';
import { describeAssertion } from './assertion-rule.js';

const fields = ['urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:hive,a,PROD),id)'];
const value = (value: string) => ({ value: { value } });

it.each([
  ['id is not null', { datasetAssertion: { fields, aggregation: 'IDENTITY', operator: 'NOT_NULL' } }],
  [
    'id is unique',
    { datasetAssertion: { fields, aggregation: 'UNIQUE_PROPOTION', operator: 'EQUAL_TO', parameters: value('1.0') } },
  ],
  [
    'Unique proportion of id = 0.5',
    { datasetAssertion: { fields, aggregation: 'UNIQUE_PROPOTION', operator: 'EQUAL_TO', parameters: value('0.5') } },
  ],
  ['is_recent', { datasetAssertion: { fields, aggregation: '_NATIVE_', operator: 'IN', nativeType: 'is_recent' } }],
  [
    'Null percentage of a.b < 1',
    {
      fieldAssertion: {
        fieldMetricAssertion: {
          field: { path: 'a.b' },
          metric: 'NULL_PERCENTAGE',
          operator: 'LESS_THAN',
          parameters: value('1'),
        },
      },
    },
  ],
  [
    'Row count is between 1 and 9',
    {
      volumeAssertion: {
        rowCountTotal: { operator: 'BETWEEN', parameters: { minValue: { value: '1' }, maxValue: { value: '9' } } },
      },
    },
  ],
  ['SQL result = 0', { sqlAssertion: { type: 'METRIC', operator: 'EQUAL_TO', parameters: value('0') } }],
  ['Updated every 6 hours', { freshnessAssertion: { schedule: { fixedInterval: { unit: 'HOUR', multiple: 6 } } } }],
  ['Updated every day', { freshnessAssertion: { schedule: { fixedInterval: { unit: 'DAY' } } } }],
  ['Duplicate count: id', { customAssertion: { type: 'duplicateCount', field: fields[0] } }],
  ['dbt Freshness', { customAssertion: { type: 'dbt Freshness' } }],
  ['Volume check', { type: 'VOLUME' }],
])('names an assertion "%s"', (name, info) => {
  expect(describeAssertion(info)).toBe(name);
});
