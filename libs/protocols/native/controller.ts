import type { Readable } from 'node:stream';
import { Controller, Delete, Get, HttpCode, Inject, Post, Req, Res, type Abstract, type Type } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Principal } from '#core/access';
import { parseInput, ROUTES, type Body, type Input, type Reply, type Route, type RouteKey } from '#core/api';

type Declares<Key extends RouteKey, Fact, Then, Else> = Fact extends keyof (typeof ROUTES)[Key] ? Then : Else;

/** A request that has passed its route's checks. `reply` is for a status or a header: the handler returns the body. */
export interface Call<Key extends RouteKey> {
  readonly principal: Principal;
  readonly input: Input<Key>;
  readonly body: Declares<Key, 'judgesItems', unknown, Body<Key>>;
  readonly reply: FastifyReply;
}

type Answer<Key extends RouteKey> = Reply<Key> | Declares<Key, 'streams', Readable, never>;
type Handlers<Ports> = { [Key in RouteKey]?: (call: Call<Key>, ports: Ports) => Answer<Key> | Promise<Answer<Key>> };

interface Options {
  /** What each route says about itself, such as `KeyRead()`. */
  readonly facts?: MethodDecorator;
  /** Each route is served under this too. */
  readonly prefix?: string;
}

/** A Nest controller for routes of `#core/api`. Each handler gets its parsed request, and the ports by these names. */
export function controller<Ports extends object>(
  tokens: { [Name in keyof Ports]: Abstract<Ports[Name]> },
  handlers: Handlers<NoInfer<Ports>>,
  { facts, prefix }: Options = {},
): Type {
  @Controller(prefix ? ['', prefix] : '')
  class NativeController {}
  const { prototype } = NativeController;
  for (const [name, token] of Object.entries<Abstract<unknown>>(tokens)) Inject(token)(prototype, name);
  for (const [key, handle] of Object.entries(handlers) as [RouteKey, (call: object, ports: Ports) => unknown][]) {
    const method = {
      value(this: Ports, request: FastifyRequest, reply: FastifyReply): unknown {
        return handle({ ...inputOf(ROUTES[key], request), principal: request.principal, reply }, this);
      },
    };
    Object.defineProperty(prototype, key, method);
    const [verb, path] = key.split(' ');
    for (const decorate of [(verb === 'GET' ? Get : verb === 'DELETE' ? Delete : Post)(path), HttpCode(200), facts])
      decorate?.(prototype, key, method);
    Req()(prototype, key, 0);
    Res({ passthrough: true })(prototype, key, 1);
  }
  return NativeController;
}

function inputOf({ query, body, judgesItems }: Route, request: FastifyRequest): { input: object; body: unknown } {
  return {
    input: { ...(query ? parseInput(query, request.query) : {}), ...(request.params as object) },
    body: body && !judgesItems ? parseInput(body, request.body) : request.body,
  };
}

/** Names the head of the log after a write, in a header too. */
export function withSequence<Report extends { sequence: number }>(reply: FastifyReply, report: Report): Report {
  reply.header('cadastre-sequence', report.sequence);
  return report;
}
