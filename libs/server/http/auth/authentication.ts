import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { NOBODY } from '#core/access';
import { Authenticator } from '#server/auth';
import { Settings } from '#server/settings';
import { Protocols } from '../protocol.js';
import { refuseCrossSiteWrite, requireLocalCaller } from './browser-guards.js';
import { publicUrlOf } from './cookies.js';
import { credentialOf, requireSameActor } from './session.js';

/**
 * Gives each request its principal, before its body is read. A route needs one unless it says `@Open()`. The hook is added
 * in the constructor, so it runs before any added by `onModuleInit`.
 */
@Injectable()
export class Authentication {
  constructor(host: HttpAdapterHost, settings: Settings, authenticator: Authenticator, protocols: Protocols) {
    const { auth, noAuth } = settings;
    // It stops the start, where an operator sees it.
    if (authenticator.issuer()?.settings.signOn) publicUrlOf(settings);
    const isOpen = ({ is404, url, routeOptions }: FastifyRequest): boolean =>
      is404 ? protocols.some(({ openPaths }) => openPaths?.test(url)) : routeOptions.config.open === true;
    host.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', async (request, reply) => {
      if (!auth && !noAuth) requireLocalCaller(request.headers);
      refuseCrossSiteWrite(request);
      request.principal = NOBODY;
      if (auth && isOpen(request)) return;
      request.principal = await authenticator.authenticate(credentialOf(settings, request, reply));
      if (auth) requireSameActor(request, request.principal);
    });
  }
}
