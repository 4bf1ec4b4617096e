import type { FastifyInstance } from 'fastify';
import type { Logger } from '#base/logger';

/** At the debug level, logs every route of the server with what it says about itself. */
export function logRoutes(fastify: FastifyInstance, logger: Logger): void {
  const routes: object[] = [];
  fastify.addHook('onRoute', ({ method, url, config }) => {
    for (const each of [method].flat()) routes.push({ ...config, method: each, path: url });
  });
  fastify.addHook('onReady', () => logger.debug('routes', { routes }));
}
