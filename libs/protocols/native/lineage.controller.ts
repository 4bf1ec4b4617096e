import { Failure } from '#base/errors';
import { columnUrn, isColumn } from '#core/indexing';
import type { LineageLink } from '#core/api';
import { Catalog, Graph, type LineageEdge } from '#core/catalog';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';

export const LineageController = controller(
  { graph: Graph, catalog: Catalog },
  {
    async 'GET /api/v1/lineage/:urn'({ principal, input }, { graph, catalog }) {
      const checksColumn = input.merge || input.column !== undefined;
      const { nodes, edges, truncated } = await graph.lineage(
        { ...input, urn: startOf(catalog, input), checksColumn },
        principal,
      );
      return {
        nodes: nodes.map(({ urn, distance, names }) => ({ urn, distance, names })),
        edges: edges.map(linkOf),
        truncated,
      };
    },

    'GET /api/v1/impact/:urn'({ principal, input }, { graph, catalog }) {
      return graph.impact({ ...input, urn: startOf(catalog, input), checksColumn: true }, principal);
    },

    async 'GET /api/v1/lineage/:urn/columns'({ principal, input }, { graph, catalog }) {
      const { urn } = catalog.locate(input.urn);
      const { edges, truncated } = await graph.columnEdges({ ...input, urn }, principal);
      return { edges: edges.map(linkOf), truncated };
    },
  },
  { facts: IndexRead('native') },
);

function startOf(catalog: Catalog, input: { urn: string; column?: string }): string {
  const { urn } = catalog.locate(input.urn);
  if (input.column === undefined) return urn;
  if (isColumn(urn)) throw new Failure('invalid', `column: ${urn} is a column already; leave one of the two out`);
  return columnUrn(urn, input.column);
}

function linkOf({ upstream, downstream, via }: LineageEdge): LineageLink {
  return { upstream, downstream, via };
}
