import type { FastifyInstance, FastifyReply } from 'fastify';
import { Failure } from '#base/errors';
import { withBehindReport } from '#core/access';
import { reportBehind } from '#server/http';

/**
 * Lets a native index route take an answer from an index that is behind, and say so. Only its searches can know that: a route that
 * makes none must not wait for OpenSearch.
 */
export function addBehindHook(server: FastifyInstance): void {
  server.addHook('preHandler', (request, reply, done) => {
    const { read, protocol = 'native' } = request.routeOptions.config;
    if (read === 'index' && protocol === 'native')
      request.principal = withBehindReport(request.principal, (behind) => report(reply, behind));
    done();
  });
}

function report(reply: FastifyReply, behind: number | 'unknown'): void {
  if (reply.raw.headersSent) throw new Failure('unavailable', 'the search index is behind: try again');
  if (reply.getHeader('cadastre-behind') !== 'unknown') reportBehind(reply, behind);
}
