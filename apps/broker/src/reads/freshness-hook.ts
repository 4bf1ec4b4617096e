import { Injectable, Optional, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Forwarding, reportBehind } from '#server/http';
import { Freshness } from './freshness.js';

/** Applies `Freshness` to each route that is marked as a read, before its body is taken, so that it can still be forwarded. */
@Injectable()
export class FreshnessHook implements OnModuleInit {
  constructor(
    private readonly freshness: Freshness,
    private readonly host: HttpAdapterHost,
    /** Absent inside `serve`, where the coordinator answers key reads without a hop. */
    @Optional() private readonly forwarder?: Forwarding,
  ) {}

  onModuleInit(): void {
    this.host.httpAdapter
      .getInstance<FastifyInstance>()
      .addHook('onRequest', (request, reply) => this.admit(request, reply));
  }

  private async admit(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { read, protocol = 'native' } = request.routeOptions.config;
    if (read === 'index') return reportBehind(reply, await this.freshness.forIndexRead(protocol));
    if (read !== 'key' || !this.forwarder) return;
    const answerer = await this.freshness.forKeyRead();
    if (answerer === 'coordinator') await this.forwarder.forward(request, reply);
    else if (answerer === 'unknown') reportBehind(reply, answerer);
  }
}
