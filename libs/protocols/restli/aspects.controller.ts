import { Body, Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Failure, quote } from '#base/errors';
import { stringifyJson } from '#base/json';
import { parseUrn } from '#base/urn';
import type { Principal } from '#core/access';
import { parseInput, queryVersion } from '#core/api';
import { Catalog, LiveModel, Past, requireVersion } from '#core/catalog';
import { Caller, KeyRead } from '#server/http';
import { genericAspectOf, systemMetadataOf } from '#protocols/datahub-wire';
import { RestliAction, type ActionReply } from './action.js';
import { restliFilter, restliLong } from './parameters.js';
import type { Points, VersionedAspect } from './replies.js';

/** DataHub's, for a request that names no limit. */
const DEFAULT_POINT_LIMIT = 5000;

const aspectQuery = z.object({ aspect: z.string('is required'), version: queryVersion });

const pointsRequest = z.object({
  urn: z.string(),
  aspect: z.string(),
  startTimeMillis: restliLong,
  endTimeMillis: restliLong,
  limit: z.int().min(0).nullish(),
  latestValue: z.boolean().nullish(),
  filter: restliFilter,
  sort: z
    .object({ field: z.enum(['timestampMillis', '@timestamp']), order: z.enum(['ASCENDING', 'DESCENDING']) })
    .nullish(),
});

@Controller()
export class AspectsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly past: Past,
    private readonly liveModel: LiveModel,
  ) {}

  /** To the client 404 means absent and any other failure is fatal, so what the model lacks is 404 too. */
  @Get('aspects/*')
  @KeyRead()
  async aspect(
    @Caller() principal: Principal,
    @Param('*') text: string,
    @Query() query: unknown,
  ): Promise<VersionedAspect> {
    const { aspect: name, version } = parseInput(aspectQuery, query);
    const parsed = parseUrn(text);
    if (parsed.ok && !this.liveModel.current.model.entity(parsed.value.entityType))
      throw new Failure('notFound', `the model has no entity type ${quote(parsed.value.entityType)}`);
    const { urn, entity } = this.catalog.locate(text);
    const spec = entity.aspects.get(name);
    if (!spec) throw new Failure('notFound', `${entity.name} has no aspect ${quote(name)}`);

    const found = await requireVersion({ catalog: this.catalog, past: this.past }, principal, urn, name, version);
    return { version: version === 0 ? 0 : found.version, aspect: { [spec.record.name]: found.value } };
  }

  @RestliAction('aspects', 'getTimeseriesAspectValues')
  @KeyRead()
  async points(@Caller() principal: Principal, @Body() body: unknown): ActionReply<Points> {
    const request = parseInput(pointsRequest, body);
    const { urn, aspect: aspectName, startTimeMillis, endTimeMillis, filter } = request;
    const limit = request.latestValue ? 1 : (request.limit ?? DEFAULT_POINT_LIMIT);
    const query = { urn, aspectName, start: startTimeMillis, end: endTimeMillis, filter };
    const points =
      request.sort?.order === 'ASCENDING' && !request.latestValue
        ? (await this.catalog.points(principal, query)).reverse().slice(0, limit)
        : await this.catalog.points(principal, { ...query, limit });
    const values = points.map((point) => ({
      aspect: genericAspectOf(stringifyJson(point.value)),
      systemMetadata: systemMetadataOf(point),
    }));
    const entityName = this.catalog.locate(urn).entity.name;
    return { value: { entityName, aspectName, startTimeMillis, endTimeMillis, limit, values } };
  }
}
