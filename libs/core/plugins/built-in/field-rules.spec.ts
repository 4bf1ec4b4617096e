import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import type { JsonObject } from '#base/json';
import { compileModel, loadModel } from '#model/registry';
import { testCatalog } from '#core/plugin-testing';
import { pattern } from './field-rules.js';

const entry = (className: string, aspectName: string, options: JsonObject): JsonObject => ({
  className,
  enabled: true,
  supportedOperations: ['*'],
  supportedEntityAspectNames: [{ entityName: 'dataset', aspectName }],
  options,
});
const plugins = {
  aspectPayloadValidators: [
    entry('range', 'datasetProfile', { fields: ['fieldProfiles[].nullProportion', 'rowCount'], min: 0, max: 1 }),
    entry('required', 'datasetProperties', { field: 'description' }),
    entry('required', 'editableSchemaMetadata', { field: '/editableSchemaFieldInfo/*/description' }),
    entry('pattern', 'datasetProperties', { fields: ['name', 'tags', 'customProperties.team'], pattern: '^[a-z_]+$' }),
    entry('pattern', 'deprecation', { field: 'note', pattern: '^[\\w-.]+\\@shop\\.example$' }),
  ],
  mutationHooks: [entry('lowercase', 'datasetProperties', { fields: ['name', 'customProperties.*'] })],
};
const folder = mkdtempSync(join(tmpdir(), 'cadastre-rules-'));
writeFileSync(join(folder, 'entity-registry.yml'), JSON.stringify({ id: 'rules', entities: [], plugins }));
afterAll(() => rmSync(folder, { recursive: true }));

const catalog = await testCatalog(folder);
const urn = 'urn:li:dataset:(urn:li:dataPlatform:postgres,orders,PROD)';
const errorOf = async (aspectName: string, value: JsonObject): Promise<string | undefined> =>
  (await catalog.write(urn, aspectName, value)).error;

it('range includes its bounds, and names the item that is outside them', async () => {
  const profile = (...shares: (number | string)[]): JsonObject => ({
    timestampMillis: 1,
    fieldProfiles: shares.map((nullProportion) => ({ fieldPath: 'a', nullProportion })),
  });
  expect(await errorOf('datasetProfile', profile(0, 1))).toBeUndefined();
  expect(await errorOf('datasetProfile', profile(0, 1.5))).toMatch(
    /fieldProfiles\[1\]\.nullProportion: 1\.5 is out of range/,
  );
  expect(await errorOf('datasetProfile', profile('NaN'))).toMatch(/NaN is out of range/);
  expect(await errorOf('datasetProfile', { ...profile(), rowCount: 2n ** 60n + 1n })).toMatch(/1152921504606846977/);
});

it('required refuses an absent or blank field, in each item of an array too', async () => {
  expect(await errorOf('datasetProperties', {})).toMatch(/description: is required/);
  expect(await errorOf('datasetProperties', { description: ' ' })).toMatch(/description: is required/);
  const editableSchemaFieldInfo = [{ fieldPath: 'a', description: 'x' }, { fieldPath: 'b' }];
  expect(await errorOf('editableSchemaMetadata', { editableSchemaFieldInfo })).toMatch(
    /Info\[1\]\.description: is required/,
  );
});

it('required cannot be got round by a patch, and does not stand in the way of a delete', async () => {
  await catalog.write(urn, 'datasetProperties', { description: 'Orders' });
  const patched = await catalog.patch(urn, 'datasetProperties', [{ op: 'remove', path: '/description' }]);
  expect(patched.error).toMatch(/description: is required/);
  expect(await catalog.delete(urn, 'datasetProperties')).toEqual({ status: 'applied' });
});

it('pattern judges what lowercase has made of a value', async () => {
  const value = { name: 'ORDERS', description: 'All Orders', customProperties: { team: 'Shop', Zone: 'EU' } };
  expect(await errorOf('datasetProperties', value)).toBeUndefined();
  expect(catalog.stored(urn, 'datasetProperties')).toEqual({
    name: 'orders',
    description: 'All Orders',
    customProperties: { team: 'shop', Zone: 'eu' },
  });
  expect(await errorOf('datasetProperties', { ...value, tags: ['ok', 'Not ok'] })).toMatch(
    /tags\[1\]: "Not ok" does not match/,
  );
});

it('pattern takes the loose escapes and classes that other languages allow', async () => {
  const noted = (note: string): JsonObject => ({ deprecated: true, note, actor: 'urn:li:corpuser:a' });
  expect(await errorOf('deprecation', noted('data-team.eu@shop.example'))).toBeUndefined();
  expect(await errorOf('deprecation', noted('data team@shop.example'))).toMatch(/does not match/);
});

it('pattern refuses an escaped letter that would only stand for itself', () => {
  const model = compileModel(loadModel([]).definition);
  expect(pattern.optionsProblem({ field: 'name', pattern: '\\Aa\\z' }, [], model)).toContain(
    'Invalid regular expression',
  );
});
