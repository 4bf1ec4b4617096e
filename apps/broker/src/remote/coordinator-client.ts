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
import { Settings } from '#server/settings';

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

/** Whose credential a call carries: a caller's, or this broker's own `--token`. */
type Sender = Principal | 'broker';

/** A lone broker's client of its coordinator. A refusal is thrown as the failure that the coordinator named. */
@Injectable()
export class CoordinatorClient implements OnApplicationShutdown {
  private readonly pool: Pool;
  private readonly prefix: string;

  constructor(private readonly settings: Settings) {
    const { origin, pathname } = new URL(settings.coordinator ?? '');
    this.pool = new Pool(origin, { connectTimeout: CONNECT_TIMEOUT_MS });
    this.prefix = pathname.replace(/\/$/, '');
  }

  async call<Key extends RouteKey>(
    sender: Sender,
    key: Key,
    given: Arguments<Key>,
    options?: CallOptions,
  ): Promise<Reply<Key>> {
    return (await jsonOf(await this.open(sender, key, given, options))) as Reply<Key>;
  }

  /** For a reply of any size. The caller must consume its body. */
  async open<Key extends RouteKey>(
    sender: Sender,
    key: Key,
    given: Arguments<Key>,
    { body, ...limits }: CallOptions = {},
  ): Promise<Dispatcher.ResponseData> {
    const request = requestOf(key, given);
    const { token } = this.settings;
    const authorization = sender === 'broker' ? token && `Bearer ${token}` : sender.credential;
    const headers = {
      ...(authorization && { authorization }),
      ...(sender !== 'broker' && { [FORWARDED]: '1' }),
      ...(body && { 'content-type': 'application/json' }),
    };
    const reply = await this.send({
      ...limits,
      method: request.method,
      path: urlOf(request),
      headers,
      body: body && stringifyJson(body),
    });
    const { statusCode } = reply;
    const { statuses }: Route = ROUTES[key];
    const isProblem = String(reply.headers['content-type']).startsWith('application/problem');
    if (statusCode === 200 || (statuses?.[statusCode] && !isProblem)) return reply;

    const json = await jsonOf(reply);
    const code = Object.entries(STATUS_OF).find(([, status]) => status === statusCode)?.[0] as FailureCode | undefined;
    const detail = isJsonObject(json) && typeof json.detail === 'string' ? json.detail : `status ${statusCode}`;
    const isCallers = code && isProblem && sender !== 'broker';
    throw new Failure(code ?? 'unavailable', isCallers ? detail : `the coordinator answered: ${detail}`);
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
      throw unreachable(cause);
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}

async function jsonOf({ statusCode, body }: Dispatcher.ResponseData): Promise<Json> {
  try {
    return parseJson(await body.text());
  } catch (cause) {
    throw unreachable(cause instanceof SyntaxError ? `its reply, of status ${statusCode}, is not JSON` : cause);
  }
}

function unreachable(cause: unknown): Failure {
  return new Failure('unavailable', `the coordinator does not answer: ${messageOf(cause)}`, { cause });
}
