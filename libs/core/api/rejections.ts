import { z } from 'zod';
import { logCursor, tally } from './changes.js';
import { queryFlag, queryLimit, queryText } from './input.js';
import { rejectionCode } from './proposals.js';
import { listOf, long, nextCursor, text, time, type Routes } from './route.js';

const rejection = z
  .object({
    id: long,
    time,
    actor: text,
    urn: text.describe('Empty if the proposal named none.'),
    aspectName: text,
    code: rejectionCode,
    reason: text,
    source: z.enum(['async', 'kafka']),
    topic: text.optional(),
    partition: long.optional(),
    offset: text.optional(),
    runId: text.optional(),
    pipeline: text.optional().describe("The proposal's `pipelineName`."),
    platform: text.optional().describe('The data platform that the URN names, such as `snowflake`.'),
  })
  .meta({ id: 'Rejection_v1' });
export type ListedRejection = z.output<typeof rejection>;

const filter = z.object({
  runId: queryText.optional(),
  pipeline: queryText.optional(),
  platform: queryText.optional().describe('Its name or its URN.'),
  aspect: queryText.optional(),
  find: queryText.optional().describe('Text in the URN or the reason, in any letter case.'),
});
export type RejectionFilter = z.output<typeof filter>;

const counts = z.object({ total: long, runId: tally, pipeline: tally, platform: tally, aspect: tally });
export type RejectionCounts = z.output<typeof counts>;

export const REJECTION_ROUTES = {
  'GET /api/v1/rejections': {
    id: 'getRejections',
    summary: 'List the rejections that their senders did not see',
    query: filter.extend({
      counts: queryFlag.optional().describe('Count all that match, and the 100 most frequent values of each filter.'),
      limit: queryLimit.default(100),
      cursor: logCursor,
    }),
    reply: z.object({ rejections: listOf(rejection), counts: counts.optional(), cursor: nextCursor }),
  },
} as const satisfies Routes;
