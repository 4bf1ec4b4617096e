import { Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { requireAccess, type Principal } from '#core/access';
import { Catalog, Graph } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { parseInput, queryCount, queryFlag, queryMoment } from '#core/api';

const lineageQuery = z.object({
  direction: z.enum(['upstream', 'downstream'], 'must be upstream or downstream').default('downstream'),
  depth: queryCount.optional(),
  asOf: queryMoment.optional(),
  limit: queryCount.pipe(z.number().min(1, 'must be 1 or more')).optional(),
  includeRemoved: queryFlag.default(false),
});

const columnsQuery = lineageQuery.pick({ asOf: true });

@Controller('api/v1/lineage/:urn')
export class LineageController {
  constructor(
    private readonly graph: Graph,
    private readonly catalog: Catalog,
  ) {}

  @Get()
  @IndexRead('native')
  async lineage(@Caller() principal: Principal, @Param('urn') text: string, @Query() query: unknown): Promise<object> {
    const asked = parseInput(lineageQuery, query);
    const { nodes, edges, truncated } = await this.graph.lineage(
      { ...asked, urn: this.catalog.locate(text).urn },
      principal,
    );
    return {
      nodes: nodes.map(({ urn, distance }) => ({ urn, distance })),
      edges: edges.map(({ upstream, downstream, via }) => ({ upstream, downstream, via })),
      truncated,
    };
  }

  @Get('columns')
  @IndexRead('native')
  async columns(@Caller() principal: Principal, @Param('urn') text: string, @Query() query: unknown): Promise<object> {
    const { urn } = this.catalog.locate(text);
    requireAccess(principal, 'READ', urn);
    const edges = await this.graph.columnEdges({ ...parseInput(columnsQuery, query), urns: [urn] }, principal);
    return { edges: edges.map(({ upstream, downstream, via }) => ({ upstream, downstream, via })) };
  }
}
