import { z } from 'zod';
import type { Run } from '#core/events';
import { changes, logCursor, tally, withPoints } from './changes.js';
import { queryCount, queryFlag, queryLimit, queryText } from './input.js';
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
    rollbackOf: text.optional().describe('The run that it undid, if it is a rollback.'),
    state: z
      .enum(['rolledBack', 'wentOn', 'reinstated'])
      .optional()
      .describe('`wentOn`: it logged more after its rollback. `reinstated`: each of its rollbacks was undone.'),
    rollbacks: listOf(z.object({ runId: text, actor: text, time, undone: z.boolean() }))
      .optional()
      .describe('The runs that undid it, oldest first.'),
  })
  .meta({ id: 'Run_v1' }) satisfies z.ZodType<Run>;
export type ListedRun = z.output<typeof run>;

const runSummary = z.object({
  entities: long,
  points: long.describe('Its changes that are of timeseries points.'),
  breaking: long.describe('Columns dropped or retyped, and tables deleted.'),
  uncompared: long.describe('Changes that may be breaking too, whose values are erased or withheld.'),
  trimmed: long.describe('Changes that the log no longer has. No other count includes them.'),
  aspects: tally,
  entityTypes: tally,
});
export type RunSummary = z.output<typeof runSummary>;

const kept = z.object({
  urn: text,
  aspectName: text,
  reason: z.enum(['editedLater', 'sentAgain', 'trimmed', 'inUse']),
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
    query: paging.extend({
      edits: queryFlag.optional().describe('False leaves out single saves in the app, and their Undo.'),
      jobs: queryFlag
        .optional()
        .describe('False leaves out the runs that OpenLineage events make, one for each run of a job.'),
    }),
    reply: z.object({ runs: listOf(run), cursor: nextCursor }),
  },
  'GET /api/v1/runs/:id': {
    id: 'getRun',
    summary: "List a run's changes",
    query: paging.extend({
      entityType: queryText.optional(),
      aspect: queryText.optional(),
      find: queryText.optional().describe('Text in the URN, in any letter case.'),
      breaking: queryFlag.optional().describe('Only changes that may break what reads the entity.'),
      points: withPoints,
    }),
    reply: z.object({ run, changes, cursor: nextCursor }),
  },
  'GET /api/v1/runs/:id/summary': {
    id: 'getRunSummary',
    summary: "Count a run's changes, and those that are breaking",
    reply: runSummary,
  },
  'POST /api/v1/runs/:id/rollback': {
    id: 'rollback',
    summary: 'Undo a run',
    query: z.object({
      dryRun,
      previewed: queryCount
        .optional()
        .describe("A dry run's `sequence`. If it would now do something else, the answer is 409."),
    }),
    reply: rollback,
  },
} as const satisfies Routes;
