import { Controller, HttpCode, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Principal } from '#core/access';
import { TableWrites } from '#core/catalog';
import { BROKER_PATH, CATALOG_PATH } from '#core/tables';
import { Caller, RawBody } from '#server/http';
import { jsonBodyOf } from './json-body.js';

@Controller()
export class DeltasController {
  constructor(private readonly writes: TableWrites) {}

  /** Every server's reads see earlier writes, so the table shows as soon as this answers. */
  @Post(['sync/delta', `${CATALOG_PATH}/sync/delta`, `${BROKER_PATH}/sync`])
  @HttpCode(202)
  @RawBody()
  async delta(@Caller() principal: Principal, @Req() request: FastifyRequest): Promise<void> {
    await this.writes.deltas(principal).apply(jsonBodyOf(request));
  }

  /** It needs the grant of a delta, and has no stale cache to drop: a broker checks the head of the log for each read. */
  @Post([`${BROKER_PATH}/flush`, `${BROKER_PATH}/resync`])
  @HttpCode(202)
  @RawBody()
  refresh(@Caller() principal: Principal): void {
    this.writes.deltas(principal);
  }
}
