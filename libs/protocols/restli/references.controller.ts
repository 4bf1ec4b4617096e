import { Body, Controller, Get, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { MAX_PAGE_SIZE, parseInput, queryCount, queryFlag } from '#core/api';
import { Catalog, Graph, References } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { RestliAction, type ActionReply } from './action.js';
import { listParameter } from './parameters.js';
import type { Listed, RemovedReferences } from './replies.js';

const SAMPLE_SIZE = 100;

const deleteRequest = z.object({ urn: z.string(), dryRun: z.boolean().nullish() });
const relationshipsQuery = z.object({
  urn: z.string(),
  direction: z.enum(['INCOMING', 'OUTGOING']),
  start: queryCount.default(0),
  count: queryCount.pipe(z.number().max(MAX_PAGE_SIZE)).default(100),
  includeSoftDelete: queryFlag.default(false),
});

@Controller()
export class ReferencesController {
  constructor(
    private readonly catalog: Catalog,
    private readonly graph: Graph,
    private readonly references: References,
  ) {}

  @Get('relationships')
  @IndexRead('datahub')
  async relationships(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Req() request: FastifyRequest,
  ): Promise<Listed<{ relationships: { type: string; entity: string }[] }>> {
    const { start, count, includeSoftDelete: includeRemoved, ...input } = parseInput(relationshipsQuery, query);
    const { urn } = this.catalog.locate(input.urn);
    const direction = input.direction === 'INCOMING' ? 'incoming' : 'outgoing';
    const names = listParameter(request.url, 'types');
    const { total, edges } = await this.graph.relationships(
      { urn, direction, names, includeRemoved, start, count },
      principal,
    );
    const relationships = edges.map(({ name, source, target }) => ({
      type: name,
      entity: direction === 'incoming' ? source : target,
    }));
    return { start, count: relationships.length, total, relationships };
  }

  @RestliAction('entities', 'deleteReferences')
  @IndexRead('datahub')
  async deleteReferences(@Caller() principal: Principal, @Body() body: unknown): ActionReply<RemovedReferences> {
    const request = parseInput(deleteRequest, body);
    const { urn } = this.catalog.locate(request.urn);
    const references = await this.references.remove(principal, urn, request.dryRun ?? false);
    // DataHub's CLI prints the values by position, under headings in this order.
    const relatedAspects = references
      .slice(0, SAMPLE_SIZE)
      .map(({ name, owner, aspectName }) => ({ relationship: name, entity: owner, aspect: aspectName }));
    return { value: { total: references.length, relatedAspects } };
  }
}
