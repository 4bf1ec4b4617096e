import { Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { Catalog, Past, type ReadAspect } from '#core/catalog';
import { Caller, KeyRead } from '#server/http';
import { parseInput, queryCount, queryList, queryMoment } from '#core/api';
import { parseJson } from '#base/json';
import { Failure } from '#base/errors';

const entityQuery = z.object({ asOf: queryMoment.optional(), aspect: queryList.optional() });
const aspectQuery = z.object({
  version: z
    .string()
    .regex(/^-?\d{1,16}$/, 'must be a whole number')
    .transform(Number)
    .default(0),
});
const pointsQuery = z.object({
  start: queryCount.optional(),
  end: queryCount.optional(),
  loggedThrough: queryMoment.optional(),
  limit: queryCount.default(100),
});

@Controller('api/v1/entities/:urn')
export class EntitiesController {
  constructor(
    private readonly catalog: Catalog,
    private readonly past: Past,
  ) {}

  @Get()
  @KeyRead()
  async entity(@Caller() principal: Principal, @Param('urn') text: string, @Query() query: unknown): Promise<object> {
    const { asOf, aspect: names } = parseInput(entityQuery, query);
    const { urn, entity } = this.catalog.locate(text);
    for (const name of names ?? []) this.catalog.aspectOf(entity, name);
    const all = asOf ? await this.past.entityAsOf(principal, urn, asOf) : await this.catalog.entity(principal, urn);
    if (all.length === 0) throw new Failure('notFound', `${urn} ${asOf ? 'did not exist then' : 'does not exist'}`);
    const wanted = all
      .filter(({ aspectName }) => names?.includes(aspectName) ?? true)
      .sort((a, b) => (a.aspectName < b.aspectName ? -1 : 1));
    return {
      urn,
      entityType: entity.name,
      aspects: Object.fromEntries(wanted.map((aspect) => [aspect.aspectName, bodyOf(aspect)])),
    };
  }

  @Get('aspects/:aspect')
  @KeyRead()
  async aspect(
    @Caller() principal: Principal,
    @Param('urn') text: string,
    @Param('aspect') name: string,
    @Query() query: unknown,
  ): Promise<object> {
    const { version } = parseInput(aspectQuery, query);
    const { urn, entity } = this.catalog.locate(text);
    this.catalog.aspectOf(entity, name);
    const found =
      version === 0
        ? (await this.catalog.entity(principal, urn, [name]))[0]
        : await this.past.version(principal, urn, name, version);
    if (!found) throw new Failure('notFound', `${urn} has no ${name}${version === 0 ? '' : ` of version ${version}`}`);
    return bodyOf(found);
  }

  @Get('timeseries/:aspect')
  @KeyRead()
  async points(
    @Caller() principal: Principal,
    @Param('urn') urn: string,
    @Param('aspect') aspectName: string,
    @Query() query: unknown,
  ): Promise<object> {
    const points = await this.catalog.points(principal, { urn, aspectName, ...parseInput(pointsQuery, query) });
    return { points: points.map(bodyOf) };
  }
}

function bodyOf({ value, version, sequence, time, actor, systemMetadata }: ReadAspect): object {
  return { value, version, sequence, time, actor, systemMetadata: parseJson(systemMetadata) };
}
