import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import { oneAtATime } from '#base/async';
import { Failure, LIMITS, quote } from '#base/errors';
import { nestsDeeperThan, parseJson, stringifyJson, syntaxFault, type Json } from '#base/json';

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
/** The levels that a protocol wraps around an aspect. The aspect's own depth is checked with its proposal. */
const ENVELOPE_DEPTH = 8;
/** Such bodies get a turn of the event loop each, so that reads and the database's answers pass between them. */
const LARGE_BODY_BYTES = 16 * 1024;

/** Reads a JSON body without rounding its longs. An empty body is `undefined`. */
export function parseBody(body: Buffer | undefined, contentType = ''): Json | undefined {
  if (!body?.length) return undefined;
  if (!JSON_TYPE.test(contentType)) {
    throw new Failure(
      'unsupportedMediaType',
      `the body must be sent as Content-Type: application/json, not ${quote(contentType)}`,
    );
  }
  if (!isUtf8(body)) throw new Failure('invalid', 'the body is not UTF-8');
  let value: Json;
  try {
    value = parseJson(body.toString().replace(/^\ufeff/, ''));
  } catch (error) {
    throw new Failure('invalid', `the body is not JSON: ${syntaxFault(error)}`);
  }
  if (nestsDeeperThan(value, LIMITS.jsonDepth + ENVELOPE_DEPTH)) {
    throw new Failure('invalid', `the body nests deeper than the limit of ${LIMITS.jsonDepth} levels`);
  }
  return value;
}

export function useExactJson(fastify: FastifyInstance): void {
  const inTurn = oneAtATime();
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('*', { parseAs: 'buffer' }, (request, body, done) => {
    const parse = (): void => {
      try {
        const keepRaw = request.routeOptions.config.rawBody ?? request.is404;
        done(null, keepRaw ? body : parseBody(body, request.headers['content-type']));
      } catch (error) {
        done(error as Error);
      }
    };
    if (body.length < LARGE_BODY_BYTES) parse();
    else void inTurn(() => setImmediate().then(parse));
  });
  fastify.setReplySerializer((payload) => stringifyJson(payload));
}
