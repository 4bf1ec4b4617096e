import { createHash, randomBytes } from 'node:crypto';

export const TOKEN_HASH = /^sha256:[0-9a-f]{64}$/;

/** The prefix lets secret scanners find a leaked one. */
export function newToken(kind = ''): string {
  return `cadastre_${kind}${randomBytes(32).toString('base64url')}`;
}

/** A token is 256 random bits, so a slow hash would add nothing. */
export function hashOf(token: string): string {
  return `sha256:${createHash('sha256').update(token).digest('hex')}`;
}
