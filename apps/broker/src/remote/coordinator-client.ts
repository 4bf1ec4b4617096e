import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Pool, type Dispatcher } from 'undici';
import { Failure, messageOf, type FailureCode } from '#base/errors';
import { isJsonObject, parseJson, stringifyJson, type Json } from '#base/json';
import type { Principal } from '#core/access';
import { ROUTES, type Reply, type Route, type RouteKey } from '#core/api';
import { requestOf, urlOf, type Arguments } from '#core/api/client';
import { STATUS_OF } from '#server/http';
import { OwnToken, Settings } from '#server/settings';
import { foreignProtocol, isOutageStatus, isReplyOf, notACoordinator, tokenRefused } from './refusal.js';

/** Marks a caller's request that a broker passes on, so that a `--coordinator` which leads to a broker does not loop. */
export const FORWARDED = 'cadastre-forwarded';

const CONNECT_TIMEOUT_MS = 5000;

interface Limits {
  readonly signal?: AbortSignal;
  /** The maximum silence before or inside the reply. Without it, any. */
  readonly timeoutMs?: number;
}

interface Outgoing extends Limits {
  readonly method: string;
  /** With its query, as it goes on the wire. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body?: string | Buffer | Readable;
}

interface CallOptions extends Limits {
  readonly body?: object;
}

/** A lone broker's client of its coordinator. A refusal is thrown as the failure that the coordinator named. */
@Injectable()
export class CoordinatorClient implements OnApplicationShutdown {
  private readonly pool: Pool;
  private readonly prefix: string;
  private readonly token: OwnToken;

  constructor(settings: Settings) {
    this.token = new OwnToken(settings);
    const { origin, pathname } = new URL(settings.coordinator ?? '');
    this.pool = new Pool(origin, { connectTimeout: CONNECT_TIMEOUT_MS });
    this.prefix = pathname.replace(/\/$/, '');
  }

  /** Carries a caller's credential, or else this broker's own token. Only the latter can meet a `Refusal`. */
  async call<Key extends RouteKey>(
    sender: Principal | 'broker',
    key: Key,
    given: Arguments<Key>,
    options?: CallOptions,
  ): Promise<Reply<Key>> {
    if (sender === 'broker') return this.callAsBroker(key, given, options);
    return (await jsonOf(await this.open(sender, key, given, options))) as Reply<Key>;
  }

  /** For a reply of any size. The caller must consume its body. */
  async open<Key extends RouteKey>(
    { credential: authorization }: Principal,
    key: Key,
    given: Arguments<Key>,
    options?: CallOptions,
  ): Promise<Dispatcher.ResponseData> {
    const headers = { ...(authorization && { authorization }), [FORWARDED]: '1' };
    const reply = await this.send(outgoing(key, given, headers, options));
    const { statusCode } = reply;
    const { statuses }: Route = ROUTES[key];
    const isProblem = holdsProblem(reply);
    if (statusCode === 200 || (statuses?.[statusCode] && !isProblem)) return reply;

    const code = Object.entries(STATUS_OF).find(([, status]) => status === statusCode)?.[0] as FailureCode | undefined;
    const detail = detailOf(await jsonOf(reply), statusCode);
    throw new Failure(code ?? 'unavailable', code && isProblem ? detail : `the coordinator answered: ${detail}`);
  }

  private async callAsBroker<Key extends RouteKey>(
    key: Key,
    given: Arguments<Key>,
    options?: CallOptions,
  ): Promise<Reply<Key>> {
    const token = this.token.value;
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const reply = await this.send(outgoing(key, given, headers, options)).catch((error: Failure) => {
      throw foreignProtocol(error.cause) ?? error;
    });
    const json = await jsonIfAny(reply);
    const { statusCode } = reply;
    if (statusCode === 200) {
      if (isReplyOf(key, json)) return json as Reply<Key>;
      throw notACoordinator(`it answers ${key} with something else`);
    }

    const detail = detailOf(json, statusCode);
    if (statusCode === 401 || statusCode === 403) {
      this.token.reload();
      if (this.token.value !== token) return this.callAsBroker(key, given, options);
      throw tokenRefused(statusCode, detail);
    }
    if (statusCode === 409 && holdsProblem(reply)) throw new Failure('conflict', `the coordinator answered: ${detail}`);
    if (isOutageStatus(statusCode)) throw new Failure('unavailable', `the coordinator answered: ${detail}`);
    throw notACoordinator(`it answers ${key} with: ${detail}`);
  }

  /** Adds no credential. Throws an `unavailable` failure if no reply begins. The caller must consume the reply's body. */
  async send({ path, timeoutMs = 0, ...request }: Outgoing): Promise<Dispatcher.ResponseData> {
    try {
      return await this.pool.request({
        ...request,
        path: this.prefix + path,
        headersTimeout: timeoutMs,
        bodyTimeout: timeoutMs,
      });
    } catch (cause) {
      // A failure is of the caller's own body.
      throw cause instanceof Failure ? cause : unreachable(cause);
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}

function outgoing<Key extends RouteKey>(
  key: Key,
  given: Arguments<Key>,
  headers: IncomingHttpHeaders,
  { body, ...limits }: CallOptions = {},
): Outgoing {
  const request = requestOf(key, given);
  return {
    ...limits,
    method: request.method,
    path: urlOf(request),
    headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
    body: body && stringifyJson(body),
  };
}

async function jsonOf(reply: Dispatcher.ResponseData): Promise<Json> {
  const json = await jsonIfAny(reply);
  if (json === undefined) throw unreachable(`its reply, of status ${reply.statusCode}, is not JSON`);
  return json;
}

async function jsonIfAny({ body }: Dispatcher.ResponseData): Promise<Json | undefined> {
  try {
    return parseJson(await body.text());
  } catch (cause) {
    if (cause instanceof SyntaxError) return undefined;
    throw unreachable(cause);
  }
}

function holdsProblem({ headers }: Dispatcher.ResponseData): boolean {
  return String(headers['content-type']).startsWith('application/problem');
}

function detailOf(json: Json | undefined, status: number): string {
  return isJsonObject(json) && typeof json.detail === 'string' ? json.detail : `status ${status}`;
}

function unreachable(cause: unknown): Failure {
  return new Failure('unavailable', `the coordinator does not answer: ${messageOf(cause)}`, { cause });
}
