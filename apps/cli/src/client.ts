import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf, quote, tlsFaultOf, type FailureCode } from '#base/errors';
import { isJsonObject, parseJson, stringifyJson, type Json } from '#base/json';
import type { PagedRouteKey, Reply, RouteKey } from '#core/api';
import { requestOf, urlOf, type Arguments, type Query } from '#core/api/client';

export interface ClientOptions {
  readonly server: string;
  readonly token?: string;
  /** The one certificate to accept, whatever its issuer and names: for a server that calls itself. */
  readonly certificate?: string;
  /** Told when a reply comes from a replica that is behind the log, by a count or `unknown`. */
  readonly onBehind?: (count: string) => void;
}

const PAGE_SIZE = 1000;
const OVERLOAD_TIMEOUT_MS = 10 * 60_000;
const CODES: Readonly<Record<number, FailureCode>> = {
  401: 'unauthenticated',
  403: 'forbidden',
  404: 'notFound',
  409: 'conflict',
  410: 'gone',
  412: 'precondition',
  413: 'tooLarge',
  421: 'misdirected',
  422: 'rejected',
  429: 'overloaded',
  501: 'unsupported',
};

/**
 * Calls a server's native API. It waits out a 429, which means that nothing was done, and repeats nothing else.
 * Every other refusal is thrown as a `Failure` with the server's own words.
 */
export class Client {
  /** Set once a reply has come from a replica that was behind the log: a count, or `unknown`. */
  behind?: string;
  readonly base: string;

  constructor(private readonly options: ClientOptions) {
    const { server, token = '' } = options;
    const base = server.includes('://') ? server : `http://${server}`;
    if (!URL.canParse(base) || !/^https?:/i.test(base))
      throw new Failure('invalid', `${quote(server)} is not an HTTP URL`);
    if (/[^ -~]/.test(token.trim())) throw new Failure('invalid', 'the token holds a character that no token has');
    const url = new URL(base);
    this.base = url.origin + url.pathname.replace(/\/+$/, '');
  }

  /** A body that is text is sent as it is. A 422 that lists each proposal's outcome is a reply, not a failure. */
  async call<Key extends RouteKey>(key: Key, given: Arguments<Key>, body: object | string = {}): Promise<Reply<Key>> {
    const request = requestOf(key, given);
    const payload = request.method !== 'POST' ? undefined : typeof body === 'string' ? body : stringifyJson(body);
    return (await this.bodyOf(await this.send(request.method, urlOf(request), payload))) as Reply<Key>;
  }

  /** Reads a route of another protocol. */
  async get<Body>(path: string, query: Query): Promise<Body> {
    return (await this.bodyOf(await this.send('GET', urlOf({ path, query })))) as Body;
  }

  /** Sends JSON text to a route of another protocol. */
  async post<Body>(path: string, query: Query, payload: string): Promise<Body> {
    return (await this.bodyOf(await this.send('POST', urlOf({ path, query }), payload))) as Body;
  }

  /** Follows a route's cursor until it ends, or until `max` of the items that `itemsOf` counts have come. */
  async *pages<Key extends PagedRouteKey>(
    key: Key,
    given: Arguments<Key>,
    max: number,
    itemsOf: (page: Reply<Key>) => readonly unknown[],
  ): AsyncGenerator<Reply<Key>> {
    let cursor: string | undefined;
    do {
      const page = await this.call(key, { ...given, cursor, limit: Math.min(max, PAGE_SIZE) });
      yield page;
      max -= itemsOf(page).length;
      cursor = (page as { cursor?: string }).cursor;
    } while (cursor !== undefined && max > 0);
  }

  /** A reply of any size. It throws if the connection ends before the reply does. */
  async *download<Key extends RouteKey>(key: Key, given: Arguments<Key>): AsyncGenerator<Buffer> {
    const reply = await this.send('GET', urlOf(requestOf(key, given)));
    if (reply.statusCode !== 200) await this.bodyOf(reply);
    try {
      yield* reply as AsyncIterable<Buffer>;
    } catch (error) {
      throw this.unreachable(error);
    }
  }

  private async send(method: string, path: string, payload?: string): Promise<IncomingMessage> {
    for (const deadline = Date.now() + OVERLOAD_TIMEOUT_MS; ;) {
      const reply = await this.sendOnce(method, this.base + path, payload);
      const behind = reply.headers['cadastre-behind'];
      if (typeof behind === 'string') {
        this.behind = behind;
        this.options.onBehind?.(behind);
      }
      if (reply.statusCode !== 429 || Date.now() > deadline) return reply;
      reply.resume();
      const seconds = Number(reply.headers['retry-after']);
      await sleep(1000 * (seconds >= 0 ? Math.min(Math.max(seconds, 0.1), 60) : 1));
    }
  }

  private sendOnce(method: string, url: string, payload?: string): Promise<IncomingMessage> {
    const token = this.options.token?.trim();
    const headers = {
      ...(payload !== undefined && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const { certificate: ca } = this.options;
    const options = {
      method,
      headers,
      ...(ca && { ca, allowPartialTrustChain: true, checkServerIdentity: () => undefined }),
    };
    return new Promise((resolve, reject) => {
      const request = (url.startsWith('https:') ? tlsRequest : plainRequest)(url, options, resolve);
      request.on('error', (error) => reject(this.unreachable(error)));
      request.end(payload);
    });
  }

  private async bodyOf(reply: IncomingMessage): Promise<Json> {
    const status = reply.statusCode ?? 0;
    const text = await readText(reply).catch((error: unknown) => Promise.reject(this.unreachable(error)));
    const body = jsonIn(text);
    if (Array.isArray(body) && status < 300) return body;
    if (isJsonObject(body) && (status < 300 || (status === 422 && Array.isArray(body.results)))) return body;
    const code = CODES[status] ?? (status >= 500 ? 'unavailable' : 'invalid');
    const detail = isJsonObject(body) ? (body.detail ?? body.errorMessage) : undefined;
    const hint = status === 401 ? '. Pass --token or set CADASTRE_TOKEN' : '';
    if (typeof detail === 'string') throw new Failure(code, detail + hint);
    if (status >= 500) throw new Failure(code, `${this.base} is unavailable (status ${status})`);
    const moved = reply.headers.location ? `; it points to ${reply.headers.location}` : '';
    throw new Failure(
      code === 'invalid' ? 'misdirected' : code,
      `${this.base} answered ${status}, and not as Cadastre does${moved}`,
    );
  }

  private unreachable(error: unknown): Failure {
    const tlsFault = tlsFaultOf(error);
    if (tlsFault) return new Failure('unavailable', `${this.base} cannot be used: ${tlsFault}`, { cause: error });
    const lost = ['ECONNRESET', 'EPIPE'].includes((error as NodeJS.ErrnoException).code ?? '');
    const isSilent = this.base.startsWith('http:') && messageOf(error) === 'socket hang up';
    const hint = isSilent ? '. If it has --tls-cert, its URL begins with https://' : '';
    const message = lost
      ? `lost the connection to ${this.base} (${messageOf(error)})${hint}`
      : `no server answers at ${this.base} (${messageOf(error).trim()}). Start one with "cadastre serve", or name one with --server`;
    return new Failure('unavailable', message, { cause: error });
  }
}

function jsonIn(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
