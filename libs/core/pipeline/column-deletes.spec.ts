import { describe, expect, it } from '@jest/globals';
import { catalogWith, orders, pii, propose, upsert } from './given.fixture.js';

const columnOf = (table, name) => `urn:li:schemaField:(${table},${name})`;
const tagged = (urn) => upsert(urn, 'globalTags', { tags: [{ tag: pii }] });
const other = orders.replace('PROD', 'DEV');

describe('deleting a table', () => {
  it("takes its columns' entities along, and no others", async () => {
    const catalog = catalogWith();
    await catalog.when(tagged(orders), tagged(columnOf(orders, 'id')), tagged(columnOf(other, 'id')));
    const { drafts } = await catalog.when(propose('DELETE', orders));
    expect(drafts.slice(0, 2).map(({ aspectName }) => aspectName)).toEqual(['globalTags', 'schemaFieldKey']);
    expect(drafts.at(-1)).toMatchObject({ urn: orders, aspectName: 'datasetKey' });
    expect(catalog.value(columnOf(orders, 'id'), 'globalTags')).toBeUndefined();
    expect(catalog.value(columnOf(other, 'id'), 'globalTags')).toBeDefined();
  });

  it('takes a column that the same commit wrote', async () => {
    const catalog = catalogWith();
    await catalog.whenEachAlone(tagged(orders), tagged(columnOf(orders, 'id')), propose('DELETE', orders));
    expect(catalog.value(columnOf(orders, 'id'), 'globalTags')).toBeUndefined();
  });

  it('leaves the columns when only an aspect goes', async () => {
    const catalog = catalogWith();
    await catalog.when(tagged(orders), tagged(columnOf(orders, 'id')));
    await catalog.when(propose('DELETE', orders, 'globalTags'));
    expect(catalog.value(columnOf(orders, 'id'), 'globalTags')).toBeDefined();
  });
});
