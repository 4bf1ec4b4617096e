import { Controller, Get, Param, Query } from '@nestjs/common';
import { Failure } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import type { Principal } from '#core/access';
import { parseInput, queryCount, queryFlag } from '#core/api';
import { Catalog, Graph, LiveModel } from '#core/catalog';
import { Caller, IndexRead } from '#server/http';
import { systemMetadataOf } from '#protocols/datahub-wire';
import { aspectNamed, entityNamed } from '../path-names.js';
import { scrollQuery, type ScrollPage } from './scrolling.js';

interface PointBody {
  readonly urn: string;
  readonly timestampMillis?: Json;
  readonly messageId?: Json;
  readonly event: JsonObject;
  readonly systemMetadata?: JsonObject;
}

const pointsQuery = scrollQuery.extend({
  startTimeMillis: queryCount.optional(),
  endTimeMillis: queryCount.optional(),
  systemMetadata: queryFlag.default(false),
});

@Controller(['openapi/v2/timeseries/:type/:aspect', 'openapi/v3/timeseries/:type/:aspect'])
export class TimeseriesScrollController {
  constructor(
    private readonly graph: Graph,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {}

  @Get()
  @IndexRead('datahub')
  async scroll(
    @Caller() principal: Principal,
    @Param() path: { type: string; aspect: string },
    @Query() input: unknown,
  ): Promise<ScrollPage<PointBody>> {
    const query = parseInput(pointsQuery, input);
    const entity = entityNamed(this.liveModel.current.model, path.type);
    const aspect = aspectNamed(entity, path.aspect);
    if (!aspect.timeseries) throw new Failure('invalid', `${aspect.name} is not a timeseries aspect`);
    const { points, cursor } = await this.graph.scrollPoints(
      {
        entityType: entity.name,
        aspectName: aspect.name,
        range: { start: query.startTimeMillis, end: query.endTimeMillis },
        limit: query.count,
        cursor: query.scrollId,
      },
      principal,
    );
    const results = (await this.catalog.shown(principal, points)).map((point) => {
      const { value: event } = point;
      const systemMetadata = query.systemMetadata ? systemMetadataOf(point) : undefined;
      return {
        urn: point.urn,
        timestampMillis: event.timestampMillis,
        messageId: event.messageId,
        event,
        systemMetadata,
      };
    });
    return { scrollId: cursor, results };
  }
}
