import { Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { requireOperation, type Principal } from '#core/access';
import { Caller } from '#server/http';
import { parseInput, queryFlag } from '#core/api';
import { ReplicaKeeper } from '../../../apps/broker/src/follow/replica-keeper.js';
import { Verifier, type Verdict } from '../../../apps/broker/src/follow/verifier.js';

const verifyQuery = z.object({ repair: queryFlag.default(false) });

@Controller('api/v1')
export class ReplicaController {
  constructor(
    private readonly keeper: ReplicaKeeper,
    private readonly verifier: Verifier,
  ) {}

  /** A plugin's error may quote any value, so this takes the grant that lets one see what `verify` names. */
  @Get('replica')
  status(@Caller() principal: Principal): object {
    requireOperation(principal, 'verify');
    const { state, head, rebuildingSince } = this.keeper;
    return {
      sequence: state?.cursor.sequence ?? 0,
      head,
      trimmedThrough: state?.trimmedThrough ?? 0,
      rebuilding: rebuildingSince !== undefined,
      pluginFailures: state?.pluginFailures ?? [],
    };
  }

  @Post('verify/replica')
  @HttpCode(200)
  verify(@Caller() principal: Principal, @Query() query: unknown): Promise<Verdict> {
    requireOperation(principal, 'verify');
    return this.verifier.verify(parseInput(verifyQuery, query).repair);
  }
}
