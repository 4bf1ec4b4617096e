import { z } from 'zod';
import type { Breaking, Difference, Noun } from '#core/diff';
import { positive, queryCount, queryFlag, queryLimit, queryMoment, querySeconds, queryText } from './input.js';
import { json, jsonObject, listOf, long, nextCursor, text, time, type Routes } from './route.js';
import { changeSchema } from './sync.js';

export const breaking = z.custom<Breaking>().meta({ type: 'string' });

const difference = z
  .object({
    op: z.enum(['added', 'removed', 'changed']),
    path: text,
    description: text,
    before: json.optional(),
    after: json.optional(),
    item: z.object({ noun: z.custom<Noun>().meta({ type: 'string' }), key: text }).optional(),
    column: text.optional(),
    breaking: breaking.optional().describe('Present if what reads the entity may stop working.'),
    audit: z.literal(true).optional().describe('Present on bookkeeping, such as a stamp.'),
  })
  .meta({ id: 'Difference_v1' }) satisfies z.ZodType<Difference>;

const extent = z
  .object({
    before: long.optional().describe('The `asOf` of just before it. Absent if a trim has taken that moment.'),
    after: long.optional().describe('The `asOf` of just after it. Absent if a trim has taken that moment.'),
  })
  .meta({ id: 'Extent_v1' });
/** Where a request or a run lies in the log. */
export type Extent = z.output<typeof extent>;

const runExtent = extent.extend({ runId: text });
export type RunExtent = z.output<typeof runExtent>;

export const tally = listOf(z.object({ value: text, count: long })).describe('Most frequent first.');
export type Tally = z.output<typeof tally>;

export const withPoints = queryFlag.optional().describe('False leaves out timeseries points.');

export const loggedChange = z
  .object({
    sequence: long,
    kind: changeSchema.shape.kind,
    time,
    actor: text,
    runId: text,
    urn: text,
    aspectName: text,
    changeType: changeSchema.shape.changeType,
    version: long,
    value: jsonObject.optional(),
    previousValue: jsonObject.optional(),
    withheld: text
      .optional()
      .describe('Why the values are left out: a read mutator failed, or they are hidden from the caller.'),
    diff: listOf(difference).optional(),
    erased: z
      .enum(['purged', 'trimmed'])
      .optional()
      .describe('Why it has no diff: its value was purged, or the one before it was trimmed.'),
    extents: z.object({ request: extent, run: extent.optional() }).optional().describe('In a history that asks.'),
  })
  .meta({ id: 'Change_v1' });

/** A change as users see it: parsed, and after read mutators. */
export type LoggedChange = z.output<typeof loggedChange>;
/** What a change did, without who did it or when. */
export type ValueChange = Pick<
  LoggedChange,
  'kind' | 'urn' | 'aspectName' | 'changeType' | 'value' | 'previousValue' | 'diff' | 'erased' | 'withheld'
>;
export const changes = listOf(loggedChange);

/** The cursor of a list that is in the order of the log. */
export const logCursor = queryCount.meta({ type: 'string', description: 'From the page before.' }).optional();

export const CHANGE_ROUTES = {
  'GET /api/v1/entities/:urn/history': {
    id: 'getHistory',
    summary: "List an entity's changes, newest first",
    query: z.object({
      aspect: queryText.optional(),
      kind: changeSchema.shape.kind.optional(),
      points: withPoints,
      extents: queryFlag.optional().describe("Say where each change's request and run begin and end."),
      limit: queryLimit.pipe(positive).default(100),
      cursor: logCursor,
    }),
    reply: z.object({ changes, cursor: nextCursor }),
  },
  'GET /api/v1/moment': {
    id: 'getMoment',
    summary: 'Find a moment in the log, and the runs that were under way at it',
    query: z.object({ asOf: queryMoment }),
    reply: z.object({
      sequence: long,
      time: time.optional().describe('Of the change at that sequence. Absent before the first.'),
      runs: listOf(runExtent).describe('Those that had begun and went on later: the last 10 to begin.'),
    }),
  },
  'GET /api/v1/changes': {
    id: 'getChanges',
    summary: 'Follow the log; as server-sent events with `Accept: text/event-stream`',
    query: z.object({
      after: queryCount
        .optional()
        .describe('The `through` of the page before. Without it, the oldest untrimmed place.'),
      since: queryMoment.optional(),
      until: queryMoment.optional(),
      limit: queryLimit.default(1000),
      wait: querySeconds.default(0).describe('Seconds to wait for a change.'),
      entityType: queryText.optional(),
      aspect: queryText.optional(),
      urn: queryText.optional(),
      runId: queryText.optional(),
      points: withPoints,
      diff: queryFlag.optional().describe('Say what differs in each change, field by field.'),
      tail: queryFlag.optional().describe('If more than `limit` match, give the last of them and skip the others.'),
    }),
    reply: z.object({
      changes,
      through: long.describe("It passes over changes that the filter or the caller's grants leave out."),
      head: long,
    }),
    streams: 'text/event-stream',
  },
} as const satisfies Routes;
