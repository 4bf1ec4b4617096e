import type { LineageLink } from '#core/api';
import { Catalog, Graph, type LineageEdge } from '#core/catalog';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';

export const LineageController = controller(
  { graph: Graph, catalog: Catalog },
  {
    async 'GET /api/v1/lineage/:urn'({ principal, input }, { graph, catalog }) {
      const { urn } = catalog.locate(input.urn);
      const { nodes, edges, truncated } = await graph.lineage({ ...input, urn }, principal);
      return { nodes: nodes.map(({ urn, distance }) => ({ urn, distance })), edges: edges.map(linkOf), truncated };
    },

    async 'GET /api/v1/lineage/:urn/columns'({ principal, input }, { graph, catalog }) {
      const { urn } = catalog.locate(input.urn);
      const { edges, truncated } = await graph.columnEdges({ ...input, urn }, principal);
      return { edges: edges.map(linkOf), truncated };
    },
  },
  { facts: IndexRead('native') },
);

function linkOf({ upstream, downstream, via }: LineageEdge): LineageLink {
  return { upstream, downstream, via };
}
