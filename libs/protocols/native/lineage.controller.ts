import { Controller } from '@nestjs/common';
import type { LineageLink } from '#core/api';
import { Catalog, Graph, type LineageEdge } from '#core/catalog';
import { IndexRead } from '#server/http';
import { Serves, type Answer, type Call } from './route.js';

const WALK = 'GET /api/v1/lineage/:urn';
const COLUMNS = 'GET /api/v1/lineage/:urn/columns';

@Controller()
export class LineageController {
  constructor(
    private readonly graph: Graph,
    private readonly catalog: Catalog,
  ) {}

  @Serves(WALK)
  @IndexRead('native')
  async lineage({ principal, input }: Call<typeof WALK>): Answer<typeof WALK> {
    const { urn } = this.catalog.locate(input.urn);
    const { nodes, edges, truncated } = await this.graph.lineage({ ...input, urn }, principal);
    return { nodes: nodes.map(({ urn, distance }) => ({ urn, distance })), edges: edges.map(linkOf), truncated };
  }

  @Serves(COLUMNS)
  @IndexRead('native')
  async columns({ principal, input }: Call<typeof COLUMNS>): Answer<typeof COLUMNS> {
    const { urn } = this.catalog.locate(input.urn);
    return { edges: (await this.graph.columnEdges({ ...input, urn }, principal)).map(linkOf) };
  }
}

function linkOf({ upstream, downstream, via }: LineageEdge): LineageLink {
  return { upstream, downstream, via };
}
