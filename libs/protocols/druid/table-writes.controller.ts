import { Controller, Delete, HttpCode, Param, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import { parseInput } from '#core/api';
import { TableWrites } from '#core/catalog';
import { CATALOG_PATH, requireLegalId, requireWritableSchema, type PutCondition, type TableId } from '#core/tables';
import { Caller, RawBody } from '#server/http';
import { jsonBodyOf } from './json-body.js';

const flag = z.stringbool({ truthy: ['true'], falsy: ['false'], error: 'must be true or false' }).default(false);
const version = z.string().regex(/^\d+$/, 'must be decimal digits').transform(Number).optional();
const putQuery = z.object({ version, overwrite: flag, ifNotExists: flag });
/** Not `version`, which Druid ignores on an edit. */
const editQuery = z.object({ ifVersion: version });

/** In Druid's order of checks: the name, permission, the query, and last the body. */
@Controller(`${CATALOG_PATH}/schemas/:schema/tables/:name`)
export class TableWritesController {
  constructor(private readonly writes: TableWrites) {}

  @Post()
  @HttpCode(200)
  @RawBody()
  async put(
    @Caller() principal: Principal,
    @Param() id: TableId,
    @Req() request: FastifyRequest,
  ): Promise<{ version: number }> {
    requireLegalId(id);
    const table = this.writes.table(principal, id);
    const condition = conditionOf(request.query);
    return { version: await table.put(jsonBodyOf(request), condition) };
  }

  @Post('edit')
  @HttpCode(200)
  @RawBody()
  async edit(
    @Caller() principal: Principal,
    @Param() id: TableId,
    @Req() request: FastifyRequest,
  ): Promise<{ version: number }> {
    requireWritableSchema(id.schema);
    const table = this.writes.table(principal, id);
    return { version: await table.edit(jsonBodyOf(request), parseInput(editQuery, request.query).ifVersion) };
  }

  @Delete()
  @RawBody()
  async delete(@Caller() principal: Principal, @Param() id: TableId): Promise<void> {
    requireWritableSchema(id.schema);
    await this.writes.table(principal, id).delete();
  }
}

function conditionOf(query: unknown): PutCondition {
  const { version, overwrite, ifNotExists } = parseInput(putQuery, query);
  if (!ifNotExists) return version ?? (overwrite ? 'overwrite' : 'create');
  if (overwrite || version !== undefined)
    throw new Failure('invalid', 'ifNotExists=true cannot go with version or overwrite=true');
  return 'ifNotExists';
}
