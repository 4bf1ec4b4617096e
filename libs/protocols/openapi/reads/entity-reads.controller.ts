import { Controller, Get, Head, HttpCode, Param, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Failure } from '#base/errors';
import type { EntitySpec } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryFlag, queryNames } from '#core/api';
import { Catalog, latestAspects, LiveModel, Past } from '#core/catalog';
import { Caller, KeyRead } from '#server/http';
import { aspectBody, entityBodies, versionOf, type AspectBody, type EntityBody } from '../bodies.js';
import { aspectNamed, entityNamed, locateIn } from '../path-names.js';

interface Path {
  readonly type: string;
  readonly urn: string;
  readonly aspect?: string;
}

const systemMetadata = queryFlag.default(false);
const entityQuery = z.object({ systemMetadata, aspects: queryNames, aspectNames: queryNames });
const headQuery = z.object({ includeSoftDelete: queryFlag.default(false) });
const aspectQuery = z.object({
  systemMetadata,
  version: z
    .string()
    .regex(/^-?\d{1,15}$/, 'must be a whole number')
    .transform(Number)
    .default(0),
});

@Controller(['openapi/v2/entity/:type/:urn', 'openapi/v3/entity/:type/:urn'])
export class EntityReadsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly past: Past,
    private readonly liveModel: LiveModel,
  ) {}

  /** Declared first, or Fastify would derive HEAD from the GET routes. */
  @Head(['', ':aspect'])
  @HttpCode(204)
  @KeyRead()
  async exists(@Caller() principal: Principal, @Param() path: Path, @Req() request: FastifyRequest): Promise<void> {
    const { includeSoftDelete } = parseInput(headQuery, request.query);
    const { entity, urn } = await this.locate(principal, path);
    const aspect = path.aspect === undefined ? entity.keyAspect : aspectNamed(entity, path.aspect);
    const status = entity.aspects.get('status');
    const found = await latestAspects(this.catalog, principal, [
      { urn, aspects: status ? [aspect, status] : [aspect] },
    ]);
    const removed = found.some(({ aspectName, value }) => aspectName === 'status' && value.removed === true);
    if (!found.some(({ aspectName }) => aspectName === aspect.name) || (removed && !includeSoftDelete))
      throw new Failure('notFound', `${urn} has no ${aspect.name}`);
  }

  @Get()
  @KeyRead()
  async entity(
    @Caller() principal: Principal,
    @Param() path: Path,
    @Req() request: FastifyRequest,
  ): Promise<EntityBody | undefined> {
    const query = parseInput(entityQuery, request.query);
    const { entity, urn } = await this.locate(principal, path);
    const names = [...query.aspects, ...query.aspectNames];
    const aspects = names.length > 0 ? names.map((name) => aspectNamed(entity, name)) : [...entity.aspects.values()];
    const found = await latestAspects(this.catalog, principal, [{ urn, aspects }]);
    if (found.length === 0)
      throw new Failure('notFound', `${urn} ${names.length > 0 ? 'has none of those aspects' : 'does not exist'}`);
    return entityBodies([urn], found, { ...query, version: versionOf(request.url) })[0];
  }

  @Get(':aspect')
  @KeyRead()
  async aspect(
    @Caller() principal: Principal,
    @Param() path: Required<Path>,
    @Req() request: FastifyRequest,
  ): Promise<AspectBody> {
    const { version, systemMetadata } = parseInput(aspectQuery, request.query);
    const { entity, urn } = await this.locate(principal, path);
    const aspect = aspectNamed(entity, path.aspect);
    const [found] =
      version === 0
        ? await latestAspects(this.catalog, principal, [{ urn, aspects: [aspect] }])
        : [await this.past.version(principal, urn, aspect.name, version)];
    if (!found) throw new Failure('notFound', `${urn} has no ${aspect.name}${version ? ` of version ${version}` : ''}`);
    return aspectBody(found, { systemMetadata, version: versionOf(request.url) });
  }

  private locate(principal: Principal, path: Path): Promise<{ entity: EntitySpec; urn: string }> {
    const entity = entityNamed(this.liveModel.current.model, path.type);
    const urn = locateIn(this.catalog, entity, path.urn);
    return this.catalog.locateFor(principal, 'READ', urn);
  }
}
