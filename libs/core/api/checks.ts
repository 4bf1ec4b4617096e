import { z } from 'zod';
import { positive, queryLimit, queryList, queryNames } from './input.js';
import { listOf, long, text, type Routes } from './route.js';

const tally = z
  .object({
    assets: long.describe('Those that are checked. Each is counted in one of the other three, by its worst outcome.'),
    passed: long,
    failed: long,
    errored: long.describe('The check could not be run on them.'),
  })
  .meta({ id: 'CheckTally_v1' });
export type CheckTally = z.output<typeof tally>;

const group = z
  .object({
    urn: text.optional().describe('Absent for the assets that have no domain, or no owner.'),
    name: text.optional(),
    ...tally.shape,
    checks: listOf(tally).describe("In the order of the scorecard's."),
  })
  .meta({ id: 'ScoredGroup_v1' });
export type ScoredGroup = z.output<typeof group>;

const scorecard = z.object({
  ...tally.shape,
  checks: listOf(
    z.object({
      name: text,
      description: text,
      for: text.describe('The search for the assets that it is about.'),
      must: text.optional().describe('The search that they must match. Absent if the check is code.'),
      ...tally.shape,
      error: text.optional().describe('Why it could not be run on one of the assets.'),
    }),
  ),
  domains: listOf(group).describe('Most failures first. An asset counts for each of its own.'),
  owners: listOf(group).describe('Likewise.'),
  truncated: z.boolean().describe('Whether `limit` left out a domain or an owner.'),
});
export type Scorecard = z.output<typeof scorecard>;

const assetCheck = z.object({
  name: text,
  description: text,
  outcome: z.enum(['passed', 'failed', 'errored']),
  problems: listOf(text).describe('What is wrong, or why the check could not be run.'),
});
export type AssetCheck = z.output<typeof assetCheck>;

export const CHECK_ROUTES = {
  'GET /api/v1/checks': {
    id: 'getScorecard',
    summary: 'Count the assets that pass and fail each check, also by domain and by owner',
    query: z.object({
      q: text.default('').describe('Only the assets that this search finds.'),
      type: queryNames.describe('Entity types.'),
      filter: queryList(text).default([]).describe('`field:value`.'),
      limit: queryLimit.pipe(positive).default(100).describe('The most domains, and the most owners.'),
    }),
    reply: scorecard,
  },
  'GET /api/v1/assets/:urn/checks': {
    id: 'getAssetChecks',
    summary: 'List the checks that apply to an asset, with their outcomes',
    reply: z.object({ checks: listOf(assetCheck) }),
  },
} as const satisfies Routes;
