import { unescape } from 'node:querystring';
import { Webhook } from 'standardwebhooks';
import { request } from 'undici';
import { Failure } from '#base/errors';
import { stringifyJson } from '#base/json';
import type { DeliveryFormat } from '#core/api';
import type { Courier, Notice } from '#core/catalog';
import type { Settings } from '#server/settings';
import { isAllowed } from './allowed-hosts.js';
import { messageOf, type Message } from './message.js';
import { slackBody } from './slack.js';
import { teamsBody } from './teams.js';

/** Teams refuses a message of more than 28 KB. */
const MAX_CHAT_BYTES = 26_000;
const CHATS = { slack: slackBody, teams: teamsBody };

type CourierSettings = Pick<Settings, 'webhookAllow' | 'webhookTimeout' | 'publicUrl'>;

/** Posts as the Standard Webhooks specification says. It follows no redirect. */
export function httpCourier({ webhookAllow, webhookTimeout, publicUrl }: CourierSettings): Courier {
  function requireAllowed(url: string): void {
    if (!isAllowed(new URL(url), webhookAllow))
      throw new Failure('invalid', "url: its host is not one that the server's --webhook-allow names");
  }

  return {
    requireAllowed,
    async send({ url, format, secret }, notice, stop) {
      // The setting may have changed since the subscription was made.
      requireAllowed(url);
      const { origin, pathname, search, username, password } = new URL(url);
      const [{ id }, now, body] = [notice.delivery, new Date(), bodyOf(format, notice, publicUrl)];
      const headers = {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        ...(secret && { 'webhook-signature': new Webhook(secret).sign(id, now, body) }),
        ...((username || password) && {
          authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`,
        }),
      };
      const status = await post(origin + pathname + search, { headers, body }, webhookTimeout, stop);
      if (status >= 300 && status < 400)
        throw new Error(`the receiver answered ${status}, a redirect, which is not followed`);
      if (status < 200 || status >= 300) throw new Error(`the receiver answered ${status}`);
    },
  };
}

export function bodyOf(format: DeliveryFormat, notice: Notice, publicUrl?: string): string {
  if (format === 'json') return stringifyJson(notice.delivery);
  const textOf = (message: Message): string => JSON.stringify(CHATS[format](message));
  for (let assets = 10; ; assets--) {
    const body = textOf(messageOf(notice, publicUrl, assets));
    if (assets === 0 || Buffer.byteLength(body) <= MAX_CHAT_BYTES) return body;
  }
}

/** Gives the status. A network error's own message names the address, so only its code is passed on. */
async function post(
  url: string,
  content: { headers: Record<string, string>; body: string },
  timeoutMs: number,
  stop: AbortSignal,
): Promise<number> {
  stop.throwIfAborted();
  const ending = new AbortController();
  const abort = (): void => ending.abort();
  const timer = setTimeout(abort, timeoutMs);
  stop.addEventListener('abort', abort);
  try {
    const { statusCode, body } = await request(url, { method: 'POST', ...content, signal: ending.signal });
    await body.dump().catch(() => undefined);
    return statusCode;
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    throw new Failure(
      'unavailable',
      ending.signal.aborted
        ? `the receiver did not answer in ${timeoutMs / 1000} s`
        : `the receiver cannot be reached (${code})`,
    );
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', abort);
  }
}
