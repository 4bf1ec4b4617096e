import { PersonalTokens, Sessions, SignIns } from '#core/catalog';
import { clearCookie, Open, SESSION_COOKIE, sessionOf } from '#server/http';
import { Settings } from '#server/settings';
import { controller } from './controller.js';

export const SignInController = controller(
  { signIns: SignIns, sessions: Sessions, tokens: PersonalTokens },
  {
    async 'POST /api/v1/sign-in'({ principal }, { signIns }) {
      await signIns.record(principal);
      return { actor: principal.actor };
    },
    'DELETE /api/v1/sign-ins/:actor': ({ principal, input }, { sessions }) => sessions.endAllOf(principal, input.actor),
    'GET /sync/credential': ({ principal }, { sessions }) => sessions.credentialOf(principal),

    'GET /api/v1/tokens': async ({ principal }, { tokens }) => ({ tokens: await tokens.list(principal) }),
    'POST /api/v1/tokens': ({ principal, body }, { tokens }) => tokens.create(principal, body),
    'DELETE /api/v1/tokens/:id': ({ principal, input }, { tokens }) => tokens.revoke(principal, input.id),
  },
);

/** Open, since a session that has expired must still lose its cookie. */
export const SignOutController = controller(
  { sessions: Sessions, settings: Settings },
  {
    async 'POST /api/v1/sign-out'({ reply }, { sessions, settings }) {
      const secret = sessionOf(settings, reply.request);
      if (secret === undefined) return { ended: false };
      const ended = await sessions.end(secret);
      clearCookie(settings, reply, SESSION_COOKIE);
      return { ended };
    },
  },
  { facts: Open() },
);
