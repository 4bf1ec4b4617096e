import { expect, it, jest } from '@jest/globals';
import { ANONYMOUS } from '#core/access';
import type { LoggedChange } from '#core/api';
import type { Catalog, Graph, LineageQuery } from '#core/catalog';
import { impactOf } from './impact.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:hive,wide,PROD)';

it('does work in proportion to the broken columns, and walks from all of them at once', async () => {
  const diff = Array.from({ length: 2000 }, (_, at) => ({ breaking: 'columnDropped', column: `c${at}` }));
  const walks: LineageQuery[] = [];
  const graph = {
    async lineage(query: LineageQuery) {
      walks.push(query);
      return { nodes: [], edges: [], truncated: false };
    },
  } as unknown as Graph;
  const catalog = { aspects: async () => [] } as unknown as Catalog;

  const stored = jest.spyOn(Map.prototype, 'set');
  const impacts = impactOf([{ urn, diff }] as unknown as LoggedChange[], { graph, catalog, principal: ANONYMOUS });
  const lists = [...stored.mock.calls];
  stored.mockRestore();

  expect(await impacts).toMatchObject([{ urn, breaking: { length: 2000 } }]);
  expect(lists.reduce((items, [, list]) => items + (Array.isArray(list) ? list.length : 0), 0)).toBeLessThan(10_000);
  expect(walks.map(({ alsoFrom }) => alsoFrom?.length)).toEqual([0, 1999]);
});
