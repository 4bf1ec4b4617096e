import { Controller, Param, Patch, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Failure } from '#base/errors';
import { isJsonObject, type Json } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { EntitySpec } from '#model/registry';
import type { Principal } from '#core/access';
import { parseInput, queryFlag } from '#core/api';
import { LiveModel } from '#core/catalog';
import type { ChangeType } from '#core/events';
import { Caller } from '#server/http';
import { versionOf, type Dialect, type EntityBody } from '../bodies.js';
import { aspectNamed, entityNamed } from '../path-names.js';
import { echo, OpenApiWriter, type Proposals } from './openapi-writer.js';
import { proposalIn, proposalsIn, wrapped } from './request-bodies.js';

interface AspectPath {
  readonly type: string;
  readonly urn: string;
  readonly aspect: string;
}

interface Write extends Dialect {
  readonly async: boolean;
  readonly changeType: ChangeType;
}

type BatchReply = EntityBody[] | Record<string, EntityBody[]>;
/** An asynchronous patch of one aspect has no reply. */
type SingleReply = EntityBody | EntityBody[string] | undefined;

const writeQuery = z.object({
  async: queryFlag.optional(),
  systemMetadata: queryFlag.default(false),
  createIfNotExists: queryFlag.optional(),
  createIfEntityNotExists: queryFlag.default(false),
});

@Controller('openapi')
export class WritesController {
  constructor(
    private readonly writer: OpenApiWriter,
    private readonly liveModel: LiveModel,
  ) {}

  /** The type `generic` takes and gives lists by entity type. */
  @Post(['v2/entity/:type', 'v3/entity/:type'])
  async writeEntities(
    @Caller() principal: Principal,
    @Param('type') type: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<BatchReply> {
    const write = writeOf(request, 'batch');
    const generic = type === 'generic' && write.version === 'v3';
    const lists = generic ? request.body : { [type]: request.body };
    if (!isJsonObject(lists)) throw new Failure('invalid', 'the body must be an object of lists, by entity type');
    const typed = Object.entries(lists).map(([name, list]) => ({ name, entity: this.entity(name), list }));
    const proposals = typed.flatMap(({ entity, list }) => proposalsIn(list, entity, write.changeType));
    const bodies = await this.write(principal, proposals, write, reply);
    if (!generic) return bodies;
    const ofType = (entity: EntitySpec): EntityBody[] =>
      bodies.filter(({ urn }) => entityTypeOf(urn).toLowerCase() === entity.name.toLowerCase());
    return Object.fromEntries(typed.map(({ name, entity }) => [name, ofType(entity)]));
  }

  @Patch('v3/entity/:type')
  patchEntities(
    @Caller() principal: Principal,
    @Param('type') type: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<BatchReply> {
    return this.writeEntities(principal, type, request, reply);
  }

  /** v3 answers with the entity, v2 with the aspect alone. */
  @Post(['v2/entity/:type/:urn/:aspect', 'v3/entity/:type/:urn/:aspect'])
  async writeAspect(
    @Caller() principal: Principal,
    @Param() path: AspectPath,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SingleReply> {
    const write = writeOf(request, 'single');
    const { changeType, version } = write;
    const entity = this.entity(path.type);
    const aspect = aspectNamed(entity, path.aspect);
    const body = request.body as Json | undefined;
    const wrapper = changeType === 'PATCH' || version === 'v2' ? wrapped(body, aspect) : body;
    const proposal = proposalIn(wrapper, {
      urn: path.urn,
      entityType: entity.name,
      aspectName: aspect.name,
      changeType: aspect.timeseries && changeType === 'CREATE' ? 'UPSERT' : changeType,
    });
    const [written] = await this.write(principal, [proposal], write, reply);
    if (write.async && changeType === 'PATCH') return undefined;
    return version === 'v2' ? written?.[aspect.name] : written;
  }

  @Patch(['v2/entity/:type/:urn/:aspect', 'v3/entity/:type/:urn/:aspect'])
  patchAspect(
    @Caller() principal: Principal,
    @Param() path: AspectPath,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SingleReply> {
    return this.writeAspect(principal, path, request, reply);
  }

  private async write(
    principal: Principal,
    proposals: Proposals,
    write: Write,
    reply: FastifyReply,
  ): Promise<EntityBody[]> {
    const outcomes = await this.writer.submit(principal, proposals, write.async, reply);
    return write.async ? echo(proposals) : this.writer.written(principal, proposals, outcomes, write);
  }

  private entity(name: string): EntitySpec {
    return entityNamed(this.liveModel.current.model, name);
  }
}

/** DataHub's v3 defaults: a batch is asynchronous, and a single aspect is only created. */
function writeOf(request: FastifyRequest, size: 'batch' | 'single'): Write {
  const version = versionOf(request.url);
  const {
    async = version === 'v3' && size === 'batch',
    createIfNotExists = version === 'v3' && size === 'single',
    createIfEntityNotExists,
    systemMetadata,
  } = parseInput(writeQuery, request.query);
  const post = createIfEntityNotExists ? 'CREATE_ENTITY' : createIfNotExists ? 'CREATE' : 'UPSERT';
  return { version, async, systemMetadata, changeType: request.method === 'PATCH' ? 'PATCH' : post };
}
