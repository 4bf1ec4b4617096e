import { Body, Controller, HttpCode, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Failure, LIMITS } from '#base/errors';
import type { Json, JsonObject } from '#base/json';
import type { Principal } from '#core/access';
import { parseInput } from '#core/api';
import { PlanSink } from '#core/catalog';
import type { Outcome } from '#core/events';
import { Caller } from '#server/http';
import { EventReader } from './event-reader.js';

/** A commit holds the lock on the log, so a long batch takes turns with other writers. */
const EVENTS_PER_COMMIT = 100;

const batchQuery = z.object({ runId: z.string().optional() });

@Controller()
export class LineageController {
  constructor(
    private readonly sink: PlanSink,
    private readonly reader: EventReader,
  ) {}

  @Post(['api/v1/lineage', 'openapi/openlineage/api/v1/lineage'])
  @HttpCode(200)
  async event(@Caller() principal: Principal, @Body() event: Json | undefined): Promise<void> {
    const [outcome] = await this.submit(principal, [event]);
    if (outcome?.status !== 'rejected') return;
    const { code, message } = outcome.rejection;
    throw new Failure(code === 'aborted' ? 'invalid' : code, message);
  }

  /** Each event stands alone. */
  @Post('api/v1/lineage/batch')
  @HttpCode(200)
  async batch(
    @Caller() principal: Principal,
    @Body() events: Json | undefined,
    @Query() query: unknown,
  ): Promise<JsonObject> {
    const { runId } = parseInput(batchQuery, query);
    if (!Array.isArray(events)) throw new Failure('invalid', 'the body must be a JSON list of events');
    if (events.length > LIMITS.proposalsPerRequest)
      throw new Failure(
        'tooLarge',
        `${events.length} events are over the limit of ${LIMITS.proposalsPerRequest} a request`,
      );
    const outcomes: Outcome[] = [];
    for (let start = 0; start < events.length; start += EVENTS_PER_COMMIT)
      outcomes.push(...(await this.submit(principal, events.slice(start, start + EVENTS_PER_COMMIT), runId)));

    const failed = outcomes.flatMap((outcome, index) =>
      outcome.status === 'rejected' ? [{ index, reason: outcome.rejection.message, retriable: false }] : [],
    );
    return {
      status: failed.length === 0 ? 'success' : 'partial_success',
      summary: { received: events.length, successful: events.length - failed.length, failed: failed.length },
      failed_events: failed,
      unchanged: outcomes.flatMap(({ status }, index) => (status === 'unchanged' ? [index] : [])),
    };
  }

  private async submit(
    principal: Principal,
    events: readonly (Json | undefined)[],
    runId?: string,
  ): Promise<readonly Outcome[]> {
    const proposals = events.map((event) => this.reader.proposal(event, runId));
    return (await this.sink.submit({ proposals, principal, atomic: false })).outcomes;
  }
}
