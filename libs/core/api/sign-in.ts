import { z } from 'zod';
import { listOf, long, text, time, type Routes } from './route.js';

const MAX_TOKEN_DAYS = 365;

const personalToken = z
  .object({
    id: text,
    name: text,
    createdAt: time,
    expiresAt: time,
    usedAt: time.optional().describe('Its last use, to the hour. Absent if it has had none.'),
  })
  .meta({ id: 'PersonalToken_v1' });

const issuedCredential = z.object({
  kind: z.enum(['session', 'personal']),
  expiresAt: time,
  /** As of their last sign-in. */
  person: z.object({ name: text, oidc: z.object({ issuer: text, groups: listOf(text), seenAt: time }) }),
});

export type PersonalToken = z.output<typeof personalToken>;
export type IssuedCredential = z.output<typeof issuedCredential>;

export const SIGN_IN_ROUTES = {
  'POST /api/v1/sign-in': {
    id: 'signIn',
    summary: 'Add the caller to the catalog as a user, if they are not in it',
    reply: z.object({ actor: text }),
  },
  'POST /api/v1/sign-out': {
    id: 'signOut',
    summary: "End the caller's browser session, on every server",
    reply: z.object({ ended: z.boolean().describe('False if there was none.') }),
  },
  'DELETE /api/v1/sign-ins/:actor': {
    id: 'endSignIns',
    summary: 'End every session and personal token of a user. It needs the grant to purge',
    reply: z.object({ sessions: long, tokens: long }),
  },
  'GET /api/v1/tokens': {
    id: 'listTokens',
    summary: "List the caller's personal tokens, the newest first",
    reply: z.object({ tokens: listOf(personalToken) }),
  },
  'POST /api/v1/tokens': {
    id: 'createToken',
    summary: 'Make a personal token. Only a browser session may',
    body: z.strictObject({
      name: text.trim().regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, 'must be 1 to 100 characters on one line'),
      days: z.int().min(1, 'must be 1 or more').max(MAX_TOKEN_DAYS, `must be at most ${MAX_TOKEN_DAYS}`).default(90),
    }),
    reply: personalToken.extend({ token: text.describe('It is not shown again.') }),
  },
  'DELETE /api/v1/tokens/:id': {
    id: 'revokeToken',
    summary: "Revoke one of the caller's personal tokens",
    reply: personalToken,
  },
  'GET /sync/credential': {
    summary: 'Say whose session or personal token the request carries',
    reply: issuedCredential,
  },
} as const satisfies Routes;
