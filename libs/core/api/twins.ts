import { z } from 'zod';
import { positive, queryLimit } from './input.js';
import { listOf, long, nextCursor, text, type Routes } from './route.js';

const twin = z.object({
  urn: text,
  stored: z.boolean().describe('False for a name that only other entities mention.'),
});

const twinsPage = z.object({
  twins: listOf(z.object({ names: z.tuple([twin, twin]).readonly() }).meta({ id: 'Twins_v1' })),
  cursor: nextCursor,
});
export type TwinsPage = z.output<typeof twinsPage>;

const decision = z.object({
  decision: z.enum(['join', 'split']),
  names: z.tuple([text, text]).describe('The URNs of two datasets.'),
  runId: text.optional().describe('Makes the decision a run, which can be rolled back.'),
});
export type TwinDecision = z.output<typeof decision>;

const decided = z.object({
  sequence: long,
  changed: z.boolean().describe('False if this had been decided already.'),
  decided: listOf(z.tuple([text, text]).readonly()).describe(
    'The two names, and for a split each other link that held them together.',
  ),
});
export type TwinsDecided = z.output<typeof decided>;

export const TWIN_ROUTES = {
  'GET /api/v1/twins': {
    id: 'listTwins',
    summary: 'List the datasets whose names differ only in case or quoting, and that are neither joined nor split',
    query: z.object({
      limit: queryLimit.pipe(positive).default(100),
      cursor: text.optional().describe('From the page before.'),
    }),
    reply: twinsPage,
  },
  'POST /api/v1/twins': {
    id: 'decideTwins',
    summary: 'Say that two datasets are one asset, or that they are not',
    body: decision,
    reply: decided,
  },
} as const satisfies Routes;
