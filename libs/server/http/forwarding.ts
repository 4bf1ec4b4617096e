import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Behind } from '#core/catalog';

/** A lone broker's way of handing a whole request to its coordinator, with the caller's credential. */
export abstract class Forwarding {
  /** Streams both ways. Pass `body` if it has been read already. */
  abstract forward(request: FastifyRequest, reply: FastifyReply, body?: Buffer): Promise<void>;
}

export function reportBehind(reply: FastifyReply, behind: Behind): void {
  if (behind !== 0) reply.header('cadastre-behind', String(behind));
}
