import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, but no longer than until `signal` aborts. Gives whether it waited the whole time. */
export function pause(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}
