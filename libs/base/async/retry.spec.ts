import { expect, it } from '@jest/globals';
import { retry, type RetryPolicy } from './retry.js';

/** Each step is one attempt: `ok` calls `working`, and any other word is thrown. */
async function outcomeOf(steps: string[], policy: Partial<RetryPolicy> = {}) {
  const stop = new AbortController();
  const seen = { waits: [] as number[], outages: [] as unknown[], failures: 0 };
  const attempt = async (working: () => void) => {
    const step = steps.shift();
    if (step === undefined) stop.abort();
    for (const word of (step ?? 'stopping').split(' ')) {
      if (word !== 'ok') throw new Error(word);
      working();
    }
  };
  await retry(
    attempt,
    {
      firstWaitMs: 100,
      maxWaitMs: 300,
      onOutage: (cause) => seen.outages.push(cause),
      onFailure: () => seen.failures++,
      wait: async (ms) => seen.waits.push(ms),
      ...policy,
    },
    stop.signal,
  );
  return seen;
}

it('doubles its wait up to the maximum, starts afresh after working, and reports each cause once', async () => {
  expect(await outcomeOf(['down', 'down', 'refused', 'refused', 'ok', 'ok down'])).toEqual({
    waits: [100, 200, 300, 300, 100],
    outages: ['down', 'refused', undefined, 'down'],
    failures: 5,
  });
});

it('goes on backing off from attempts that work only briefly', async () => {
  const { waits } = await outcomeOf(['ok down', 'ok down', 'ok down'], { healthyAfterMs: 3_600_000 });
  expect(waits).toEqual([100, 200, 300]);
});

it('stops without an attempt that is stuck', async () => {
  const stop = new AbortController();
  const policy = { firstWaitMs: 1, maxWaitMs: 1, stopTimeoutMs: 1, onOutage: () => undefined };
  const stopped = retry(() => new Promise(() => undefined), policy, stop.signal);
  stop.abort();
  await expect(stopped).resolves.toBeUndefined();
});
