import { Controller, Delete, HttpCode, Param, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { requireAccess, type Principal } from '#core/access';
import { ProposalSink } from '#core/catalog';
import { Caller, RawBody } from '#server/http';
import { parseInput } from '#core/api';
import { Failure } from '#base/errors';
import {
  CATALOG_PATH,
  deleteTable,
  editTable,
  putTable,
  requireLegalId,
  requirePossibleId,
  requireWritableSchema,
  tableUrn,
  type PutCondition,
  type TableId,
} from '#core/tables';
import { commitTable } from '../../../apps/coordinator/src/tables/commit-table.js';
import { jsonBodyOf } from './json-body.js';

const flag = z.stringbool({ truthy: ['true'], falsy: ['false'], error: 'must be true or false' }).default(false);
const version = z.string().regex(/^\d+$/, 'must be decimal digits').transform(Number).optional();
const putQuery = z.object({ version, overwrite: flag, ifNotExists: flag });
/** Not `version`, which Druid ignores on an edit. */
const editQuery = z.object({ ifVersion: version });

/** The pipeline checks permission as well. It is asked early here because Druid answers 403 before it reads a body. */
@Controller(`${CATALOG_PATH}/schemas/:schema/tables/:name`)
export class TableWritesController {
  constructor(private readonly sink: ProposalSink) {}

  @Post()
  @HttpCode(200)
  @RawBody()
  async put(@Caller() principal: Principal, @Param() id: TableId, @Req() request: FastifyRequest): Promise<object> {
    requireLegalId(id);
    requireAccess(principal, 'WRITE', tableUrn(id));
    const condition = conditionOf(request.query);
    return { version: await commitTable(this.sink, principal, putTable(id, jsonBodyOf(request), condition)) };
  }

  @Post('edit')
  @HttpCode(200)
  @RawBody()
  async edit(@Caller() principal: Principal, @Param() id: TableId, @Req() request: FastifyRequest): Promise<object> {
    requireWritableSchema(id.schema);
    requireAccess(principal, 'WRITE', tableUrn(id));
    const proposal = editTable(id, jsonBodyOf(request), parseInput(editQuery, request.query).ifVersion);
    requirePossibleId(id);
    return { version: await commitTable(this.sink, principal, proposal) };
  }

  @Delete()
  @RawBody()
  async delete(@Caller() principal: Principal, @Param() id: TableId): Promise<void> {
    requireWritableSchema(id.schema);
    requireAccess(principal, 'WRITE', tableUrn(id));
    requirePossibleId(id);
    await commitTable(this.sink, principal, deleteTable(id));
  }
}

function conditionOf(query: unknown): PutCondition {
  const { version, overwrite, ifNotExists } = parseInput(putQuery, query);
  if (!ifNotExists) return version ?? (overwrite ? 'overwrite' : 'create');
  if (overwrite || version !== undefined)
    throw new Failure('invalid', 'ifNotExists=true cannot go with version or overwrite=true');
  return 'ifNotExists';
}
