import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#base/errors';
import { pause } from './pause.js';

export interface RetryPolicy {
  /** The wait after a failure doubles from the first to the maximum. */
  readonly firstWaitMs: number;
  readonly maxWaitMs: number;
  /** How long an attempt that worked must have lasted for the waits to start afresh. The default is 0. */
  readonly healthyAfterMs?: number;
  /** How long a stop waits for the attempt in hand. The default is until it ends. */
  readonly stopTimeoutMs?: number;
  /** Told when failures start or change their cause, and with nothing when the work starts or resumes. */
  readonly onOutage: (cause: string | undefined, earlier: string | undefined) => void;
  readonly onFailure?: () => void;
  /** In place of a plain pause, for work that can be woken early. */
  readonly wait?: (ms: number) => Promise<unknown>;
}

/** Calls `working` whenever it has got somewhere, and recovers from nothing: whatever goes wrong, it throws. */
export type Attempt = (working: () => void) => Promise<void>;

/** Makes one attempt after another until `signal` aborts, with backoff after each that fails. It never rejects. */
export function retry(attempt: Attempt, policy: RetryPolicy, signal: AbortSignal): Promise<void> {
  const { firstWaitMs, maxWaitMs, healthyAfterMs = 0, stopTimeoutMs, wait = (ms) => pause(ms, signal) } = policy;
  let last: { cause: string | undefined } | undefined;

  function report(cause: string | undefined): void {
    if (!last || cause !== last.cause) policy.onOutage(cause, last?.cause);
    last = { cause };
  }

  async function run(): Promise<void> {
    for (let waitMs = 0; !signal.aborted;) {
      const began = performance.now();
      try {
        await attempt(() => report(undefined));
      } catch (error) {
        if (signal.aborted) return;
        const wasHealthy = last?.cause === undefined && performance.now() - began >= healthyAfterMs;
        waitMs = wasHealthy ? firstWaitMs : Math.min(Math.max(2 * waitMs, firstWaitMs), maxWaitMs);
        report(messageOf(error));
        policy.onFailure?.();
        await wait(waitMs);
      }
    }
  }

  if (stopTimeoutMs === undefined) return run();
  return Promise.race([run(), once(signal, 'abort').then(() => sleep(stopTimeoutMs, undefined, { ref: false }))]);
}
