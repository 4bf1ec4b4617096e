import { Controller, Get, Param, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import { SYSTEM, type Principal } from '#core/access';
import { Catalog, type Located, type ReadAspect } from '#core/catalog';
import { Caller, KeyRead } from '#server/http';
import { systemMetadataOf } from '#protocols/datahub-wire';
import { listParameter } from './parameters.js';
import type { BatchResponse, EntityResponse, Envelope } from './replies.js';

@Controller('entitiesV2')
export class EntitiesV2Controller {
  constructor(private readonly catalog: Catalog) {}

  @Get()
  @KeyRead()
  async batch(@Caller() principal: Principal, @Req() { url }: FastifyRequest): Promise<BatchResponse> {
    const ids = listParameter(url, 'ids');
    if (!ids) throw new Failure('invalid', 'ids: is required, as in ids=List(<urn>,<urn>)');
    const entities = ids.map((id) => this.catalog.locate(id));
    const urns = [...new Set(entities.map(({ urn }) => urn))];
    const aspects = await this.catalog.aspects(principal, urns, wantedAspects(url, entities));
    const byUrn = groupBy(aspects, ({ urn }) => urn);
    const results = entities.map(
      (located) => [located.urn, entityResponse(located, byUrn.get(located.urn) ?? [])] as const,
    );
    return { results: Object.fromEntries(results), statuses: {}, errors: {} };
  }

  @Get('*')
  @KeyRead()
  async one(
    @Caller() principal: Principal,
    @Param('*') urn: string,
    @Req() { url }: FastifyRequest,
  ): Promise<EntityResponse> {
    const located = this.catalog.locate(urn);
    return entityResponse(located, await this.catalog.entity(principal, urn, wantedAspects(url, [located])));
  }
}

function wantedAspects(url: string, entities: readonly Located[]): string[] | undefined {
  const names = listParameter(url, 'aspects');
  return names?.length ? [...new Set([...names, ...entities.map(({ entity }) => entity.keyAspect.name)])] : undefined;
}

/** Always holds the key aspect, built from the URN if need be: that alone is how the client learns "not found". */
function entityResponse({ urn, entity, key }: Located, aspects: readonly ReadAspect[]): EntityResponse {
  const keyName = entity.keyAspect.name;
  const envelopes = { [keyName]: envelope(keyName, key, { time: 0, actor: SYSTEM.actor }) };
  for (const aspect of aspects) {
    const { aspectName, value, time, actor } = aspect;
    envelopes[aspectName] = envelope(aspectName, value, { time, actor }, systemMetadataOf(aspect));
  }
  return { entityName: entity.name, urn, aspects: envelopes };
}

function envelope(
  name: string,
  value: JsonObject,
  created: Envelope['created'],
  systemMetadata?: JsonObject,
): Envelope {
  return { name, type: 'VERSIONED', version: 0, value, created, systemMetadata };
}
