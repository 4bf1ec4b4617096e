import { Module } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { ANONYMOUS } from '#access';

/** Gives each request its principal. Hooks are added in the constructor, so they run before any added by `onModuleInit`. */
@Module({})
export class AuthModule {
  constructor(host: HttpAdapterHost) {
    host.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', (request, _reply, done) => {
      request.principal = ANONYMOUS;
      done();
    });
  }
}
