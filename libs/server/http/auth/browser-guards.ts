import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { Failure, quote } from '#base/errors';
import { isLoopback } from '#core/access';

const REMEDY = 'a server without --auth or --no-auth answers only this machine';

/** Binding loopback is not enough: any web page can make a browser call it, by its address or by rebinding a name. */
export function requireLocalCaller({ host, origin }: IncomingHttpHeaders): void {
  if (host !== undefined && !isLocal(host)) throw new Failure('forbidden', `Host ${quote(host)} is foreign; ${REMEDY}`);
  if (origin !== undefined && !(isLocal(origin.replace(/^https?:\/\//, '')) && portOf(origin) === portOf(host)))
    throw new Failure('forbidden', `Origin ${quote(origin)} is foreign; ${REMEDY}`);
}

/** A browser would add the Basic credentials that it remembers, or reach a `--no-auth` server behind a firewall. */
export function refuseCrossSiteWrite({ method, headers }: FastifyRequest): void {
  if (headers['sec-fetch-site'] === 'cross-site' && method !== 'GET' && method !== 'HEAD')
    throw new Failure('forbidden', 'a page of another site may not write here');
}

function isLocal(authority: string): boolean {
  return isLoopback(authority.replace(/:\d+$/, ''));
}

function portOf(authority = ''): string | undefined {
  return /:(\d+)$/.exec(authority)?.[1];
}
