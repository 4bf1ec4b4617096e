import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Pool, type Dispatcher } from 'undici';
import { STATUS_OF } from '#server/http';
import { isJsonObject, parseJson, type Json } from '#base/json';
import { Failure, messageOf, type FailureCode } from '#base/errors';
import { Settings } from '#server/settings';

export interface Outgoing {
  readonly method: string;
  /** With its query, as it goes on the wire. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body?: string | Buffer | Readable;
  readonly signal?: AbortSignal;
  /** The longest silence before or inside the reply. Without it, any. */
  readonly timeoutMs?: number;
}

const CONNECT_TIMEOUT_MS = 5000;

/** The connections from a lone broker to its coordinator. It adds no credential: each request brings its own. */
@Injectable()
export class CoordinatorLink implements OnApplicationShutdown {
  private readonly pool: Pool;
  private readonly prefix: string;

  constructor(settings: Settings) {
    const { origin, pathname } = new URL(settings.coordinator ?? '');
    this.pool = new Pool(origin, { connectTimeout: CONNECT_TIMEOUT_MS });
    this.prefix = pathname.replace(/\/$/, '');
  }

  /** Throws an `unavailable` failure if no reply begins. The caller must consume the reply's body. */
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

  /** Gives the JSON of a reply with one of the statuses. Any other is thrown as the failure that the coordinator named. */
  async ask(request: Outgoing, statuses: readonly number[] = [200]): Promise<Json> {
    const { statusCode, body } = await this.send(request);
    const json = await body
      .text()
      .then(parseJson)
      .catch((cause: unknown) => {
        throw unreachable(cause instanceof SyntaxError ? `its reply, of status ${statusCode}, is not JSON` : cause);
      });
    if (statuses.includes(statusCode)) return json;
    const code = Object.entries(STATUS_OF).find(([, status]) => status === statusCode)?.[0] as FailureCode | undefined;
    const detail = isJsonObject(json) && typeof json.detail === 'string' ? json.detail : `status ${statusCode}`;
    throw new Failure(code ?? 'unavailable', `the coordinator answered: ${detail}`);
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}

function unreachable(cause: unknown): Failure {
  return new Failure('unavailable', `the coordinator does not answer: ${messageOf(cause)}`, { cause });
}
