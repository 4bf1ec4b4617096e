import { expect, it } from '@jest/globals';
import type { JsonObject } from '#base/json';
import { compileModel, loadModel } from '#model/registry';
import { withoutReference } from './without-reference.js';

const model = compileModel(loadModel([]).definition);
const [GONE, KEPT] = ['urn:li:any:gone', 'urn:li:any:kept'];

it.each<[string, string, JsonObject, JsonObject | undefined]>([
  ['an item of a list', 'domains', { domains: [GONE, KEPT, GONE] }, { domains: [KEPT] }],
  [
    'the entry that needs it',
    'globalTags',
    { tags: [{ tag: GONE, context: 'x' }, { tag: KEPT }] },
    { tags: [{ tag: KEPT }] },
  ],
  ['an optional field', 'domainProperties', { name: 'n', parentDomain: GONE }, { name: 'n' }],
  ['the aspect that needs it', 'container', { container: GONE }, undefined],
  [
    'a tag of a column, but not the column',
    'schemaMetadata',
    { fields: [{ fieldPath: 'a', globalTags: { tags: [{ tag: GONE }] } }, { fieldPath: 'b' }] },
    { fields: [{ fieldPath: 'a', globalTags: { tags: [] } }, { fieldPath: 'b' }] },
  ],
  [
    'an owner, but no audit stamp or unknown field',
    'ownership',
    { owners: [{ owner: GONE }], lastModified: { time: 2n ** 60n, actor: GONE }, extra: GONE },
    { owners: [], lastModified: { time: 2n ** 60n, actor: GONE }, extra: GONE },
  ],
])('removes %s', (_, aspectName, before, after) => {
  expect(withoutReference(model, model.aspects.get(aspectName)!, before, GONE)).toEqual(after);
});
