import type { FastifyReply } from 'fastify';
import type { SignOnAttempt } from '#core/catalog';
import { clearCookie, readCookies, setCookie } from '#server/http';
import type { Settings } from '#server/settings';
import { returnPathOf } from './return-path.js';

const PREFIX = 'attempt_';
const LIFE_MS = 15 * 60_000;
/** Several tabs may be at the provider at once, and a proxy refuses a request with too many cookies. */
const MAX_ATTEMPTS = 3;

export interface KeptAttempt extends SignOnAttempt {
  readonly returnPath: string;
}

/** The browser keeps it, so any coordinator can finish it, and nobody can fill the database with attempts. */
export function keepAttempt(settings: Settings, reply: FastifyReply, attempt: KeptAttempt): void {
  const earlier = [...readCookies(settings, reply.request).keys()].filter((name) => name.startsWith(PREFIX));
  for (const name of earlier.slice(0, 1 - MAX_ATTEMPTS)) clearCookie(settings, reply, name);
  const { state, nonce, verifier, returnPath } = attempt;
  const value = [nonce, verifier, Buffer.from(returnPath).toString('base64url')].join('.');
  setCookie(settings, reply, PREFIX + state, value, LIFE_MS);
}

/** Nothing unless this browser began it. It can be taken once. */
export function takeAttempt(settings: Settings, reply: FastifyReply, state: string): KeptAttempt | undefined {
  const [nonce, verifier, path = ''] =
    readCookies(settings, reply.request)
      .get(PREFIX + state)
      ?.split('.') ?? [];
  if (!nonce || !verifier) return undefined;
  clearCookie(settings, reply, PREFIX + state);
  return { state, nonce, verifier, returnPath: returnPathOf(Buffer.from(path, 'base64url').toString()) };
}
