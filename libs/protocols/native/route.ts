import type { Readable } from 'node:stream';
import { createParamDecorator, Get, HttpCode, Post } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Principal } from '#core/access';
import { parseInput, ROUTES, type Body, type Input, type Reply, type Route, type RouteKey } from '#core/api';

type Declares<Key extends RouteKey, Fact extends string, Then, Else> = Fact extends keyof (typeof ROUTES)[Key]
  ? Then
  : Else;

/** A request that has passed its route's checks. */
export interface Call<Key extends RouteKey> {
  readonly principal: Principal;
  readonly input: Input<Key>;
  readonly body: Declares<Key, 'judgesItems', unknown, Body<Key>>;
  /** For a status or a header. The handler returns the body. */
  readonly reply: FastifyReply;
}

export type Answer<Key extends RouteKey> = Promise<Reply<Key> | Declares<Key, 'streams', Readable, never>>;

type HandlerDecorator<Key extends RouteKey> = <Handler extends (call: Call<Key>) => Answer<Key> | Reply<Key>>(
  target: object,
  name: string,
  descriptor: TypedPropertyDescriptor<Handler>,
) => void;

const Parsed = createParamDecorator((key: RouteKey, context) => {
  const request = context.switchToHttp().getRequest<FastifyRequest<{ Params: Record<string, string> }>>();
  const { query, body, judgesItems }: Route = ROUTES[key];
  return {
    principal: request.principal,
    input: { ...(query ? parseInput(query, request.query) : {}), ...request.params },
    body: body && !judgesItems ? parseInput(body, request.body) : request.body,
    reply: context.switchToHttp().getResponse<FastifyReply>(),
  };
});

/** Serves a route of `#core/api`, also under any `prefixes`. The method must take its `Call` and give its reply. */
export function Serves<Key extends RouteKey>(key: Key, ...prefixes: string[]): HandlerDecorator<Key> {
  const [method, path = ''] = key.split(' ');
  const paths = ['', ...prefixes].map((prefix) => prefix + path);
  return (target, name, descriptor) => {
    (method === 'GET' ? Get : Post)(paths)(target, name, descriptor);
    HttpCode(200)(target, name, descriptor);
    Parsed(key)(target, name, 0);
  };
}

/** Names the head of the log after a write, in a header too. */
export function withSequence<Report extends { sequence: number }>(reply: FastifyReply, report: Report): Report {
  reply.header('cadastre-sequence', report.sequence);
  return report;
}
