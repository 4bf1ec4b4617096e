import type { FastifyRequest } from 'fastify';
import type { Json } from '#base/json';
import { parseBody } from '#server/http';

/** The body of a `@RawBody()` route, read at the point where Druid's order of checks comes to it. */
export function jsonBodyOf({ body, headers }: FastifyRequest): Json | undefined {
  return parseBody(body as Buffer | undefined, headers['content-type']);
}
