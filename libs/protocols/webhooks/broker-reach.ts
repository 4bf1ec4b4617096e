import { Failure, messageOf } from '#base/errors';
import { ROUTES, type Body, type Reply } from '#core/api';
import type { Reach } from '#core/catalog';
import { pushTarget } from '#server/http';
import type { OwnToken } from '#server/settings';

/** A broker waits up to 20 s for its replica. Impact is waited for less, since a delivery can do without it. */
const TIMEOUT_MS = { 'POST /sync/reach': 120_000, 'POST /sync/impact': 25_000 };

/** Asks the broker that answered last, and then each of the others, with this coordinator's own token. */
export function brokerReach(urls: readonly string[], token: OwnToken): Reach {
  let preferred = 0;

  async function ask<Key extends keyof typeof TIMEOUT_MS>(key: Key, body: Body<Key>): Promise<Reply<Key>> {
    const causes: string[] = [];
    for (const at of urls.map((_url, step) => (preferred + step) % urls.length)) {
      const target = pushTarget(urls[at] ?? '', (path) => path + key.replace('POST ', ''), token, TIMEOUT_MS[key]);
      try {
        const { status, text } = await target.post(JSON.stringify(body), AbortSignal.timeout(TIMEOUT_MS[key]));
        if (status !== 200) throw new Error(`it answered ${status}${detailIn(text)}`);
        const reply = ROUTES[key].reply.parse(JSON.parse(text)) as Reply<Key>;
        preferred = at;
        return reply;
      } catch (error) {
        causes.push(messageOf(error));
      }
    }
    throw new Failure('unavailable', `no --broker answers: ${causes.join('; ')}`);
  }

  return {
    match: (_principal, request) => ask('POST /sync/reach', request),
    impact: (_principal, request) => ask('POST /sync/impact', request),
  };
}

function detailIn(problem: string): string {
  const [, detail] = /"detail":("(?:[^"\\]|\\.)*")/.exec(problem) ?? [];
  return detail ? `, ${detail}` : '';
}
