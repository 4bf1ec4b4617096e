import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { NOBODY } from '#core/access';
import { Authenticator } from '#server/auth';
import { Settings } from '#server/settings';
import { Protocols } from '../protocol.js';
import { refuseCrossSiteWrite, requireLocalCaller } from './browser-guards.js';

/**
 * Gives each request its principal, before its body is read. A route needs one unless it says `@Open()`. The hook is added
 * in the constructor, so it runs before any added by `onModuleInit`.
 */
@Injectable()
export class Authentication {
  constructor(host: HttpAdapterHost, { auth, noAuth }: Settings, authenticator: Authenticator, protocols: Protocols) {
    const isOpen = ({ is404, url, routeOptions }: FastifyRequest): boolean =>
      is404 ? protocols.some(({ openPaths }) => openPaths?.test(url)) : routeOptions.config.open === true;
    host.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', async (request) => {
      if (!auth && !noAuth) requireLocalCaller(request.headers);
      refuseCrossSiteWrite(request);
      request.principal =
        auth && isOpen(request) ? NOBODY : await authenticator.authenticate(request.headers.authorization);
    });
  }
}
