import { Controller, HttpCode, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { requireAccess, requireConfigWrite, requireOperation, type Principal } from '#core/access';
import { ProposalSink } from '#core/catalog';
import { Caller, RawBody } from '#server/http';
import { isJsonObject } from '#base/json';
import { Failure } from '#base/errors';
import { BROKER_PATH, CATALOG_PATH, readDelta, tableUrn } from '#core/tables';
import { commitTable } from '../../../apps/coordinator/src/tables/commit-table.js';
import { jsonBodyOf } from './json-body.js';

@Controller()
export class DeltasController {
  constructor(private readonly sink: ProposalSink) {}

  /** Every server's reads see earlier writes, so the table shows as soon as this answers. */
  @Post(['sync/delta', `${CATALOG_PATH}/sync/delta`, `${BROKER_PATH}/sync`])
  @HttpCode(202)
  @RawBody()
  async delta(@Caller() principal: Principal, @Req() request: FastifyRequest): Promise<void> {
    requireConfigWrite(principal);
    const body = jsonBodyOf(request);
    if (isJsonObject(body) && Array.isArray(body.changes)) {
      requireOperation(principal, 'push');
      throw new Failure('misdirected', 'this server holds the log; push sequenced changes to a broker');
    }
    const proposal = readDelta(body, (id) => requireAccess(principal, 'WRITE', tableUrn(id)));
    await commitTable(this.sink, principal, proposal);
  }

  /** There is no stale cache to drop, since a broker checks the head of the log for each read. */
  @Post([`${BROKER_PATH}/flush`, `${BROKER_PATH}/resync`])
  @HttpCode(202)
  @RawBody()
  refresh(@Caller() principal: Principal): void {
    requireConfigWrite(principal);
  }
}
