import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf, quote, type FailureCode } from '#base/errors';
import { memberOf, parseJson, stringifyJson, type Json } from '#base/json';

export interface EndpointOptions {
  readonly url: string;
  /** Asked at the start, and again after a 401. */
  readonly token: () => string | undefined;
  /** How to give it another token. */
  readonly tokenAdvice: string;
  /** Requests a second. */
  readonly rate?: number;
  readonly warn: (message: string) => void;
  readonly wait?: (ms: number) => Promise<unknown>;
}

interface Answer {
  /** 0 if none came. */
  readonly status: number;
  readonly text: string;
  readonly headers: Headers;
}

const TIMEOUT_MS = 120_000;
const OVERLOAD_TIMEOUT_MS = 30 * 60_000;
const MAX_CLOCK_SKEW_MS = 5000;
/** By status. DataHub answers 500 both when its database fails and when one stored value cannot be read. */
const RETRY_WAITS_MS: Readonly<Record<number, readonly number[]>> = {
  500: [200],
  ...Object.fromEntries([0, 502, 503, 504].map((status) => [status, [500, 1000, 2000, 4000, 8000, 16_000]])),
};
const CODES: Readonly<Record<number, FailureCode>> = {
  400: 'invalid',
  401: 'unauthenticated',
  403: 'forbidden',
  413: 'invalid',
  422: 'invalid',
  500: 'invalid',
};

/**
 * A server that speaks DataHub's HTTP API, for reads only, so any request may be repeated. A failure has the code
 * `invalid` if a request for less might succeed, and `unavailable` if a later one might.
 */
export class Endpoint {
  readonly base: string;
  private token: string | undefined;
  private nextTurn = 0;
  private hasAnswered = false;
  private readonly wait: (ms: number) => Promise<unknown>;

  constructor(private readonly options: EndpointOptions) {
    const url = URL.parse(options.url.includes('://') ? options.url : `http://${options.url}`);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new Failure('invalid', `${quote(options.url)} is not an HTTP URL`);
    if (url.username || url.password) throw new Failure('invalid', `the URL holds a password. ${options.tokenAdvice}`);
    this.base = url.origin + url.pathname.replace(/\/+$/, '');
    this.wait = options.wait ?? sleep;
    this.renewToken();
  }

  /** A POST if there is a body. */
  async read(path: string, body?: Json): Promise<Json> {
    let [failures, overloadedMs] = [0, 0];
    for (;;) {
      const sentToken = this.token;
      const answer = await this.send(path, body);
      const { status, text, headers } = answer;
      if (status === 200) return this.parse(path, text);
      if (status === 401 && this.renewToken() !== sentToken) continue;
      if (status === 429 && overloadedMs < OVERLOAD_TIMEOUT_MS) {
        const ms = retryAfterMs(headers.get('retry-after') ?? '');
        overloadedMs += ms;
        await this.wait(ms);
        continue;
      }
      // A mistyped address is reported at once.
      const ms = this.hasAnswered ? RETRY_WAITS_MS[status]?.[failures++] : undefined;
      if (ms === undefined) throw this.failure(path, answer);
      await this.wait(ms);
    }
  }

  private renewToken(): string | undefined {
    this.token = this.options.token()?.trim();
    if (/[^ -~]/.test(this.token ?? ''))
      throw new Failure('unauthenticated', `the token for ${this.base} holds a character that no token has`);
    return this.token;
  }

  private async send(path: string, body: Json | undefined): Promise<Answer> {
    await this.takeTurn();
    try {
      const sent = Date.now();
      const reply = await fetch(this.base + path, {
        method: body === undefined ? 'GET' : 'POST',
        body: body === undefined ? undefined : stringifyJson(body),
        headers: {
          accept: 'application/json',
          'x-restli-protocol-version': '2.0.0',
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...(this.token && { authorization: `Bearer ${this.token}` }),
        },
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const { status, headers } = reply;
      if (!this.hasAnswered) this.checkClock(Date.parse(headers.get('date') ?? ''), sent);
      this.hasAnswered = true;
      const text = await reply.text();
      if (headers.has('cadastre-behind')) return { status: 0, text: 'its replica is behind the log', headers };
      return { status, text, headers };
    } catch (error) {
      return { status: 0, text: messageOf((error as Error).cause ?? error).trim(), headers: new Headers() };
    }
  }

  private async takeTurn(): Promise<void> {
    const { rate } = this.options;
    if (rate === undefined) return;
    const now = performance.now();
    const turn = Math.max(now, this.nextTurn);
    this.nextTurn = turn + 1000 / rate;
    if (turn > now) await this.wait(turn - now);
  }

  private checkClock(theirs: number, sent: number): void {
    const skew = Math.max(theirs - Date.now(), sent - theirs);
    if (skew > MAX_CLOCK_SKEW_MS) {
      const off = `the clock of ${this.base} is ${Math.round(skew / 1000)} s off this machine's`;
      this.options.warn(`${off}, and the servers' clocks decide which of two values is newer`);
    }
  }

  private parse(path: string, text: string): Json {
    try {
      return parseJson(text);
    } catch {
      throw this.notDataHub(path, 'something other than JSON');
    }
  }

  notDataHub(path: string, what: string): Failure {
    const advice = "Give the address of DataHub's GMS, or its web address with /api/gms at the end";
    return new Failure('misdirected', `${this.base} answered ${routeOf(path)} with ${what}. ${advice}`);
  }

  private failure(path: string, { status, text, headers }: Answer): Failure {
    if (status === 0) return new Failure('unavailable', `cannot read from ${this.base} (${text})`);
    const code = CODES[status] ?? (status === 429 || status > 501 ? 'unavailable' : undefined);
    const location = headers.get('location');
    if (!code) return this.notDataHub(path, location ? `a redirect to ${location}` : `status ${status}`);
    const advice = status === 401 ? `. The token is missing, wrong or has expired. ${this.options.tokenAdvice}` : '';
    return new Failure(code, `${this.base} answered ${routeOf(path)} with ${status}${causeIn(text)}${advice}`);
  }
}

function routeOf(path: string): string {
  return path.replace(/\?(?!action=).*/, '');
}

/** DataHub rounds the seconds down, so it can say 0. A proxy may give a date. */
function retryAfterMs(header: string): number {
  const ms = /^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now();
  return Math.min(Math.max(ms || 0, 1000), OVERLOAD_TIMEOUT_MS);
}

/** Rest.li's errors have `message`, OpenAPI's `error` or both, and a servlet's may be HTML. */
function causeIn(text: string): string {
  try {
    const body = parseJson(text);
    const cause = memberOf(body, 'message') ?? memberOf(body, 'error');
    return typeof cause === 'string' ? ` (${cause.slice(0, 500)})` : '';
  } catch {
    return '';
  }
}
