import type { FastifyInstance } from 'fastify';
import { Failure, LIMITS } from '#base/errors';

/** A body takes several times its size while it is parsed, checked and committed. */
const BODY_BYTES_AT_ONCE = LIMITS.requestBytes + 8 * 1024 * 1024;
/** Small requests, such as queries, pass even when large ones fill the budget. */
const ALWAYS_ADMITTED_BYTES = 16 * 1024;
/** What a body of unknown length is counted as. */
const CHUNKED_BYTES = 1024 * 1024;

/** Bounds memory under overload: a body that does not fit is refused before any of it is read. */
export function limitBodiesInFlight(fastify: FastifyInstance): void {
  let inFlight = 0;
  fastify.addHook('preParsing', ({ headers }, reply, _body, done) => {
    const bytes = headers['transfer-encoding'] ? CHUNKED_BYTES : Number(headers['content-length'] ?? 0);
    // One that is over the limit for a request gets its 413 from the parser.
    if (bytes <= ALWAYS_ADMITTED_BYTES || bytes > LIMITS.requestBytes || reply.raw.closed) return done();
    if (inFlight + bytes > BODY_BYTES_AT_ONCE)
      return done(
        new Failure('overloaded', 'this server is reading as many requests as it can hold: try again shortly'),
      );
    inFlight += bytes;
    reply.raw.once('close', () => (inFlight -= bytes));
    done();
  });
}
