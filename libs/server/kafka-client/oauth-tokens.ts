import { z } from 'zod';
import { messageOf } from '#base/errors';

const TIMEOUT_MS = 8000;
/** Long enough for the connections of one start to share a token, and short enough that a refused one is soon replaced. */
const MAX_CACHE_MS = 60_000;

const grant = z.object({ access_token: z.string().min(1), expires_in: z.coerce.number().catch(0) });
const refusal = z.object({ error: z.string().regex(/^\w{1,64}$/) });

export interface OauthClient {
  readonly tokenUrl: string;
  readonly id: string;
  readonly secret: string;
  readonly scope?: string;
}

/** Gives access tokens by the client credentials grant. No error holds the secret or a token. */
export function oauthTokens(client: OauthClient): () => Promise<string> {
  let cached: Promise<string> | undefined;
  let cachedUntil = 0;

  async function renew(): Promise<string> {
    cachedUntil = Infinity;
    try {
      const { access_token: token, expires_in: seconds } = await requestToken(client);
      cachedUntil = Date.now() + Math.min((seconds * 1000) / 2, MAX_CACHE_MS);
      return token;
    } catch (error) {
      cachedUntil = 0;
      const cause = messageOf((error as Error).cause ?? error);
      throw new Error(`--kafka-oauth-token-url gave no token: ${cause}`, { cause: error });
    }
  }

  return () => (cached && Date.now() < cachedUntil ? cached : (cached = renew()));
}

async function requestToken({ tokenUrl, id, secret, scope }: OauthClient): Promise<z.output<typeof grant>> {
  const credentials = Buffer.from(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`).toString('base64');
  const reply = await fetch(tokenUrl, {
    method: 'POST',
    headers: { authorization: `Basic ${credentials}`, accept: 'application/json' },
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const body: unknown = await reply.json().catch(() => undefined);
  const { data } = grant.safeParse(body);
  if (reply.ok && data) return data;
  throw new Error(`it answered ${reply.status} ${refusal.safeParse(body).data?.error ?? 'without an access_token'}`);
}
