import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { parseInput } from '#core/api';
import { Catalog, Graph, LiveModel, Past, ProposalSink, ReplicaStatus, Search } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { Settings } from '#server/settings';
import { executeGraphql, type GraphqlReply } from './execute.js';
import type { Ports } from './reads.js';

const graphqlRequest = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

@Controller('api/graphql')
export class GraphqlController {
  private readonly ports: Ports;

  constructor(
    private readonly liveModel: LiveModel,
    private readonly settings: Settings,
    catalog: Catalog,
    search: Search,
    graph: Graph,
    past: Past,
    sink: ProposalSink,
    replica: ReplicaStatus,
  ) {
    this.ports = { catalog, search, graph, past, sink, replica };
  }

  @Post()
  @HttpCode(200)
  @IndexRead('datahub')
  query(@Body() body: unknown, @Caller() principal: Principal): Promise<GraphqlReply> {
    const { model } = this.liveModel.current;
    return executeGraphql(parseInput(graphqlRequest, body), {
      model,
      principal,
      ports: this.ports,
      timeoutMs: this.settings.queryTimeout,
    });
  }
}
