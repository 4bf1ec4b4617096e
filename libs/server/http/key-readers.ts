import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';

/** A page or a script that has read one key will soon read another. */
const STAY_MS = 500;

/**
 * Whether anyone is reading by key just now. Bulk work shares their thread, so it then takes smaller steps: those cost it
 * some throughput, and a read waits for at most one step at each turn.
 */
@Injectable()
export class KeyReaders {
  private lastAt = -Infinity;

  constructor(host: HttpAdapterHost) {
    host.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', (request, _reply, done) => {
      if (request.routeOptions.config.read === 'key') this.lastAt = performance.now();
      done();
    });
  }

  get arePresent(): boolean {
    return performance.now() - this.lastAt < STAY_MS;
  }
}
