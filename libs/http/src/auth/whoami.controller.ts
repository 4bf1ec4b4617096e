import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { OPERATIONS, type Principal } from '#access';
import { Settings } from '#settings';
import { parseInput } from '../input.js';
import { Caller } from './caller.js';

const whoamiQuery = z.object({ urn: z.string().optional() });

@Controller('api/v1/whoami')
export class WhoamiController {
  constructor(private readonly settings: Settings) {}

  /** The answer for a URN comes from the caller's grants alone, so it does not tell whether the entity exists. */
  @Get()
  whoami(@Caller() principal: Principal, @Query() query: unknown): object {
    const { urn } = parseInput(whoamiQuery, query);
    return {
      auth: this.settings.auth !== undefined,
      actor: principal.actor,
      operations: OPERATIONS.filter((operation) => principal.canRun(operation)),
      ...(urn !== undefined && { canRead: principal.can('READ', urn), canWrite: principal.can('WRITE', urn) }),
    };
  }
}
