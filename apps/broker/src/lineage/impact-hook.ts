import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Catalog, Graph } from '#core/catalog';
import { queryFlag } from '#core/api';
import { parseJson, stringifyJson } from '#base/json';
import { reportBehind } from '../reads/freshness-hook.js';
import { Freshness } from '../reads/freshness.js';
import { impactOf, type PreviewedChange } from './impact.js';

const PROPOSALS = /^\/api\/v1\/proposals\/?\?/;

/**
 * Adds `impact` to the reply of a dry run. The coordinator makes that reply and has no graph, so it is completed on its way out:
 * the same way whether it was made in this process or forwarded.
 */
@Injectable()
export class ImpactHook implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly graph: Graph,
    private readonly catalog: Catalog,
    private readonly freshness: Freshness,
  ) {}

  onModuleInit(): void {
    this.host.httpAdapter.getInstance<FastifyInstance>().addHook('onSend', (request, reply, payload, done) => {
      if (!isPreview(request, reply)) return done(null, payload);
      this.complete(request, reply, payload).then((completed) => done(null, completed), done);
    });
  }

  private async complete({ principal }: FastifyRequest, reply: FastifyReply, payload: unknown): Promise<string> {
    const json = payload instanceof Readable ? await text(payload) : String(payload);
    const preview = parseJson(json) as { changes?: PreviewedChange[] };
    if (!preview.changes) return json;
    reply.removeHeader('content-length');
    if (preview.changes.some(({ diff }) => diff?.some(({ breaking }) => breaking))) {
      reportBehind(reply, await this.freshness.forIndexRead('native'));
    }
    const impact = await impactOf(preview.changes, { graph: this.graph, catalog: this.catalog, principal });
    return stringifyJson({ ...preview, impact });
  }
}

function isPreview({ method, url }: FastifyRequest, { statusCode }: FastifyReply): boolean {
  if (method !== 'POST' || !PROPOSALS.test(url) || ![200, 422].includes(statusCode)) return false;
  return queryFlag.safeParse(new URLSearchParams(url.replace(PROPOSALS, '')).get('dryRun')).data === true;
}
