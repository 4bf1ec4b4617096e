import { Controller, Delete, Param, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { checkUrn } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryFlag, queryNames } from '#core/api';
import { Catalog, LiveModel } from '#core/catalog';
import type { PlainProposal } from '#core/events';
import { Caller } from '#server/http';
import { aspectNamed, entityNamed, findAspect, locateIn } from '../path-names.js';
import { deleteTargetOf } from './delete-path.js';
import { OpenApiWriter } from './openapi-writer.js';

/** Strict, because a mistyped or empty `aspects`, or a `?` in an unencoded URN, would otherwise delete more than was meant. */
const deleteQuery = z.strictObject({
  aspects: queryNames
    .unwrap()
    .refine((names) => names.length > 0, 'names no aspect; leave it out to delete the whole entity')
    .default([]),
  clear: queryFlag.default(false),
  async: queryFlag.optional(),
});

@Controller('openapi')
export class DeletesController {
  constructor(
    private readonly writer: OpenApiWriter,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {}

  @Delete(['v2/entity/:type/*', 'v3/entity/:type/*'])
  async delete(
    @Caller() principal: Principal,
    @Param('type') type: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    const { aspects, clear } = parseInput(deleteQuery, { ...(request.query as object) });
    const { model } = this.liveModel.current;
    const entity = entityNamed(model, type);
    const key = entity.keyAspect.name;
    const target = await deleteTargetOf(request.url.replace(/^(\/[^/]*){4}\/|\?.*/g, ''), {
      isUrn: (text) => checkUrn(model, text).ok,
      isAspect: (name) => findAspect(entity, name) !== undefined,
      exists: (urn) => this.catalog.exists(urn),
    });
    const urn = locateIn(this.catalog, entity, target.urn);
    const named = (target.aspect === undefined ? aspects : [target.aspect]).map(
      (name) => aspectNamed(entity, name).name,
    );
    const whole = clear ? [...entity.aspects.keys()].filter((name) => name !== key) : [key];
    const proposals = (named.length > 0 ? named : whole).map((aspectName): PlainProposal => ({
      changeType: 'DELETE',
      urn,
      aspectName,
    }));
    await this.writer.submit(principal, proposals, false, reply);
  }
}
