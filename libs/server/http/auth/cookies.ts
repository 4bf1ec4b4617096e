import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import { isTrustedUrl } from '#server/auth';
import type { Settings } from '#server/settings';

type Site = Pick<Settings, 'publicUrl'>;

/** Where browsers reach the catalog. No header of a request has a say in it, so a proxy needs to send none. */
export function publicUrlOf({ publicUrl }: Site): string {
  if (publicUrl === undefined || !isTrustedUrl(publicUrl))
    throw new Failure('invalid', 'oidc.signOn needs --public-url on every server: https://, or http:// on loopback');
  const { origin, pathname } = new URL(publicUrl);
  if (pathname !== '/') throw new Failure('invalid', 'with oidc.signOn, --public-url must have no path');
  return origin;
}

/** Cadastre's own cookies, by their short names. */
export function readCookies(site: Site, { headers }: FastifyRequest): Map<string, string> {
  const prefix = prefixOf(site);
  const own = Object.entries(parse(headers.cookie ?? '')).filter(
    ([name]) => /^[\w-]+$/.test(name) && name.startsWith(prefix),
  );
  return new Map(own.map(([name, value = '']) => [name.slice(prefix.length), value]));
}

/** Lax, since the way back from the provider is a navigation from another site. */
export function setCookie(site: Site, reply: FastifyReply, name: string, value: string, lifeMs: number): void {
  const options = { httpOnly: true, secure: isSecure(site), sameSite: 'lax', path: '/' } as const;
  reply.header('set-cookie', serialize(prefixOf(site) + name, value, { ...options, maxAge: Math.ceil(lifeMs / 1000) }));
}

export function clearCookie(site: Site, reply: FastifyReply, name: string): void {
  setCookie(site, reply, name, '', 0);
}

function isSecure({ publicUrl }: Site): boolean {
  return !/^http:/i.test(publicUrl ?? '');
}

/** With `__Host-`, a browser lets no other host of the domain plant one. */
function prefixOf(site: Site): string {
  return isSecure(site) ? '__Host-cadastre_' : 'cadastre_';
}
