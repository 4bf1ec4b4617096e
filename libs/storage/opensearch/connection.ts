import type { Client } from '@opensearch-project/opensearch';
import { Failure, messageOf, tlsFaultOf } from '#base/errors';

export interface ConnectionOptions {
  readonly urls: readonly string[];
  /** PEM text. */
  readonly ca?: string;
  readonly auth?: { readonly username: string; readonly password: string };
}

export interface SendOptions {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
  /** Statuses that are an answer and no failure. */
  readonly accept?: readonly number[];
}

/** How OpenSearch describes an error, of a request or of one item in it. */
export interface ErrorCause {
  readonly type?: string;
  readonly reason?: string;
  readonly caused_by?: ErrorCause;
}

export interface Reply<Body> {
  readonly status: number;
  readonly body: Body;
}

type Sent = Promise<{ statusCode: number | null; body: unknown }> & { abort(): unknown };

const TIMEOUT_MS = 60_000;
const GRACE_MS = 1000;
const MAX_REASON_LENGTH = 300;

/**
 * The official client, with every failure turned into an `unavailable` one. The client's errors hold the request and its
 * credentials, so none is passed on, not even as a cause.
 */
export class Connection {
  private constructor(private readonly client: Client) {}

  /** The client is loaded only here, which spares a server without OpenSearch its time and memory. */
  static async open({ urls, ca, auth }: ConnectionOptions): Promise<Connection> {
    const { Client } = await import('@opensearch-project/opensearch');
    return new Connection(
      new Client({
        nodes: [...urls],
        ssl: { ca },
        auth,
        maxRetries: urls.length,
        resurrectStrategy: 'optimistic',
        // `send` has a deadline of its own, which also covers a reply that stalls halfway.
        requestTimeout: 0,
      }),
    );
  }

  async send<Body>(request: (client: Client) => Sent, options: SendOptions = {}): Promise<Reply<Body>> {
    const { signal, timeoutMs = TIMEOUT_MS, accept = [] } = options;
    signal?.throwIfAborted();
    const sent = request(this.client);
    let timedOut = false;
    // `abort` gives back the request, and Node throws the rejection of whatever a listener returns.
    const abort = (): void => void sent.abort();
    // In two parts, so that a process which was itself held up still reads an answer that has come.
    let deadline = setTimeout(() => {
      deadline = setTimeout(() => ((timedOut = true), abort()), GRACE_MS);
    }, timeoutMs - GRACE_MS);
    signal?.addEventListener('abort', abort);
    try {
      const { statusCode, body } = await sent;
      return { status: statusCode ?? 200, body: body as Body };
    } catch (error) {
      signal?.throwIfAborted();
      if (timedOut) throw unavailable(`gave no answer in ${timeoutMs / 1000} s`);
      const { name, meta } = error as Error & { meta?: { statusCode: number; body: Body & { error?: ErrorCause } } };
      if (name !== 'ResponseError' || !meta) throw unavailable(`cannot be reached: ${whyUnreachable(error)}`);
      if (accept.includes(meta.statusCode)) return { status: meta.statusCode, body: meta.body };
      throw refusal(meta.statusCode, meta.body?.error);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', abort);
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

/** The client keeps only the message of a socket's error. */
function whyUnreachable(error: unknown): string {
  const message = messageOf(error);
  const isUntrusted = /self.signed|unable to (verify|get)/.test(message);
  return isUntrusted ? `${message}; name its CA's file in --search-tls-ca` : (tlsFaultOf(error) ?? message);
}

export function unavailable(what: string): Failure {
  return new Failure('unavailable', `OpenSearch ${what}`);
}

/** What a security plugin or a proxy says of a user is not repeated. */
export function refusal(status: number, error: ErrorCause | undefined): Failure {
  if (status === 401) return unavailable('refuses this server with 401: check --search-username and --search-password');
  if (status === 403 && error?.type !== 'cluster_block_exception')
    return unavailable('refuses this server with 403: its user lacks a permission');
  return unavailable(`answered ${status}${error?.type ? `: ${describe(error)}` : ''}`);
}

export function describe({ type, reason, caused_by: cause }: ErrorCause): string {
  if (cause) return describe(cause);
  return reason ? `${type} (${reason.slice(0, MAX_REASON_LENGTH)})` : String(type);
}
