import { Body, Controller, HttpCode, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryNames } from '#core/api';
import { Graph, LiveModel, type Edge } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { relationshipBody, scrollQuery, sliceTest, type RelationshipBody, type ScrollPage } from './scrolling.js';

const lineageQuery = scrollQuery.extend({
  direction: z.enum(['UPSTREAM', 'DOWNSTREAM']).optional(),
  relationshipTypes: queryNames,
});
const lineageBody = z.object({ urns: z.array(z.string()).nullish() }).prefault({});

type Ends = Record<'upstream' | 'downstream', string>;

/** A scroll around some URNs walks the edges from them, then those to them. This marks a cursor of the second walk. */
const INCOMING = 'in.';

@Controller('openapi/v3/lineage/scroll')
export class LineageScrollController {
  constructor(
    private readonly graph: Graph,
    private readonly liveModel: LiveModel,
  ) {}

  /** Edges are judged after a page is fetched, so a page may be short, even empty, and still have a `scrollId`. */
  @Post()
  @HttpCode(200)
  @IndexRead('datahub')
  async scroll(
    @Caller() principal: Principal,
    @Query() input: unknown,
    @Body() body: unknown,
  ): Promise<ScrollPage<RelationshipBody & Ends>> {
    const query = parseInput(lineageQuery, input);
    const inSlice = sliceTest(query);
    const urns = parseInput(lineageBody, body).urns ?? [];
    const { model } = this.liveModel.current;
    const incoming = query.scrollId?.startsWith(INCOMING) ?? false;
    const page = await this.graph.scrollEdges(
      {
        names: query.relationshipTypes.length > 0 ? query.relationshipTypes : lineageNames(model),
        ...(incoming ? { targets: urns } : { sources: urns }),
        includeRemoved: query.includeSoftDelete,
        limit: query.count,
        cursor: query.scrollId?.slice(incoming ? INCOMING.length : 0) || undefined,
      },
      principal,
    );

    const anchors = new Set(urns);
    const anchoredEnd = query.direction && (query.direction === 'UPSTREAM' ? 'downstream' : 'upstream');
    const results = page.edges.flatMap((edge) => {
      const ends = lineageEnds(model, edge);
      if (!ends || !inSlice(edge.source) || (incoming && anchors.has(edge.source))) return [];
      if (anchoredEnd && anchors.size > 0 && !anchors.has(ends[anchoredEnd])) return [];
      return [{ ...relationshipBody(edge), ...ends }];
    });
    const next = incoming
      ? page.cursor && INCOMING + page.cursor
      : (page.cursor ?? (anchors.size > 0 ? INCOMING : undefined));
    return { scrollId: next, results };
  }
}

function lineageNames(model: Model): string[] {
  const fields = [...model.aspects.values()].flatMap(({ relationships }) => relationships);
  return [...new Set(fields.filter(({ isLineage }) => isLineage).map(({ name }) => name))];
}

function lineageEnds(model: Model, { source, target, name, aspectName }: Edge): Ends | undefined {
  const betweenColumns = name === 'DownstreamOf' && entityTypeOf(source) === 'schemaField';
  const field = model.aspects
    .get(aspectName)
    ?.relationships.find(
      (each) => each.isLineage && each.name === name && each.entityTypes.includes(entityTypeOf(target)),
    );
  if (betweenColumns || field?.isUpstream) return { upstream: target, downstream: source };
  return field && { upstream: source, downstream: target };
}
