import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Failure } from '#base/errors';
import { Protocols } from '#server/http';
import { Settings } from '#server/settings';

/** A coordinator that runs alone has no index, so it tells those who query one where to go. */
@Injectable()
export class IndexQueries {
  constructor(host: HttpAdapterHost, { role }: Settings, protocols: Protocols) {
    if (role !== 'coordinator') return;
    host.httpAdapter.getInstance<FastifyInstance>().addHook('preParsing', ({ url, method }, _reply, _body, done) => {
      if (!protocols.some(({ isIndexQuery }) => isIndexQuery?.(url, method))) return done();
      done(new Failure('misdirected', 'this is a coordinator, which has no index: send queries to a broker'));
    });
  }
}
