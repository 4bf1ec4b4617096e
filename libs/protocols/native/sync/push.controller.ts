import { Controller, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { isJsonObject } from '#base/json';
import { changeSchema, parseInput } from '#core/api';
import { PushReceiver } from '#core/catalog';
import type { Page } from '#core/events';
import { Forwarding, RawBody } from '#server/http';

const count = z.int().nonnegative();

const change = changeSchema.extend({
  value: z.string().refine(holdsObject, 'must be the JSON text of an object').nullable(),
});

const page: z.ZodType<Page> = z
  .object({ after: count, through: count, head: count, trimmedThrough: count, changes: z.array(change) })
  .refine(
    ({ changes, through, trimmedThrough }) => through <= trimmedThrough || (changes.at(-1)?.endsRequest ?? true),
    'a page must end where a request ends',
  );

/** Only a broker that runs alone has this route. */
@Controller()
export class PushController {
  constructor(
    private readonly receiver: PushReceiver,
    private readonly forwarder: Forwarding,
  ) {}

  /** Answers a page with the cursor. Any other body is one of Druid's table deltas: an edit, and so the coordinator's. */
  @Post(['sync/delta', 'druid/coordinator/v1/catalog/sync/delta'])
  @RawBody()
  async delta(@Req() request: FastifyRequest<{ Body?: Buffer }>, @Res() reply: FastifyReply): Promise<void> {
    const body = parseOrNothing(request.body?.toString() ?? '');
    if (!isJsonObject(body) || !Array.isArray(body.changes))
      return this.forwarder.forward(request, reply, request.body ?? Buffer.alloc(0));
    await reply.status(200).send(await this.receiver.receive(request.principal, () => parseInput(page, body)));
  }
}

function holdsObject(text: string): boolean {
  return isJsonObject(parseOrNothing(text));
}

function parseOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
