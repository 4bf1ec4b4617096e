import type { FastifyInstance } from 'fastify';
import type { RouteFacts } from './route.js';

export interface RegisteredRoute extends RouteFacts {
  readonly method: string;
  readonly path: string;
}

/** Every route of a server, with what it says about itself. */
export class RouteTable {
  readonly routes: RegisteredRoute[] = [];

  constructor(fastify: FastifyInstance) {
    fastify.addHook('onRoute', ({ method, url, config }) => {
      for (const each of [method].flat()) this.routes.push({ ...config, method: each, path: url });
    });
  }
}
