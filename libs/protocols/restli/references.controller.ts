import { Body, Controller, Get, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { requireAccess, type Principal } from '#core/access';
import { Catalog, Graph, MAX_PAGE_SIZE } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { parseInput, queryCount, queryFlag } from '#core/api';
import { RestliAction } from './action.js';
import { listParameter } from './parameters.js';
import { ReferenceRemover } from '../../../apps/broker/src/references/reference-remover.js';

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
    private readonly remover: ReferenceRemover,
  ) {}

  @Get('relationships')
  @IndexRead('datahub')
  async relationships(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Req() request: FastifyRequest,
  ): Promise<object> {
    const { start, count, includeSoftDelete: includeRemoved, ...input } = parseInput(relationshipsQuery, query);
    const { urn } = this.catalog.locate(input.urn);
    requireAccess(principal, 'READ', urn);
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
  async deleteReferences(@Caller() principal: Principal, @Body() body: unknown): Promise<object> {
    const request = parseInput(deleteRequest, body);
    const { urn } = this.catalog.locate(request.urn);
    requireAccess(principal, 'WRITE', urn);
    const references = await this.remover.remove(principal, urn, request.dryRun ?? false);
    // DataHub's CLI prints the values by position, under headings in this order.
    const relatedAspects = references
      .slice(0, SAMPLE_SIZE)
      .map(({ name, owner, aspectName }) => ({ relationship: name, entity: owner, aspect: aspectName }));
    return { value: { total: references.length, relatedAspects } };
  }
}
