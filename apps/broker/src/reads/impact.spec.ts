import { expect, it, jest } from '@jest/globals';
import { ANONYMOUS } from '#core/access';
import type { LoggedChange } from '#core/api';
import type { Graph, ImpactQuery } from '#core/catalog';
import { impactOf } from './impact.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:hive,wide,PROD)';
const changesOf = (diff: object[]) => [{ urn, diff }] as unknown as LoggedChange[];
const graphOf = (assetsFor: (query: ImpactQuery) => object[]) =>
  ({ impact: async (query: ImpactQuery) => ({ assets: assetsFor(query), truncated: false }) }) as unknown as Graph;

it('does work in proportion to the broken columns, and walks from all of them at once', async () => {
  const diff = Array.from({ length: 2000 }, (_, at) => ({ breaking: 'columnDropped', column: `c${at}` }));
  const walks: ImpactQuery[] = [];
  const graph = graphOf((query) => {
    walks.push(query);
    return [];
  });

  const stored = jest.spyOn(Map.prototype, 'set');
  const impacts = impactOf(changesOf(diff), graph, ANONYMOUS);
  const lists = [...stored.mock.calls];
  stored.mockRestore();

  expect(await impacts).toMatchObject([{ urn, breaking: { length: 2000 } }]);
  expect(lists.reduce((items, [, list]) => items + (Array.isArray(list) ? list.length : 0), 0)).toBeLessThan(10_000);
  expect(walks.map(({ columns }) => columns?.length)).toEqual([2000]);
});

it('lists everything below a removed entity, with the columns that its dropped ones reach', async () => {
  const graph = graphOf(({ columns }) =>
    columns ? [{ urn: 'a', columns: ['contact'] }] : ['a', 'b'].map((name) => ({ urn: name, columns: [] })),
  );
  const diff = [{ breaking: 'columnDropped', column: 'email' }, { breaking: 'entityRemoved' }];
  expect((await impactOf(changesOf(diff), graph, ANONYMOUS))[0].downstream).toEqual([
    { urn: 'a', columns: ['contact'] },
    { urn: 'b', columns: [] },
  ]);
});
