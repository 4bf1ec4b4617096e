import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import { requireAccess, SYSTEM, type Principal } from '#core/access';
import { Catalog, ProposalSink } from '#core/catalog';
import type { TimeRange } from '#core/events';
import { Caller } from '#server/http';
import { parseInput } from '#core/api';
import { RestliAction } from './action.js';
import { restliLong } from './parameters.js';
import { Failure } from '#base/errors';
import type { AspectSpec } from '#model/registry';
import { requireAccepted } from './accepted.js';

const deleteRequest = z.object({
  urn: z.string(),
  aspectName: z.string().nullish(),
  startTimeMillis: restliLong,
  endTimeMillis: restliLong,
});

@Controller()
export class DeleteController {
  constructor(
    private readonly sink: ProposalSink,
    private readonly catalog: Catalog,
  ) {}

  /** Deletes an entity, or with an aspect or a time range only points. The counts are of what it held just before. */
  @RestliAction('entities', 'delete')
  async delete(@Caller() principal: Principal, @Body() body: unknown): Promise<object> {
    const request = parseInput(deleteRequest, body);
    const { urn, entity } = this.catalog.locate(request.urn);
    requireAccess(principal, 'WRITE', urn);
    const aspect = request.aspectName == null ? undefined : this.catalog.aspectOf(entity, request.aspectName);
    if (aspect && !aspect.timeseries)
      throw new Failure('invalid', `${aspect.name} is not a timeseries aspect; send a DELETE proposal to remove it`);

    const bounds = { start: request.startTimeMillis, end: request.endTimeMillis };
    const range = aspect || bounds.start !== undefined || bounds.end !== undefined ? bounds : undefined;
    const rows = range ? 0 : (await this.catalog.entity(SYSTEM, urn)).length;
    const timeseriesRows = await this.countPoints(urn, aspect ? [aspect] : [...entity.aspects.values()], bounds);
    const proposals = [{ urn, changeType: 'DELETE', aspectName: aspect?.name, range } as const];
    requireAccepted((await this.sink.submit({ proposals, principal, atomic: true })).outcomes);
    return { value: { urn, rows: aspect ? undefined : rows, timeseriesRows } };
  }

  private async countPoints(urn: string, aspects: readonly AspectSpec[], range: TimeRange): Promise<number> {
    let count = 0;
    for (const { name: aspectName, timeseries } of aspects)
      if (timeseries) count += (await this.catalog.points(SYSTEM, { urn, aspectName, ...range })).length;
    return count;
  }
}
