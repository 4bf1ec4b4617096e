import { STATUS_CODES } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure, messageOf, type FailureCode } from '#base/errors';
import type { Logger } from '#base/logger';
import { requestTooLarge } from './body-limit.js';
import type { ErrorReply, Protocol } from './protocol.js';

export const STATUS_OF: Readonly<Record<FailureCode, number>> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  notFound: 404,
  methodNotAllowed: 405,
  conflict: 409,
  gone: 410,
  precondition: 412,
  tooLarge: 413,
  unsupportedMediaType: 415,
  misdirected: 421,
  rejected: 422,
  overloaded: 429,
  unsupported: 501,
  unavailable: 503,
};

export type ErrorHandler = (error: unknown, request: FastifyRequest, reply: FastifyReply) => void;

/** Answers any error in the body and status of the protocol that the request speaks. Only a fault of ours is logged. */
export function errorHandler(protocols: readonly Protocol[], logger: Logger): ErrorHandler {
  return (error, { url, routeOptions }, reply) => {
    const expected = explain(error);
    if (!expected)
      logger.error('a request failed', {
        route: routeOptions.url,
        stack: error instanceof Error ? error.stack : messageOf(error),
      });
    if (reply.raw.headersSent) return void reply.raw.destroy();

    const cause: [number, string] = expected ?? [500, "internal error; the server's log has the cause"];
    const [own] = protocols.flatMap(({ errorReply }) => errorReply?.(url, ...cause) ?? []);
    const { status, body, type = 'application/json', scheme = 'Bearer' } = own ?? problem(...cause);
    if (status === 429) reply.header('retry-after', '1');
    if (status === 401) reply.header('www-authenticate', `${scheme} realm="Cadastre"`);
    void reply.status(status).type(`${type}; charset=utf-8`).send(JSON.stringify(body));
  };
}

function problem(status: number, detail: string): ErrorReply {
  const body = { type: 'about:blank', title: STATUS_CODES[status], status, detail };
  return { status, type: 'application/problem+json', body };
}

function explain(error: unknown): [status: number, message: string] | undefined {
  if (error instanceof Failure) return [STATUS_OF[error.code], error.message];
  const { status, statusCode = status } = (error ?? {}) as { status?: unknown; statusCode?: unknown };
  if (statusCode === 413) return [413, requestTooLarge().message];
  return typeof statusCode === 'number' && statusCode >= 400 && statusCode < 500
    ? [statusCode, messageOf(error)]
    : undefined;
}
