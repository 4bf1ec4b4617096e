import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Failure } from '#base/errors';
import { limitedCopy, Shutdown, type Forwarding } from '#server/http';
import { CoordinatorClient, FORWARDED } from './coordinator-client.js';

/** These are about one connection. `origin` is too: this server has already judged it against its own address. */
const NOT_PASSED = new Set([
  'connection',
  'expect',
  'host',
  'keep-alive',
  'origin',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** Hands the coordinator every request that matches no route here, with the caller's credential and never this broker's. */
@Injectable()
export class Forwarder implements Forwarding, OnModuleInit {
  constructor(
    private readonly client: CoordinatorClient,
    private readonly host: HttpAdapterHost,
    private readonly shutdown: Shutdown,
  ) {}

  onModuleInit(): void {
    this.host.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', async (request, reply) => {
      if (request.headers[FORWARDED])
        throw new Failure('misdirected', 'this is a broker, and --coordinator must name a coordinator');
      if (request.is404 || request.routeOptions.config.forwarded?.(request)) await this.forward(request, reply);
    });
  }

  async forward(request: FastifyRequest, reply: FastifyReply, body?: Buffer): Promise<void> {
    const response = await this.client
      .send({
        method: request.method,
        path: request.originalUrl,
        headers: { ...passed(request.headers), [FORWARDED]: '1' },
        body: body ?? streamedBody(request),
        // A read may wait for ever, so it ends with its client or this server. A write is left to finish.
        signal: request.method === 'GET' ? this.shutdown.signalFor(reply) : undefined,
      })
      .finally(() => request.raw.unpipe().resume());

    reply.status(response.statusCode).headers(passed(response.headers));
    await reply.send(response.body);
  }
}

/** The coordinator would refuse one over the limit by closing the connection, which would look like an outage. */
function streamedBody({ headers, raw }: FastifyRequest): Readable | undefined {
  return Number(headers['content-length']) > 0 || headers['transfer-encoding'] ? limitedCopy(raw) : undefined;
}

function passed(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED.has(name)));
}
