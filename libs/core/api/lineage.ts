import { z } from 'zod';
import { LIMITS } from '#base/errors';
import { positive, queryCount, queryFlag, queryMoment } from './input.js';
import { listOf, long, text, type Routes } from './route.js';

const edge = z
  .object({ upstream: text, downstream: text, via: text.optional().describe('A job or query.') })
  .meta({ id: 'LineageEdge_v1' });
export type LineageLink = z.output<typeof edge>;

const names = listOf(text).describe('Every URN of the asset, the primary one first.');

const lineage = z.object({
  nodes: listOf(z.object({ urn: text, distance: long, names: names.optional() })),
  edges: listOf(edge),
  truncated: z.boolean(),
});
export type LineageReply = z.output<typeof lineage>;

const gap = z.object({ upstream: text, downstream: text }).meta({ id: 'LineageGap_v1' });
export type LineageGap = z.output<typeof gap>;

export const affectedAsset = z
  .object({
    urn: text,
    names,
    distance: long,
    owners: listOf(text).describe('Those of all its names.'),
    columns: listOf(text).describe('Those of its columns that column lineage reaches, by their plain names.'),
    traced: z.boolean().describe('False if it may read the column, and column lineage cannot tell.'),
    gap: gap.optional().describe('Why it is not traced: the edge on the way to it that has no column lineage.'),
  })
  .meta({ id: 'AffectedAsset_v1' });
export type AffectedAsset = z.output<typeof affectedAsset>;

export const displayNames = z.record(text, text).describe('What the assets and owners are called, by URN.');

const impact = z.object({
  assets: listOf(affectedAsset).describe('Nearest first.'),
  truncated: z.boolean(),
  unknown: z.boolean().optional().describe('Set if the list is empty because the catalog knows nothing of the URN.'),
  displayNames: displayNames.optional(),
});
export type ImpactReply = z.output<typeof impact>;

const merge = queryFlag.default(false).describe('Take the names of one asset as one.');

const walk = z.object({
  direction: z.enum(['upstream', 'downstream'], 'must be upstream or downstream').default('downstream'),
  depth: queryCount.optional().describe('Without it, all.'),
  asOf: queryMoment.optional(),
  limit: queryCount.pipe(positive).optional(),
  column: text.min(1, 'must not be empty').optional().describe('One of its columns, in any spelling.'),
});

export const LINEAGE_ROUTES = {
  'GET /api/v1/lineage/:urn': {
    id: 'getLineage',
    summary: 'Walk lineage from an entity or a column',
    query: walk.extend({ includeRemoved: queryFlag.default(false), merge }),
    reply: lineage,
  },
  'GET /api/v1/impact/:urn': {
    id: 'getImpact',
    summary: 'List the assets that a change of an asset or a column would reach',
    query: walk.extend({ displayNames: queryFlag.default(false).describe('Name the assets and their owners.') }),
    reply: impact,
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
      merge,
    }),
    reply: lineage.pick({ edges: true, truncated: true }),
  },
} as const satisfies Routes;
