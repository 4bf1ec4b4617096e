import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { stringifyJson, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Principal } from '#core/access';
import { parseInput, positive, queryCount, type LoggedChange } from '#core/api';
import { ChangeFeed } from '#core/catalog';
import { Caller, Shutdown } from '#server/http';
import { asciiJson, entityChangeEvents, platformEventOf } from '#protocols/datahub-wire';

const MAX_EVENTS = 5000;
const MAX_WAIT_SECONDS = 10;

/** What each topic holds of a change, in Avro's JSON encoding. */
const TOPICS = {
  PlatformEvent_v1: (change) =>
    (change.kind === 'aspect' || change.kind === 'point') &&
    !change.withheld &&
    (change.kind === 'point' || !change.erased)
      ? entityChangeEvents(change).map(platformEventOf)
      : [],
  MetadataChangeLog_Versioned_v1: (change) => (change.kind === 'aspect' ? [mclOf(change)] : []),
  MetadataChangeLog_Timeseries_v1: (change) => (['point', 'deletePoints'].includes(change.kind) ? [mclOf(change)] : []),
} satisfies Record<string, (change: LoggedChange) => JsonObject[]>;

export const EVENT_TOPICS = Object.keys(TOPICS) as (keyof typeof TOPICS)[];

/** After this sequence, and after this many events of the change that follows it. */
type Offset = readonly [after: number, taken: number];

const pollQuery = z.object({
  topic: z.enum(EVENT_TOPICS, `must be one of ${EVENT_TOPICS.join(', ')}`),
  offsetId: z
    .string()
    .regex(/^\d{1,15}-\d{1,9}$/, 'is not one that this server gave: start without it, as `reset_offsets` does')
    .transform((text): Offset => [parseInt(text), Number(text.split('-')[1])])
    .optional(),
  limit: queryCount.pipe(positive).default(100),
  pollTimeoutSeconds: queryCount.default(MAX_WAIT_SECONDS),
  lookbackWindowDays: queryCount.optional(),
});

interface Polled {
  readonly offsetId: string;
  readonly count: number;
  readonly events: readonly { contentType: string; value: string }[];
}

/** The topics of DataHub's actions, read from the log, with only what the caller may read. */
@Controller('openapi/v1/events/poll')
export class EventsController {
  constructor(
    private readonly feed: ChangeFeed,
    private readonly shutdown: Shutdown,
  ) {}

  @Get()
  async poll(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Polled> {
    const { topic, offsetId, lookbackWindowDays, pollTimeoutSeconds, ...given } = parseInput(pollQuery, query);
    const [limit, signal] = [Math.min(given.limit, MAX_EVENTS), this.shutdown.signalFor(reply)];
    const deadline = Date.now() + Math.min(pollTimeoutSeconds, MAX_WAIT_SECONDS) * 1000;
    const events: JsonObject[] = [];
    const polled = (...offset: Offset): Polled => ({
      offsetId: offset.join('-'),
      count: events.length,
      events: events.map((event) => ({ contentType: 'application/json', value: stringifyJson(event) })),
    });

    let [after, taken] = offsetId ?? [await this.start(principal, lookbackWindowDays, signal), 0];
    for (;;) {
      const wait = Math.max(deadline - Date.now(), 0) / 1000;
      const page = await this.feed.page(principal, { after, limit, wait }, signal);
      for (const change of page.changes) {
        const first = change.sequence === after + 1 ? taken : 0;
        const [own, room] = [TOPICS[topic](change).slice(first), limit - events.length];
        events.push(...own.slice(0, room));
        if (own.length > room) return polled(change.sequence - 1, first + room);
      }
      [after, taken] = [page.through, page.through === after ? taken : 0];
      if (events.length > 0 || signal.aborted || Date.now() >= deadline + (after < page.head ? 1000 : 0))
        return polled(after, taken);
    }
  }

  /** The head, or as far back as is asked and the log still reaches. */
  private async start(principal: Principal, days: number | undefined, signal: AbortSignal): Promise<number> {
    const nothing = { until: { sequence: 0 }, limit: 1, wait: 0 };
    const { head, through: horizon } = await this.feed.page(principal, nothing, signal);
    if (days === undefined) return head;
    const since = { time: Math.max(Date.now() - days * 86_400_000, 0) };
    return (await this.feed.page(principal, { ...nothing, after: horizon, since }, signal)).through;
  }
}

function mclOf({
  urn,
  aspectName,
  changeType,
  value,
  previousValue,
  time,
  actor,
  runId,
  version,
}: LoggedChange): JsonObject {
  const named = (type: string, record: JsonObject): JsonObject => ({ [`com.linkedin.pegasus2avro.${type}`]: record });
  const generic = (aspect?: JsonObject): JsonObject | null =>
    aspect ? named('mxe.GenericAspect', { value: asciiJson(aspect), contentType: 'application/json' }) : null;
  return {
    entityType: entityTypeOf(urn),
    entityUrn: { string: urn },
    changeType,
    aspectName: { string: aspectName },
    aspect: generic(value),
    previousAspectValue: generic(previousValue),
    systemMetadata: named('mxe.SystemMetadata', {
      lastObserved: { long: time },
      runId: { string: runId },
      version: { string: String(version) },
    }),
    created: named('common.AuditStamp', { time, actor }),
  };
}
