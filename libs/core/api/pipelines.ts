import { z } from 'zod';
import { positive, queryLimit, queryText } from './input.js';
import { listOf, nextCursor, text, type Routes } from './route.js';

export const PIPELINE_ROUTES = {
  'GET /api/v1/pipelines/:name/entities': {
    id: 'getPipelineEntities',
    summary: 'List the live entities that have a current value from a pipeline',
    query: z.object({
      entityType: queryText.default('dataset'),
      limit: queryLimit.pipe(positive).default(1000).describe('How many entities a page looks at. It may list none.'),
      cursor: queryText.optional().describe('From the page before.'),
    }),
    reply: z.object({
      entities: listOf(z.object({ urn: text, aspects: listOf(text).describe('Those that it states, or a part of.') })),
      cursor: nextCursor,
    }),
  },
} as const satisfies Routes;
