import { z } from 'zod';
import type { ModelDefinition } from '#model/registry';
import type { Change, Cursor, Page } from '#core/events';
import { positive, queryCount, queryLimit, querySeconds } from './input.js';
import type { Routes } from './route.js';

const count = z.int().nonnegative();

/** A change that comes from outside: in a pushed page, or in an exported log. */
export const changeSchema = z.object({
  sequence: count,
  id: z.string(),
  previousId: z.string(),
  kind: z.enum(['aspect', 'point', 'deletePoints', 'model', 'purge', 'trim']),
  endsRequest: z.boolean(),
  time: count,
  actor: z.string(),
  runId: z.string(),
  urn: z.string(),
  aspectName: z.string(),
  pointId: z.string(),
  changeType: z.enum(['UPSERT', 'DELETE']),
  version: count,
  previousSequence: count.nullable(),
  value: z.string().nullable(),
  systemMetadata: z.string(),
}) satisfies z.ZodType<Change>;

export const cursorSchema = z.object({ sequence: count, id: z.string() }) satisfies z.ZodType<Cursor>;

export const SYNC_ROUTES = {
  'GET /sync/delta': {
    summary: 'Read the log as it is stored',
    query: z.object({
      after: queryCount.default(0),
      afterId: z.string().default(''),
      limit: queryLimit.pipe(positive).optional(),
      wait: querySeconds.default(0),
      trimmedThrough: queryCount.optional(),
    }),
    reply: z.custom<Page>(),
  },
  'POST /sync/hold': {
    summary: 'Keep trims from passing a sequence for a minute, or with null let them',
    body: z.strictObject({
      id: z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, dashes or underscores'),
      name: z.string().regex(/^\P{Cc}{1,300}$/u, 'must be 1 to 300 printable characters'),
      sequence: count.nullable(),
    }),
    reply: z.object({}),
  },
  'GET /sync/head': { summary: 'Show the last committed change', reply: cursorSchema },
  'GET /sync/model': {
    summary: 'Read the newest logged model',
    reply: z.object({ sequence: count, definition: z.custom<ModelDefinition>() }),
  },
} as const satisfies Routes;
