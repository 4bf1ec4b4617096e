import { z } from 'zod';
import { ACTIONS, OPERATIONS } from '#core/access';
import { POINT_SCOPES } from '#core/profile';
import { queryCount, queryFlag, queryList, queryMoment, queryVersion } from './input.js';
import { jsonObject, listOf, long, text, time, type Routes } from './route.js';
import { statedItem } from './sources.js';

const aspect = z
  .object({ value: jsonObject, version: long, sequence: long, time, actor: text, systemMetadata: jsonObject })
  .meta({ id: 'Aspect_v1' });
export type AspectReply = z.output<typeof aspect>;

export const ENTITY_ROUTES = {
  'GET /api/v1/entities/:urn': {
    id: 'getEntity',
    summary: 'Read an entity',
    query: z.object({
      asOf: queryMoment.optional(),
      aspect: queryList().optional(),
      sources: queryFlag.optional().describe('Also say who stated each item.'),
    }),
    reply: z
      .object({
        urn: text,
        entityType: text,
        aspects: z.record(text, aspect),
        sources: z.record(text, listOf(statedItem)).optional().describe('By aspect, if it was asked for.'),
      })
      .meta({ id: 'Entity_v1' }),
  },
  'GET /api/v1/entities/:urn/aspects/:aspect': {
    id: 'getAspect',
    summary: 'Read one version of an aspect',
    query: z.object({ version: queryVersion.describe('0 is the current one, and -1 the one before it.') }),
    reply: aspect,
  },
  'GET /api/v1/entities/:urn/timeseries/:aspect': {
    id: 'getPoints',
    summary: 'Read timeseries points, newest first',
    query: z.object({
      start: queryCount.optional(),
      end: queryCount.optional(),
      loggedThrough: queryMoment.optional(),
      scope: z.enum(POINT_SCOPES).optional().describe('Only the points about this much of a table.'),
      limit: queryCount.default(100),
      perSeries: queryFlag.default(false).describe('Apply `limit` to each scope and granularity apart.'),
    }),
    reply: z.object({ points: listOf(aspect) }),
  },
  'GET /api/v1/whoami': {
    id: 'whoami',
    summary: 'Show who the caller is and may do',
    query: z.object({ urn: text.optional().describe('The entity that `actions` is about.') }),
    reply: z.object({
      auth: z.boolean().describe('Whether the server has access control.'),
      actor: text.optional().describe('Absent without a valid credential.'),
      limited: z.boolean().optional().describe('True if there are entities that the actor may not read.'),
      signOn: z
        .object({ url: text, label: text.optional() })
        .optional()
        .describe('Where a browser signs in, if the server has sign-on.'),
      session: z.boolean().optional().describe("True if the credential is a browser's session."),
      operations: listOf(z.enum(OPERATIONS)),
      actions: listOf(z.enum(ACTIONS)),
    }),
  },
} as const satisfies Routes;
