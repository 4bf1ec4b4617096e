import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import type { Settings } from '#server/settings';
import { readCookies } from './cookies.js';

export const SESSION_COOKIE = 'session';

/** Whom a page takes itself to be, percent-encoded. No server allows CORS, so no other origin's page can send it. */
const ACTOR = 'cadastre-actor';

/** The secret of the browser's session, unless another origin made the browser send it. Such a write is refused. */
export function sessionOf(settings: Settings, request: FastifyRequest): string | undefined {
  const { method, headers } = request;
  const secret = headers.cookie && readCookies(settings, request).get(SESSION_COOKIE);
  if (!secret) return undefined;
  const isOwn = ['same-origin', 'none', undefined].includes(headers['sec-fetch-site']);
  if (method === 'GET' || method === 'HEAD') return isOwn ? secret : undefined;
  if (isOwn && headers[ACTOR]) return secret;
  throw new Failure('forbidden', "only Cadastre's own pages may write with a session; others send a token");
}

/** The `Authorization` header, or else the session in the same form, which a broker can pass on. */
export function credentialOf(settings: Settings, request: FastifyRequest, reply: FastifyReply): string | undefined {
  const { authorization } = request.headers;
  const session = settings.auth && !authorization && sessionOf(settings, request);
  if (!session) return authorization;
  // A shared cache knows to keep out of a request with an Authorization header, but not of one with a cookie.
  reply.header('cache-control', 'no-store');
  return `Bearer ${session}`;
}

/** A browser's tabs share its credential, so one that somebody left open would act as whoever signed in next. */
export function requireSameActor({ headers }: FastifyRequest, { actor }: Principal): void {
  const expected = headers[ACTOR];
  if (expected !== undefined && expected !== encodeURIComponent(actor))
    throw new Failure('unauthenticated', 'somebody else has signed in since this page was opened');
}
