import { FASTIFY_ROUTE_CONFIG_METADATA } from '@nestjs/platform-fastify/constants.js';
import type { FastifyRequest } from 'fastify';

/** What a route says about itself. Hooks read it from `request.routeOptions.config`. */
export interface RouteFacts {
  open?: true;
  rawBody?: true;
  read?: 'key' | 'index';
  forwarded?: (request: FastifyRequest) => boolean;
  /** Decides how long an index query waits for a replica that is behind. */
  protocol?: 'datahub' | 'native';
}

declare module 'fastify' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merges into Fastify's own interface
  interface FastifyContextConfig extends RouteFacts {}
}

/** Needs no credential. */
export const Open = (): MethodDecorator => declare({ open: true });

/** Gets its body as a `Buffer` of any media type, to read with `parseBody` when its protocol's order of checks allows. */
export const RawBody = (): MethodDecorator => declare({ rawBody: true });

/** Reads by key. A broker that is behind sends it to the coordinator. */
export const KeyRead = (): MethodDecorator => declare({ read: 'key' });

/** A lone broker streams the requests that pass this test to the coordinator, without reading them. */
export const Forwarded = (forwarded: (request: FastifyRequest) => boolean): MethodDecorator => declare({ forwarded });

/** Needs the index. A broker that is behind waits. */
export const IndexRead = (protocol: 'datahub' | 'native'): MethodDecorator => declare({ read: 'index', protocol });

function declare(facts: RouteFacts): MethodDecorator {
  return (_target, _key, { value }) => {
    const earlier = Reflect.getMetadata(FASTIFY_ROUTE_CONFIG_METADATA, value as object) as RouteFacts | undefined;
    Reflect.defineMetadata(FASTIFY_ROUTE_CONFIG_METADATA, { ...earlier, ...facts }, value as object);
  };
}
