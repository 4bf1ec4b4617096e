import { Readable } from 'node:stream';
import { Body, Controller, Get, HttpCode, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { requireOperation, type Principal } from '#core/access';
import { Caller } from '#server/http';
import { parseInput, queryFlag, queryMoment } from '#core/api';
import { Database, verifyLog } from '#storage/postgres';
import { Exports } from '../../../apps/coordinator/src/maintenance/exports.js';
import { Retention } from '../../../apps/coordinator/src/maintenance/retention.js';

// Strict, because a mistyped "aspect" would purge the whole entity.
const purgeBody = z.strictObject({ urn: z.string(), aspect: z.string().optional() });
const trimBody = z.strictObject({ before: z.union([z.string(), z.int().transform(String)]).pipe(queryMoment) });
const exportQuery = z.object({ current: queryFlag.default(false) });

@Controller('api/v1')
export class OperationsController {
  constructor(
    private readonly retention: Retention,
    private readonly exports: Exports,
    private readonly database: Database,
  ) {}

  @Post('purge')
  async purge(@Caller() principal: Principal, @Body() body: unknown, @Res() reply: FastifyReply): Promise<void> {
    const { urn, aspect } = parseInput(purgeBody, body);
    const report = await this.retention.purge(principal, urn, aspect);
    await reply.status(200).header('cadastre-sequence', report.sequence).send(report);
  }

  @Post('trim')
  async trim(@Caller() principal: Principal, @Body() body: unknown, @Res() reply: FastifyReply): Promise<void> {
    const report = await this.retention.trim(principal, parseInput(trimBody, body).before);
    await reply.status(200).header('cadastre-sequence', report.sequence).send(report);
  }

  @Get('export')
  async export(@Caller() principal: Principal, @Query() query: unknown, @Res() reply: FastifyReply): Promise<void> {
    const { current } = parseInput(exportQuery, query);
    const text = current ? this.exports.present(principal) : await this.exports.wholeLog(principal);
    void reply
      .type(current ? 'application/json' : 'application/x-ndjson')
      .send(Readable.from(text, { highWaterMark: 1 }));
  }

  @Post('verify/log')
  @HttpCode(200)
  verify(@Caller() principal: Principal): Promise<object> {
    requireOperation(principal, 'verify');
    return verifyLog(this.database);
  }
}
