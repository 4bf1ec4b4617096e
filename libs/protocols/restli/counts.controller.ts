import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { parseInput } from '#core/api';
import { AspectCounts } from '#core/catalog';
import { Caller } from '#server/http';
import { RestliAction, type ActionReply } from './action.js';

const countRequest = z.object({ aspect: z.string(), urnLike: z.string().nullish() });

@Controller()
export class CountsController {
  constructor(private readonly counts: AspectCounts) {}

  @RestliAction('aspects', 'getCount')
  async count(@Caller() principal: Principal, @Body() body: unknown): ActionReply<number> {
    const { aspect, urnLike } = parseInput(countRequest, body);
    return { value: await this.counts.count(principal, aspect, urnLike ?? undefined) };
  }
}
