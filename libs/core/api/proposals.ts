import { z } from 'zod';
import { CHANGE_TYPES, type RejectionCode } from '#core/events';
import { breaking, changes } from './changes.js';
import { queryFlag } from './input.js';
import { affectedAsset, displayNames } from './lineage.js';
import { json, jsonObject, listOf, long, text, type Routes } from './route.js';

export const dryRun = queryFlag.default(false).describe('Report what would happen, and change nothing.');

export const rejectionCode = z.custom<RejectionCode>().meta({ type: 'string' });

const payload = z.object({
  json: json.optional().describe('The aspect, or the patch.'),
  value: text.optional().describe('The same as JSON text, the way that DataHub sends it.'),
  contentType: text.optional(),
});

export const proposal = z
  .object({
    entityType: text.optional(),
    entityUrn: text.optional().describe('Required, unless `entityType` and `entityKeyAspect` are given.'),
    entityKeyAspect: payload.optional(),
    changeType: z.enum(CHANGE_TYPES).exclude(['RESTATE']),
    aspectName: text.optional().describe('A `DELETE` without it deletes the entity.'),
    aspect: payload.optional(),
    systemMetadata: jsonObject.optional().describe('Such as `runId` and `pipelineName`.'),
    headers: z.record(text, text).optional().describe('Conditions, such as `If-Version-Match`.'),
  })
  .meta({ id: 'Proposal_v1' });

const result = z.object({
  status: z.enum(['applied', 'unchanged', 'rejected']),
  urn: text.optional(),
  aspectName: text.optional(),
  version: long.optional(),
  warnings: listOf(text).optional(),
  error: text.optional(),
  code: rejectionCode.optional().describe('`aborted` marks a good proposal of an atomic request that failed.'),
});
export type ProposalResult = z.output<typeof result>;

export const impact = z
  .object({
    urn: text,
    breaking: listOf(z.object({ kind: breaking, column: text.optional(), description: text })),
    downstream: listOf(affectedAsset).describe('Nearest first. An asset without column lineage is not left out.'),
    truncated: z.boolean(),
    displayNames: displayNames.optional(),
  })
  .meta({ id: 'Impact_v1' });
export type Impact = z.output<typeof impact>;

const receipt = z
  .object({
    sequence: long,
    results: listOf(result),
    changes: changes.optional().describe('What a dry run would log.'),
    impact: listOf(impact).optional().describe('What a dry run would break. A lone coordinator cannot say.'),
  })
  .meta({ id: 'Receipt_v1' });
export type ProposalsReply = z.output<typeof receipt>;

export const PROPOSAL_ROUTES = {
  'POST /api/v1/proposals': {
    id: 'propose',
    summary: 'Write',
    query: z.object({
      dryRun,
      atomic: queryFlag.default(true).describe('False lets each proposal stand alone.'),
      edit: queryFlag.optional().describe("A person's edit: it states only what it changes, and outlives ingestion."),
    }),
    body: listOf(proposal),
    judgesItems: true,
    reply: receipt,
    statuses: { 422: 'At least one proposal was rejected.' },
  },
} as const satisfies Routes;
