import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Principal } from '#core/access';

declare module 'fastify' {
  interface FastifyRequest {
    principal: Principal;
  }
}

/** The principal of the request. */
export const Caller = createParamDecorator(
  (_data: unknown, context): Principal => context.switchToHttp().getRequest<FastifyRequest>().principal,
);
