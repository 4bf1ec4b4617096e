import { z } from 'zod';
import type { Run } from '#core/events';
import { changes, logCursor } from './changes.js';
import { queryLimit } from './input.js';
import { dryRun } from './proposals.js';
import { listOf, long, nextCursor, text, time, type Routes } from './route.js';

const run = z
  .object({
    runId: text,
    actor: text,
    changes: long,
    firstSequence: long,
    lastSequence: long,
    startedAt: time,
    endedAt: time,
  })
  .meta({ id: 'Run_v1' }) satisfies z.ZodType<Run>;

const kept = z.object({
  urn: text,
  aspectName: text,
  reason: z.enum(['editedLater', 'trimmed', 'inUse']),
  runId: text.optional(),
  actor: text.optional(),
});
/** An aspect that a rollback leaves as it is. */
export type KeptAspect = z.output<typeof kept>;

const rollback = z
  .object({
    runId: text.optional().describe("The rollback's own run, if it logged anything."),
    sequence: long,
    entities: long,
    entitiesDeleted: long,
    restored: long,
    deleted: long,
    kept: long,
    changes: changes.describe('The first 100.'),
    conflicts: listOf(kept).describe('The first 100 aspects that were kept.'),
  })
  .meta({ id: 'Rollback_v1' });
export type RollbackReply = z.output<typeof rollback>;

const paging = z.object({ limit: queryLimit.default(100), cursor: logCursor });

export const RUN_ROUTES = {
  'GET /api/v1/runs': {
    id: 'getRuns',
    summary: 'List runs, newest first',
    query: paging,
    reply: z.object({ runs: listOf(run), cursor: nextCursor }),
  },
  'GET /api/v1/runs/:id': {
    id: 'getRun',
    summary: "List a run's changes",
    query: paging,
    reply: z.object({ run, changes, cursor: nextCursor }),
  },
  'POST /api/v1/runs/:id/rollback': {
    id: 'rollback',
    summary: 'Undo a run',
    query: z.object({ dryRun }),
    reply: rollback,
  },
} as const satisfies Routes;
