import { Module } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Failure } from '#base/errors';

const INDEX_QUERIES = [
  /^\/api\/v1\/(search|autocomplete|browse|lineage|verify\/replica)\b/,
  /^\/api\/graphql\b/,
  /^\/entities\/actions\/(search|listUrns|deleteReferences)\b/,
  /^\/relationships\b/,
  /^\/openapi\/(relationships|v[23]\/(relationship|lineage|timeseries))\b/,
  /^\/openapi\/v[23]\/entity\/\w+\/?(\?|$)/,
];

/** For a coordinator that runs alone: it has no index, so it tells those who query one where to go. */
@Module({})
export class IndexQueriesModule {
  constructor(host: HttpAdapterHost) {
    host.httpAdapter.getInstance<FastifyInstance>().addHook('preParsing', (request, _reply, _body, done) => {
      const isScroll = request.url.startsWith('/openapi/v3/entity/scroll');
      const misdirected = isScroll || (request.is404 && INDEX_QUERIES.some((path) => path.test(request.url)));
      done(
        misdirected
          ? new Failure('misdirected', 'this is a coordinator, which has no index: send queries to a broker')
          : null,
      );
    });
  }
}
