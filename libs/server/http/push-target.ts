import { unescape } from 'node:querystring';
import { Counter, type Registry } from 'prom-client';
import { request } from 'undici';
import type { RetryPolicy } from '#base/async';
import type { Logger } from '#base/logger';
import type { OwnToken } from '#server/settings';

/** Where a push goes. */
export interface PushTarget {
  /** Its URL without credentials: safe for logs, and the same when a password changes. */
  readonly name: string;
  post(json: string, signal: AbortSignal): Promise<{ status: number; text: string }>;
}

const TIMEOUT_MS = 10_000;
const FAILURES = 'cadastre_push_failures_total';

/** A user and password in the URL become basic authentication, in place of the token. */
export function pushTarget(
  base: string,
  route: (path: string) => string,
  token?: OwnToken,
  timeoutMs = TIMEOUT_MS,
): PushTarget {
  const { origin, pathname, search, username, password } = new URL(base);
  const name = origin + route(pathname.replace(/\/$/, ''));
  const basic = username && `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
  return {
    name,
    async post(body, signal) {
      const authorization = basic || (token?.value && `Bearer ${token.value}`);
      const headers = { 'content-type': 'application/json', ...(authorization && { authorization }) };
      const timeout = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
      const reply = await request(name + search, { method: 'POST', headers, body, signal, ...timeout });
      if (reply.statusCode === 401 || reply.statusCode === 403) token?.reload();
      return { status: reply.statusCode, text: await reply.body.text() };
    },
  };
}

/** Gives the retry policy of each target. An outage is logged when it starts, changes its cause and ends. */
export function pushRetries(metrics: Registry, logger: Logger): (target: PushTarget) => RetryPolicy {
  const help = 'Pushes that failed and will be tried again.';
  const failures =
    (metrics.getSingleMetric(FAILURES) as Counter | undefined) ??
    new Counter({ name: FAILURES, help, labelNames: ['target'], registers: [metrics] });
  return ({ name: target }) => ({
    firstWaitMs: 100,
    maxWaitMs: 2000,
    onFailure: () => failures.inc({ target }),
    onOutage(cause, earlier) {
      if (cause !== undefined) logger.warn('a push failed, and is tried again until it works', { target, cause });
      else if (earlier !== undefined) logger.info('pushing works again', { target });
    },
  });
}
