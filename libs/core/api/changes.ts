import { z } from 'zod';
import type { Breaking, Difference, Noun } from '#core/diff';
import { positive, queryCount, queryLimit, queryMoment, querySeconds, queryText } from './input.js';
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

const change = z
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
    withheld: text.optional().describe('Why the values are left out: a read mutator failed.'),
    diff: listOf(difference).optional(),
    erased: z.enum(['purged', 'trimmed']).optional().describe('In a history: why the change has no diff.'),
  })
  .meta({ id: 'Change_v1' });

/** A change as users see it: parsed, and after read mutators. */
export type LoggedChange = z.output<typeof change>;
/** What a change did, without who did it or when. */
export type ValueChange = Pick<
  LoggedChange,
  'kind' | 'urn' | 'aspectName' | 'changeType' | 'value' | 'previousValue' | 'diff'
>;
export const changes = listOf(change);

/** The cursor of a list that is in the order of the log. */
export const logCursor = queryCount.meta({ type: 'string', description: 'From the page before.' }).optional();

export const CHANGE_ROUTES = {
  'GET /api/v1/entities/:urn/history': {
    id: 'getHistory',
    summary: "List an entity's changes, newest first",
    query: z.object({
      aspect: queryText.optional(),
      kind: changeSchema.shape.kind.optional(),
      limit: queryLimit.pipe(positive).default(100),
      cursor: logCursor,
    }),
    reply: z.object({ changes, cursor: nextCursor }),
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
    }),
    reply: z.object({
      changes,
      through: long.describe("It passes over changes that the filter or the caller's grants leave out."),
      head: long,
    }),
    streams: 'text/event-stream',
  },
} as const satisfies Routes;
