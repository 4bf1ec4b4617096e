import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Failure } from '#base/errors';
import { withSignal } from '#core/access';

/** Gives a request's principal the signal that stops its queries when the client leaves. A key read makes none. */
@Injectable()
export class HangUpHook implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    this.host.httpAdapter.getInstance<FastifyInstance>().addHook('preHandler', (request, reply, done) => {
      if (request.routeOptions.config.read !== 'key')
        request.principal = withSignal(request.principal, hangUpOf(reply));
      done();
    });
  }
}

function hangUpOf({ raw }: FastifyReply): AbortSignal {
  const hangUp = new AbortController();
  const onClose = (): void => {
    if (!raw.writableEnded) hangUp.abort(new Failure('gone', 'the client has closed its connection'));
  };
  if (raw.closed) onClose();
  else raw.once('close', onClose);
  return hangUp.signal;
}
