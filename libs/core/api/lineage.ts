import { z } from 'zod';
import { LIMITS } from '#base/errors';
import { positive, queryCount, queryFlag, queryMoment } from './input.js';
import { listOf, long, text, type Routes } from './route.js';

const edge = z
  .object({ upstream: text, downstream: text, via: text.optional().describe('A job or query.') })
  .meta({ id: 'LineageEdge_v1' });
export type LineageLink = z.output<typeof edge>;

const lineage = z.object({
  nodes: listOf(z.object({ urn: text, distance: long })),
  edges: listOf(edge),
  truncated: z.boolean(),
});
export type LineageReply = z.output<typeof lineage>;

export const LINEAGE_ROUTES = {
  'GET /api/v1/lineage/:urn': {
    id: 'getLineage',
    summary: 'Walk lineage from an entity or a column',
    query: z.object({
      direction: z.enum(['upstream', 'downstream'], 'must be upstream or downstream').default('downstream'),
      depth: queryCount.optional().describe('Without it, all.'),
      asOf: queryMoment.optional(),
      limit: queryCount.pipe(positive).optional(),
      includeRemoved: queryFlag.default(false),
    }),
    reply: lineage,
  },
  'GET /api/v1/lineage/:urn/columns': {
    id: 'getColumnLineage',
    summary: "List the lineage edges at an entity's columns",
    query: z.object({
      asOf: queryMoment.optional(),
      limit: queryCount
        .pipe(positive.max(LIMITS.lineageEdges, `must be at most ${LIMITS.lineageEdges}`))
        .optional()
        .describe('The most edges. Without it, 50,000.'),
    }),
    reply: lineage.pick({ edges: true, truncated: true }),
  },
} as const satisfies Routes;
