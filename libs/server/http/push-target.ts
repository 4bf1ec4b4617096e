import { unescape } from 'node:querystring';
import { request } from 'undici';
import { CATALOG_PATH } from '#core/tables';

/** Where a push goes. */
export interface Target {
  /** Its URL without credentials: safe for logs, and the same when a password changes. */
  readonly name: string;
  post(json: string, signal: AbortSignal): Promise<{ status: number; text: string }>;
}

const TIMEOUT_MS = 10_000;

export function brokerTarget(base: string, token: string | undefined): Target {
  return targetAt(base, (path) => `${path}/sync/delta`, token && `Bearer ${token}`);
}

/** A foreign server never gets this coordinator's token, only what its own URL holds. */
export function tableTarget(url: string): Target {
  return targetAt(url, (path) => {
    if (/\/sync(\/delta)?$/.test(path)) return path;
    return `${path.endsWith('/catalog') ? path : path + CATALOG_PATH}/sync/delta`;
  });
}

function targetAt(base: string, route: (path: string) => string, bearer?: string): Target {
  const { origin, pathname, search, username, password } = new URL(base);
  const name = origin + route(pathname.replace(/\/$/, ''));
  const basic = username && `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
  const authorization = basic || bearer;
  const headers = { 'content-type': 'application/json', ...(authorization && { authorization }) };
  return {
    name,
    async post(body, signal) {
      const timeout = { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS };
      const reply = await request(name + search, { method: 'POST', headers, body, signal, ...timeout });
      return { status: reply.statusCode, text: await reply.body.text() };
    },
  };
}
