import { createHash } from 'node:crypto';
import type { FastifyReply } from 'fastify';
import type { Failure } from '#base/errors';
import { STATUS_OF } from '#server/http';

const STYLE =
  ':root{color-scheme:light dark}body{font:15px/1.5 system-ui,sans-serif;max-width:30em;margin:28vh auto 0;padding:0 24px;overflow-wrap:anywhere}h1{font-size:22px}p::first-letter{text-transform:uppercase}';
const POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; frame-ancestors 'none'`;

/** A person reads it, and the web app cannot show it: a reason that came in the app's address could be anybody's words. */
export function sendRefusal(reply: FastifyReply, { code, message }: Failure, retryUrl: string): void {
  const page = `<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>Sign-in failed · Cadastre</title><style>${STYLE}</style>
<main><h1>This sign-in did not work</h1><p role="alert">${escaped(message)}.</p><p><a href="${escaped(retryUrl)}">Try again</a></p></main></html>`;
  void reply
    .status(STATUS_OF[code])
    .type('text/html; charset=utf-8')
    .header('content-security-policy', POLICY)
    .send(page);
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
