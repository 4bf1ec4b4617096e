import { Body, Controller, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Failure, LIMITS, unlessFailure } from '#base/errors';
import type { EntitySpec } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryFlag } from '#core/api';
import { Catalog, latestAspects, LiveModel, Past, type ReadAspect, type WantedAspects } from '#core/catalog';
import { Caller, KeyRead } from '#server/http';
import { entityBodies, nestedBody, type EntityBody, type NestedBody } from '../bodies.js';
import { entityNamed, findAspect, locateIn } from '../path-names.js';

const batchQuery = z.object({ systemMetadata: queryFlag.default(false) });
const aspectRequest = z.object({ headers: z.record(z.string(), z.string()).nullish() }).nullable();
const entityRequests = z.array(z.object({ urn: z.string() }).catchall(aspectRequest)).max(LIMITS.proposalsPerRequest);
const v2Request = z.object({
  urns: z.array(z.string()).max(LIMITS.proposalsPerRequest),
  aspectNames: z.array(z.string()).nullish(),
  withSystemMetadata: z.boolean().nullish(),
});

/** An aspect that the model lacks has no value, and is no error here: a newer client asks for all that it knows. */
@Controller('openapi')
export class BatchReadsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly past: Past,
    private readonly liveModel: LiveModel,
  ) {}

  @Post('v3/entity/generic/batchGet')
  @HttpCode(200)
  @KeyRead()
  async ofManyTypes(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Body() body: unknown,
  ): Promise<Record<string, EntityBody[]>> {
    const replies: [string, EntityBody[]][] = [];
    for (const [type, requests] of Object.entries(parseInput(z.record(z.string(), z.unknown()), body)))
      replies.push([type, await this.ofOneType(principal, type, query, requests)]);
    return Object.fromEntries(replies);
  }

  @Post('v3/entity/:type/batchGet')
  @HttpCode(200)
  @KeyRead()
  async ofOneType(
    @Caller() principal: Principal,
    @Param('type') type: string,
    @Query() query: unknown,
    @Body() body: unknown,
  ): Promise<EntityBody[]> {
    const entity = entityNamed(this.liveModel.current.model, type);
    const { systemMetadata } = parseInput(batchQuery, query);
    const current: WantedAspects[] = [];
    const earlier: ReadAspect[] = [];
    for (const { urn: text, ...requests } of parseInput(entityRequests, body)) {
      const urn = locateIn(this.catalog, entity, text);
      const aspects = [];
      for (const aspect of aspectsNamed(entity, Object.keys(requests))) {
        const version = versionIn(requests[aspect.name]?.headers ?? {});
        if (version === 0) aspects.push(aspect);
        else {
          const found = await unlessFailure('forbidden', this.past.version(principal, urn, aspect.name, version));
          if (found) earlier.push(found);
        }
      }
      current.push({ urn, aspects });
    }
    const found = [...(await latestAspects(this.catalog, principal, current)), ...earlier];
    const present = new Set(found.map(({ urn }) => urn));
    const urns = current.map(({ urn }) => urn).filter((urn) => present.has(urn));
    return entityBodies(urns, found, { version: 'v3', systemMetadata });
  }

  /** Every URN is answered, with its key aspect, whether or not it exists. */
  @Post('v2/entity/batch/:type')
  @HttpCode(200)
  @KeyRead()
  async nested(
    @Caller() principal: Principal,
    @Param('type') type: string,
    @Body() body: unknown,
  ): Promise<{ entities: NestedBody[] }> {
    const entity = entityNamed(this.liveModel.current.model, type);
    const request = parseInput(v2Request, body);
    const urns = request.urns.map((text) => locateIn(this.catalog, entity, text));
    const aspects = aspectsNamed(entity, request.aspectNames ?? []);
    const wanted = urns.map((urn) => ({ urn, aspects }));
    const found = await latestAspects(this.catalog, principal, wanted);
    const bodies = entityBodies(urns, found, { version: 'v2', systemMetadata: request.withSystemMetadata ?? false });
    const keyOf = (urn: string): object => ({ [entity.keyAspect.name]: { value: this.catalog.locate(urn).key } });
    return { entities: bodies.map((each) => nestedBody({ ...keyOf(each.urn), ...each })) };
  }
}

function aspectsNamed(entity: EntitySpec, names: readonly string[]): WantedAspects['aspects'] {
  return names.length > 0 ? names.flatMap((name) => findAspect(entity, name) ?? []) : [...entity.aspects.values()];
}

function versionIn(headers: Record<string, string>): number {
  const [, text = '0'] = Object.entries(headers).find(([name]) => name.toLowerCase() === 'if-version-match') ?? [];
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw new Failure('invalid', 'If-Version-Match: must be a whole number');
}
