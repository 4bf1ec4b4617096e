import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '#base/logger';
import { messageOf } from '#base/errors';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;
/** A session that lasted this long was healthy, so its failure starts the back-off afresh. */
const HEALTHY_AFTER_MS = 30_000;
/** A session may be stuck connecting to a host that does not answer. */
const STOP_TIMEOUT_MS = 8000;

export interface Supervised {
  /** Why it is not working now, or nothing if it is. */
  readonly problem: () => string | undefined;
  /** Resolves once the signal has aborted and the last session has ended, or has had its time to. */
  readonly stopped: Promise<void>;
}

/**
 * Calls `working` once it is under way, and recovers from nothing: whatever goes wrong it throws, and the next session
 * starts from what the database holds.
 */
export type Session = (working: () => void) => Promise<void>;

/** Runs one session after another until `signal` aborts. */
export function keepRunning(
  name: string,
  { logger, signal }: { readonly logger: Logger; readonly signal: AbortSignal },
  session: Session,
): Supervised {
  let problem: string | undefined = 'starting';

  function working(): void {
    if (problem !== undefined) logger.info(`${name} is running`);
    problem = undefined;
  }

  function failed(cause: string): void {
    if (cause !== problem && !signal.aborted) logger.warn(`${name} has stopped and will be restarted`, { cause });
    problem = cause;
  }

  async function run(): Promise<void> {
    for (let wait = FIRST_RETRY_MS; !signal.aborted; wait = Math.min(2 * wait, MAX_RETRY_MS)) {
      const began = Date.now();
      await session(working).catch((error) => failed(messageOf(error)));
      if (Date.now() - began > HEALTHY_AFTER_MS) wait = FIRST_RETRY_MS;
      await pause(wait, signal);
    }
  }

  const timedOut = once(signal, 'abort').then(() => sleep(STOP_TIMEOUT_MS, undefined, { ref: false }));
  return { problem: () => problem, stopped: Promise.race([run(), timedOut]) };
}

/** Waits, but no longer than until `signal` aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}
