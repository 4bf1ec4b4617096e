import { z } from 'zod';
import { Failure, messageOf, tlsFaultOf } from '#base/errors';
import { cursorSchema, type RouteKey } from '#core/api';

/**
 * Whatever is at `--coordinator` answers, and will not give this broker the log. Unlike an outage, this needs a person,
 * and writes go on meanwhile.
 */
export class Refusal extends Failure {
  constructor(message: string) {
    super('unavailable', message);
  }
}

export function tokenRefused(status: number, detail: string): Refusal {
  const remedy = 'give it a --token or --token-file with the operation "sync"';
  return new Refusal(`the coordinator refuses this broker's token with ${status} (${detail}): ${remedy}`);
}

export function notACoordinator(why: string): Refusal {
  return new Refusal(`what answers at --coordinator is not a coordinator: ${why}`);
}

/** What a coordinator in trouble answers, or a proxy in front of one that is down. */
export function isOutageStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

/** If a request failed because the other end speaks no HTTP, or no TLS that can be trusted, the refusal that this is. */
export function foreignProtocol(cause: unknown): Refusal | undefined {
  const tlsFault = tlsFaultOf(cause);
  if (tlsFault) return new Refusal(`what answers at --coordinator cannot be used: ${tlsFault}`);
  return messageOf(cause).includes('Expected HTTP/') ? notACoordinator(messageOf(cause)) : undefined;
}

const count = z.number();

/** Enough to tell a coordinator's reply from another server's JSON, without a look at each change. */
const SHAPES: Partial<Record<RouteKey, z.ZodType>> = {
  'GET /sync/head': cursorSchema,
  'GET /sync/delta': z.object({ after: count, through: count, head: count, changes: z.custom(Array.isArray) }),
  'GET /sync/model': z.object({ sequence: count, definition: z.object({}) }),
};

export function isReplyOf(key: RouteKey, json: unknown): boolean {
  return json !== undefined && (SHAPES[key]?.safeParse(json).success ?? true);
}
