import type { RetryPolicy } from '#base/async';
import type { Logger } from '#base/logger';
import type { Readiness } from '#server/http';

/** How a consumer or a relay is restarted. It reports on itself in the log, and in `/ready` under its name, where
 * `shortfall` can say what it lacks while it runs. */
export function retryPolicy(
  name: string,
  readiness: Readiness,
  logger: Logger,
  shortfall?: () => string | undefined,
): RetryPolicy {
  let problem: string | undefined = 'starting';
  readiness.add(name, () => problem ?? shortfall?.());
  return {
    firstWaitMs: 250,
    maxWaitMs: 4000,
    healthyAfterMs: 30_000,
    // It may be stuck connecting to a host that does not answer.
    stopTimeoutMs: 8000,
    onOutage(cause) {
      problem = cause;
      if (cause === undefined) logger.info(`${name} is running`);
      else logger.warn(`${name} has stopped and will be restarted`, { cause });
    },
  };
}
