import { All, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure, quote } from '#base/errors';
import { BROKER_PATH, CATALOG_PATH } from '#core/tables';
import { RawBody } from '#server/http';

const METHODS_BY_PATH = Object.entries({
  [`${CATALOG_PATH}/(schemas|schemas/*/tables|entry/tables)`]: 'GET',
  [`${CATALOG_PATH}/schemas/*`]: 'GET',
  [`${CATALOG_PATH}/schemas/*/tables/*`]: 'GET, POST, DELETE',
  [`${CATALOG_PATH}/schemas/*/tables/*/edit`]: 'POST',
  [`${CATALOG_PATH}/sync/(tables|schemas/*|schemas/*/*)`]: 'GET',
  [`${CATALOG_PATH}/sync/delta`]: 'GET, POST',
  [`${BROKER_PATH}/(sync|flush|resync)`]: 'POST',
}).map(([path, methods]) => ({ pattern: new RegExp(`^${path.replaceAll('*', '[^/]+')}/?$`), methods }));

/** Tells a wrong method from a wrong path, which the router does not. */
@Controller()
export class OtherRoutesController {
  @All('druid/*')
  @RawBody()
  refuse(@Req() { method, url }: FastifyRequest, @Res({ passthrough: true }) reply: FastifyReply): never {
    const path = url.replace(/\?.*/s, '');
    const methods = METHODS_BY_PATH.find(({ pattern }) => pattern.test(path))?.methods;
    if (!methods || methods.includes(method)) throw new Failure('notFound', `there is nothing at ${quote(path)}`);
    reply.header('allow', methods);
    throw new Failure('methodNotAllowed', `this route takes ${methods}, not ${method}`);
  }
}
