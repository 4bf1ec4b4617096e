import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { parseInput } from '#core/api';
import { Deletes } from '#core/catalog';
import { Caller } from '#server/http';
import { requireAccepted } from '#protocols/datahub-wire';
import { RestliAction, type ActionReply } from './action.js';
import { restliLong } from './parameters.js';

const deleteRequest = z.object({
  urn: z.string(),
  aspectName: z.string().nullish(),
  startTimeMillis: restliLong,
  endTimeMillis: restliLong,
});

@Controller()
export class DeleteController {
  constructor(private readonly deletes: Deletes) {}

  @RestliAction('entities', 'delete')
  async delete(
    @Caller() principal: Principal,
    @Body() body: unknown,
  ): ActionReply<{ urn: string; rows?: number; timeseriesRows: number }> {
    const { aspectName, startTimeMillis: start, endTimeMillis: end, ...request } = parseInput(deleteRequest, body);
    const order = { urn: request.urn, aspectName: aspectName ?? undefined, start, end };
    const { urn, aspects, points, outcomes } = await this.deletes.delete(principal, order);
    requireAccepted(outcomes);
    return { value: { urn, rows: aspectName == null ? aspects : undefined, timeseriesRows: points } };
  }
}
