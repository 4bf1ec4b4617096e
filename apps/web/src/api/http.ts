import { parseJson, stringifyJson } from '#base/json';
import type { Reply, RouteKey } from '#core/api';
import { requestOf, type Arguments } from '#core/api/client';
import { withQuery } from '../address.js';
import { setBehind } from './behind.js';
import { tabActor } from './tab-actor.js';

const TOKEN_KEY = 'cadastre.token';

export class ApiError extends Error {
  /** `status` is 0 if the server could not be reached. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function sessionEnded(): ApiError {
  return new ApiError(401, 'Your session had ended, so this was not done.');
}

/** Somebody else wrote between a read and the write that relied on it, which was therefore refused. */
export class WriteConflict extends Error {}

export function storeToken(token: string | undefined): void {
  if (token === undefined) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, token);
}

export interface RequestOptions {
  readonly signal?: AbortSignal;
  /** In place of the stored one. */
  readonly token?: string;
}

/** Calls a route of the native API. */
export function call<Key extends RouteKey>(
  key: Key,
  given: Arguments<Key>,
  { body = {}, ...options }: RequestOptions & { body?: object } = {},
): Promise<Reply<Key>> {
  const { method, path, query } = requestOf(key, given);
  return send(method, withQuery(path, query), method === 'GET' ? undefined : stringifyJson(body), options);
}

/** These two are for the other protocols. */
export function get<Body>(path: string): Promise<Body> {
  return send('GET', path, undefined, {});
}

export function post<Body>(path: string, body: object): Promise<Body> {
  return send('POST', path, stringifyJson(body), {});
}

export async function graphql<Data>(query: string, variables: object = {}): Promise<Data> {
  const reply = await post<{ data: Data; errors?: { message: string }[] }>('/api/graphql', { query, variables });
  if (reply.errors?.[0]) throw new ApiError(400, reply.errors[0].message);
  return reply.data;
}

async function send<Body>(
  method: string,
  path: string,
  body: string | undefined,
  options: RequestOptions,
): Promise<Body> {
  const { signal, token = localStorage.getItem(TOKEN_KEY) } = options;
  const actor = tabActor();
  const headers = {
    ...(body && { 'content-type': 'application/json' }),
    ...(token && { authorization: `Bearer ${token}` }),
    ...(actor && { 'cadastre-actor': encodeURIComponent(actor) }),
  };
  const unreachable = (error: unknown): never => {
    throw signal?.aborted ? error : new ApiError(0, 'The server cannot be reached.');
  };
  const reply = await fetch(path, { method, body, headers, signal }).catch(unreachable);
  const text = await reply.text().catch(unreachable);
  const parsed = reply.headers.get('content-type')?.includes('json') ? jsonIn(text) : undefined;
  if (!reply.ok) throw errorOf(reply.status, parsed ?? {});
  // Druid's writes answer with no body.
  if (parsed === undefined && (text !== '' || method === 'GET'))
    throw new ApiError(reply.status, 'The reply is not from Cadastre, or was cut short. A proxy may be in the way.');
  if (reply.headers.has('cadastre-behind')) setBehind(true);
  return parsed as Body;
}

function jsonIn(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The native API, Druid's, GraphQL and a refused proposal each have their own place for it. */
interface ErrorBody {
  readonly detail?: string;
  readonly errorMessage?: string;
  readonly errors?: { message: string }[];
  readonly results?: { error?: string; code?: string }[];
}

function errorOf(status: number, body: ErrorBody): Error {
  if (body.results?.some(({ code }) => code === 'precondition'))
    return new WriteConflict('Somebody else was saving at the same time, so nothing was written. Try again.');
  if (status === 401) return sessionEnded();
  return new ApiError(status, causeIn(body) ?? `The server answered ${status}.`);
}

function causeIn({ detail, errorMessage, errors, results }: ErrorBody): string | undefined {
  return (
    detail ??
    errorMessage ??
    errors?.[0]?.message ??
    results?.find(({ error, code }) => error && code !== 'aborted')?.error
  );
}
