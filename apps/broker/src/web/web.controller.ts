import { Controller, Get, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Open } from '#server/http';
import { Site, type SiteFile } from './site.js';

/** Nothing inline and nothing from another origin: text that did get into a page as markup still could not run or call out. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** The files hold no metadata, so they need no credential: the page asks for a token itself. */
@Controller()
export class WebController {
  constructor(private readonly site: Site) {}

  @Get(['/', 'ui', 'ui/:page'])
  @Open()
  async page(@Res() reply: FastifyReply): Promise<void> {
    send(reply, await this.site.page(), 'no-cache');
  }

  @Get('ui/assets/:name')
  @Open()
  async asset(@Param('name') name: string, @Res() reply: FastifyReply): Promise<void> {
    send(reply, await this.site.asset(name), 'public, max-age=31536000, immutable');
  }
}

function send(reply: FastifyReply, { type, bytes, gzipped }: SiteFile, caching: string): void {
  const compress = /\bgzip\b(?!;\s*q=0(\.0*)?\s*(,|$))/.test(reply.request.headers['accept-encoding'] ?? '');
  void reply
    .headers({
      'content-type': type,
      'cache-control': caching,
      'content-security-policy': POLICY,
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
      vary: 'accept-encoding',
      ...(compress && { 'content-encoding': 'gzip' }),
    })
    .send(compress ? gzipped : bytes);
}
