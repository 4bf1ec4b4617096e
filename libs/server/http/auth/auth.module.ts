import { Global, Module } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { NOBODY } from '#core/access';
import { Authenticator, FileAuthenticator, NO_AUTH } from '#server/auth';
import { Settings } from '#server/settings';
import { Logger } from '#base/logger';
import { RouteTable } from '../route-table.js';
import { refuseCrossSiteWrite, requireLocalCaller } from './browser-guards.js';
import { WhoamiController } from '../../../protocols/native/whoami.controller.js';

/** The coordinator's open routes, which a lone broker does not have and passes on. */
const OPEN_WHEN_FORWARDED = /^\/(config|schema-registry(\/[\w-][\w.-]*)*)\/?(\?|$)/;

/**
 * Gives each request its principal, before its body is read. A route needs one unless it says `@Open()`. The hook is added
 * in the constructor, so it runs before any added by `onModuleInit`.
 */
@Global()
@Module({
  controllers: [WhoamiController],
  providers: [
    {
      provide: Authenticator,
      inject: [Settings, Logger],
      useFactory: ({ auth }: Settings, logger: Logger) => (auth ? new FileAuthenticator(auth, logger) : NO_AUTH),
    },
  ],
  exports: [Authenticator],
})
export class AuthModule {
  constructor(
    host: HttpAdapterHost,
    { auth, noAuth }: Settings,
    authenticator: Authenticator,
    table: RouteTable,
    logger: Logger,
  ) {
    const fastify = host.httpAdapter.getInstance<FastifyInstance>();
    fastify.addHook('onReady', () => logger.debug('routes', { routes: table.routes }));
    fastify.addHook('onRequest', async (request) => {
      if (!auth && !noAuth) requireLocalCaller(request.headers);
      refuseCrossSiteWrite(request);
      request.principal =
        auth && isOpen(request) ? NOBODY : await authenticator.authenticate(request.headers.authorization);
    });
  }
}

function isOpen({ is404, url, routeOptions }: FastifyRequest): boolean {
  return is404 ? OPEN_WHEN_FORWARDED.test(url) : routeOptions.config.open === true;
}
