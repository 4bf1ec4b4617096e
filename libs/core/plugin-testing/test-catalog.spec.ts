import { expect, it } from '@jest/globals';
import { testCatalog } from './index.js';

const example = new URL('../../../examples/models', import.meta.url);
const catalog = await testCatalog(example, { now: () => 1000 });
const dataset = (name: string): string => `urn:li:dataset:(urn:li:dataPlatform:postgres,${name},PROD)`;

it('runs a validator against what is stored', async () => {
  const [urn, value] = [dataset('a'), { score: 95, certified: true }];
  expect(await catalog.write(urn, 'dataQuality', value)).toEqual({
    status: 'rejected',
    error: expect.stringContaining('needs an owner'),
  });
  await catalog.write(urn, 'ownership', { owners: [{ owner: 'urn:li:corpuser:a', type: 'NONE' }] });
  expect(await catalog.write(urn, 'dataQuality', value)).toEqual({ status: 'applied' });
});

it('shows a value as stored and as read', async () => {
  const urn = dataset('b');
  await catalog.write(urn, 'dataQuality', { score: 70, failingSample: 'a@example.com' });
  expect(catalog.stored(urn, 'dataQuality')).toEqual({ score: 70, grade: 'FAIR', failingSample: 'a@example.com' });
  expect(catalog.read(urn, 'dataQuality')).toEqual({ score: 70, grade: 'FAIR', failingSample: '<e-mail>' });
});

it('applies MCP side effects, and collects what MCL side effects derive from real changes', async () => {
  const urn = dataset('c');
  await catalog.write(urn, 'dataQuality', { score: 10 });
  expect(catalog.stored(urn, 'globalTags')).toEqual({ tags: [{ tag: 'urn:li:tag:LowQuality' }] });
  for (const score of [10, 80]) await catalog.write(urn, 'dataQuality', { score });
  expect(catalog.stored(urn, 'globalTags')).toEqual({ tags: [] });
  expect(catalog.derived.filter((event) => event.urn === urn)).toMatchObject([
    { aspectName: 'dataQualityHistory', value: { timestampMillis: 1000, score: 10 } },
    { aspectName: 'dataQualityHistory', value: { timestampMillis: 1000, score: 80 } },
  ]);
});

it('takes a write as an edit, or as part of a run', async () => {
  const [urn, tags] = [dataset('d'), (name: string) => ({ tags: [{ tag: `urn:li:tag:${name}` }] })];
  await catalog.write(urn, 'globalTags', tags('mine'), { edit: true });
  await catalog.write(urn, 'globalTags', tags('sent'), { runId: 'nightly' });
  expect(catalog.stored(urn, 'globalTags')?.tags).toHaveLength(2);
  await catalog.write(urn, 'globalTags', tags('sent'));
  expect(catalog.stored(urn, 'globalTags')).toEqual(tags('sent'));
});

it('starts with the seed data', () => {
  expect(catalog.stored('urn:li:dataPlatform:s3', 'dataPlatformInfo')).toMatchObject({ datasetNameDelimiter: '/' });
  expect(catalog.stored('urn:li:entityType:datahub.qualityRule', 'entityTypeInfo')).toBeDefined();
});

it('runs the checks that are code on an asset of several names', async () => {
  const catalog = await testCatalog('examples/checks');
  const [table, model] = ['hive', 'dbt'].map((platform) => `urn:li:dataset:(urn:li:dataPlatform:${platform},t,PROD)`);
  const type = { type: { 'com.linkedin.schema.StringType': {} } };
  await catalog.write(`urn:li:schemaField:(${table},email)`, 'globalTags', { tags: [{ tag: 'urn:li:tag:pii' }] });
  await catalog.write(table, 'schemaMetadata', {
    schemaName: 't',
    platform: 'urn:li:dataPlatform:hive',
    version: 0,
    hash: '',
    platformSchema: { 'com.linkedin.schema.Schemaless': {} },
    fields: [{ fieldPath: 'email', nativeDataType: 'text', type }],
  });
  const editableSchemaFieldInfo = [{ fieldPath: 'email', description: 'Where receipts go.' }];
  await catalog.write(model, 'editableSchemaMetadata', { editableSchemaFieldInfo });
  expect([catalog.checks(table), catalog.checks(table, model)]).toEqual([
    { piiColumnsHaveADescription: { outcome: 'failed', problems: ['column email has no description'] } },
    { piiColumnsHaveADescription: { outcome: 'passed', problems: [] } },
  ]);
});
