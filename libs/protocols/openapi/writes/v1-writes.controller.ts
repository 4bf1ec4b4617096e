import { Body, Controller, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { didYouMean, quote } from '#base/errors';
import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { unknownEntityType, type AspectSpec, type Model } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryFlag } from '#core/api';
import { LiveModel, ProposalSink } from '#core/catalog';
import type { ChangeType, PlainProposal, Unreadable } from '#core/events';
import { Caller } from '#server/http';
import { requireAccepted, requireChecked, traceparentOf } from '#protocols/datahub-wire';
import { capitalized } from '../document/schema-names.js';
import { aspectOfType, fromV1 } from './v1-values.js';

const object = z.custom<JsonObject>((value) => isJsonObject(value), 'must be an object');
const upsert = z
  .object({
    entityType: z.string(),
    entityUrn: z.string().nullish(),
    entityKeyAspect: object.nullish(),
    aspect: object,
  })
  .refine(({ entityUrn, entityKeyAspect }) => (entityUrn ?? entityKeyAspect) != null, {
    error: 'needs entityUrn or entityKeyAspect',
  });
const upserts = z.array(upsert);

const upsertQuery = z.object({
  async: queryFlag.default(false),
  createIfNotExists: queryFlag.default(false),
  createEntityIfNotExists: queryFlag.default(false),
});

/** The oldest of DataHub's OpenAPI writes, which its Java client sends. */
@Controller('openapi')
export class V1WritesController {
  constructor(
    private readonly sink: ProposalSink,
    private readonly liveModel: LiveModel,
  ) {}

  /** Gives the URNs that were written, or none if the request is asynchronous. */
  @Post('entities/v1')
  async upsert(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<string[]> {
    const { async, createIfNotExists, createEntityIfNotExists } = parseInput(upsertQuery, query);
    const changeType = createEntityIfNotExists ? 'CREATE_ENTITY' : createIfNotExists ? 'CREATE' : 'UPSERT';
    const { model } = this.liveModel.current;
    const proposals = parseInput(upserts, body).map((request) => proposalOf(model, request, changeType));
    const receipt = await this.sink.submit({ proposals, principal, atomic: !async, detached: async });
    if (async) requireChecked(receipt.outcomes);
    else requireAccepted(receipt.outcomes);

    const urns = async ? [] : [...new Set(receipt.outcomes.flatMap(({ urn }) => urn ?? []))];
    reply.headers({ 'cadastre-sequence': receipt.sequence, traceparent: traceparentOf(receipt) });
    reply.status(urns.length > 0 ? 201 : 200);
    return urns;
  }
}

function proposalOf(
  model: Model,
  { entityType, entityUrn, entityKeyAspect, aspect: value }: z.output<typeof upsert>,
  changeType: ChangeType,
): PlainProposal | Unreadable {
  const urn = entityUrn ?? undefined;
  const entity = model.entity(entityType);
  if (!entity) return { urn, unreadable: unknownEntityType(model, entityType) };
  const typeName = value.__type;
  if (typeof typeName !== 'string')
    return { urn, unreadable: 'aspect.__type: is required, and names the aspect, such as "DatasetProperties"' };
  const aspect = aspectOfType(entity, typeName);
  if (!aspect) {
    const hint = didYouMean(typeName, [...entity.aspects.keys()].map(capitalized));
    return { urn, unreadable: `aspect.__type: ${entity.name} has no aspect ${quote(typeName)}.${hint}` };
  }
  const read = ({ record }: AspectSpec, sent: JsonObject): Json =>
    fromV1(model, { kind: 'reference', name: record.name }, sent);
  return {
    urn,
    entityType: entity.name,
    entityKey: urn === undefined && entityKeyAspect ? read(entity.keyAspect, entityKeyAspect) : undefined,
    changeType: aspect.timeseries && changeType === 'CREATE' ? 'UPSERT' : changeType,
    aspectName: aspect.name,
    value: read(aspect, value),
  };
}
