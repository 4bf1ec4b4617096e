import { setTimeout as sleep } from 'node:timers/promises';
import type { Counter } from 'prom-client';
import type { Logger } from '#base/logger';
import { messageOf } from '#base/errors';
import type { Target } from '../../../../libs/server/http/push-target.js';

export interface Push {
  readonly target: Target;
  /** Sends what is due, or waits a while for something to be. A step that throws is repeated. */
  step(signal: AbortSignal): Promise<void>;
  stop?(): Promise<void>;
}

const FIRST_WAIT_MS = 100;
const MAX_WAIT_MS = 2000;

/** Runs a push until the server stops. An outage is logged when it starts, changes its cause and ends. */
export async function keepTrying(
  push: Push,
  signal: AbortSignal,
  logger: Logger,
  failures: Counter<'target'>,
): Promise<void> {
  const target = push.target.name;
  let outage: { cause: string; waitMs: number } | undefined;
  while (!signal.aborted) {
    try {
      await push.step(signal);
      if (outage) logger.info('pushing works again', { target });
      outage = undefined;
    } catch (error) {
      if (signal.aborted) break;
      const cause = messageOf(error);
      if (cause !== outage?.cause) logger.warn('a push failed, and is tried again until it works', { target, cause });
      failures.inc({ target });
      outage = { cause, waitMs: outage ? Math.min(outage.waitMs * 2, MAX_WAIT_MS) : FIRST_WAIT_MS };
      await pause(outage.waitMs, signal);
    }
  }
  await push.stop?.().catch((error: unknown) => logger.debug(messageOf(error), { target }));
}

export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}
