import { LRUCache } from 'lru-cache';
import { isFailure } from '#base/errors';
import { NOBODY } from '#core/access';
import type { IssuedCredential } from '#core/api';
import { hashOf, type Lookup } from '#server/auth';
import type { CoordinatorClient } from './coordinator-client.js';

const TIMEOUT_MS = 3000;
/** Reads outlast a coordinator's restart. It is also the longest that a broker which is cut off can miss a sign-out. */
const OUTAGE_GRACE_MS = 5 * 60_000;

/** Asks the coordinator for each request, so that a sign-out or a revocation holds at once on every broker. */
export function remoteCredentials(client: Pick<CoordinatorClient, 'call'>): Lookup {
  const lastAnswers = new LRUCache<string, IssuedCredential>({ max: 10_000, ttl: OUTAGE_GRACE_MS });
  return async (secret) => {
    const hash = hashOf(secret);
    try {
      const caller = { ...NOBODY, credential: `Bearer ${secret}` };
      const answer = await client.call(caller, 'GET /sync/credential', {}, { timeoutMs: TIMEOUT_MS });
      lastAnswers.set(hash, answer);
      return answer;
    } catch (error) {
      const last = isFailure(error, 'unavailable') ? lastAnswers.get(hash) : undefined;
      if (last) return last;
      lastAnswers.delete(hash);
      if (isFailure(error, 'notFound')) return undefined;
      throw error;
    }
  };
}
