import { STATUS_CODES } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure, LIMITS, messageOf, type FailureCode } from '#base/errors';
import type { Logger } from '#base/logger';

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

interface Answer {
  readonly status: number;
  readonly body: object;
  readonly type?: string;
}

type Protocol = (status: number, message: string) => Answer;

const problem: Protocol = (status, detail) => ({
  status,
  type: 'application/problem+json',
  body: { type: 'about:blank', title: STATUS_CODES[status], status, detail },
});

const openApi: Protocol = (status, message) => ({ status, body: { error: STATUS_CODES[status], message } });

const DRUID_ERRORS: Readonly<Record<number, [number, string]>> = {
  401: [401, 'Unauthorized'],
  403: [403, 'Forbidden'],
  404: [404, 'Not found'],
  409: [400, 'Already exists'],
  412: [404, 'Not found'],
  422: [400, 'Invalid'],
};

const druid: Protocol = (given, errorMessage) => {
  const [status, error] = DRUID_ERRORS[given] ?? [given, given < 500 ? 'Invalid' : 'Failed'];
  return { status, body: { error, errorMessage } };
};

/** A follower must get its 409 under Druid's prefix too. */
const druidSync: Protocol = (status, message) =>
  status === 409 ? { status, body: { error: 'Conflict', errorMessage: message } } : druid(status, message);

const PROTOCOLS: readonly [RegExp, Protocol][] = [
  [/^\/druid\/coordinator\/v1\/catalog\/sync\/delta/, druidSync],
  [/^\/druid\//, druid],
  [/^\/openapi\//, (status, message) => openApi(status === 422 ? 400 : status, message)],
  [/^\/schema-registry\//, (status, message) => ({ status, body: { error_code: status, message } })],
  [/^\/api\/graphql/, (status, message) => ({ status, body: { errors: [{ message }] } })],
  [
    /^\/(aspects|entities|entitiesV2|runs|relationships|operations|usageStats)\b/,
    (status, message) => ({ status, body: { status, message } }),
  ],
];

/** Answers any error in the body and status of the protocol that the request speaks. Only a fault of ours is logged. */
export function replyWithError(error: unknown, request: FastifyRequest, reply: FastifyReply, logger: Logger): void {
  const expected = explain(error);
  if (!expected)
    logger.error('a request failed', {
      route: request.routeOptions.url,
      stack: error instanceof Error ? error.stack : messageOf(error),
    });
  if (reply.raw.headersSent) return void reply.raw.destroy();

  const protocol = PROTOCOLS.find(([path]) => path.test(request.url))?.[1] ?? problem;
  const {
    status,
    body,
    type = 'application/json',
  } = protocol(...(expected ?? [500, "internal error; the server's log has the cause"]));
  if (status === 429) reply.header('retry-after', '1');
  if (status === 401)
    reply.header('www-authenticate', `${request.url.startsWith('/druid/') ? 'Basic' : 'Bearer'} realm="Cadastre"`);
  void reply.status(status).type(`${type}; charset=utf-8`).send(JSON.stringify(body));
}

function explain(error: unknown): [status: number, message: string] | undefined {
  if (error instanceof Failure) return [STATUS_OF[error.code], error.message];
  const { status, statusCode = status } = (error ?? {}) as { status?: unknown; statusCode?: unknown };
  if (statusCode === 413) return [413, `the request is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB`];
  return typeof statusCode === 'number' && statusCode >= 400 && statusCode < 500
    ? [statusCode, messageOf(error)]
    : undefined;
}
