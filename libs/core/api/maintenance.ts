import { z } from 'zod';
import { queryFlag, queryMoment } from './input.js';
import { proposal } from './proposals.js';
import { listOf, long, text, type Routes } from './route.js';

const verdict = z
  .object({
    sequence: long.describe('Where it was checked.'),
    problems: listOf(text),
    repaired: z.boolean().optional(),
  })
  .meta({ id: 'Verdict_v1' });
export type Verdict = z.output<typeof verdict>;

const holder = z
  .object({
    name: text.describe('A subscription, an export, or the rebuild or verify of a replica.'),
    sequence: long.describe('It needs what follows this.'),
  })
  .meta({ id: 'Holder_v1' });
export type Holder = z.output<typeof holder>;

// The bodies are strict, because a mistyped "aspect" would purge the whole entity.
export const MAINTENANCE_ROUTES = {
  'POST /api/v1/purge': {
    id: 'purge',
    summary: 'Erase an entity or an aspect from the whole log',
    body: z.strictObject({ urn: text, aspect: text.optional() }),
    reply: z.object({ sequence: long, erased: long, rejections: long }),
  },
  'POST /api/v1/trim': {
    id: 'trim',
    summary: 'Drop the history before a moment',
    body: z.strictObject({
      before: z.union([text, long.transform(String)]).pipe(queryMoment),
      force: z.boolean().optional().describe('Pass those who still need that history.'),
    }),
    reply: z.object({
      sequence: long,
      trimmedThrough: long,
      removed: long,
      heldBy: listOf(holder).describe('Who kept it from going as far as was asked, the slowest first.'),
      passed: listOf(holder).optional().describe('With `force`: who would have held it back.'),
    }),
  },
  'GET /api/v1/export': {
    id: 'export',
    summary: 'Export the log as JSON Lines, or with `current` the current values as an array of proposals',
    query: z.object({ current: queryFlag.default(false) }),
    reply: listOf(proposal),
    streams: 'application/x-ndjson',
  },
  'POST /api/v1/verify/log': {
    id: 'verifyLog',
    summary: 'Check the log, and the current values against it',
    reply: verdict,
  },
  'GET /api/v1/replica': {
    id: 'getReplica',
    summary: "Show a broker's place in the log, and its failing plugins",
    reply: z.object({
      sequence: long,
      head: long.optional(),
      trimmedThrough: long,
      rebuilding: z.boolean(),
      pluginFailures: listOf(z.object({ plugin: text, count: long, sequence: long, message: text })),
    }),
  },
  'POST /api/v1/verify/replica': {
    id: 'verifyReplica',
    summary: 'Compare the replica with one rebuilt from the log',
    query: z.object({ repair: queryFlag.default(false) }),
    reply: verdict,
  },
} as const satisfies Routes;
