import { QueryFailedError } from 'typeorm';
import { Failure, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import { DataError } from './sql.js';
import { StatementTimeout, TimedClient } from './timed-client.js';

const DATA_ERROR_CLASS = /^(22|23|54)/;
export const READ_ONLY = '25006';
export const UNAVAILABLE = 'the database is unavailable: ';
const DISK_FULL = '53100';

/** A commit this long after the last fault ends an outage. A sooner one would make a flapping database fill the log. */
const RECOVERY_MS = 5000;
/** A cause that comes back after this long is news again. */
const FORGET_MS = 600_000;
/** A server that is not ready gets no writes to show that there is room again, so the verdict must lapse. */
const DISK_FULL_MS = 30_000;

/** Turns the driver's errors into ours, logs each cause once, and remembers what they say about the database. */
export class Faults {
  private readonly lastSeen = new Map<string, number>();
  private suspectThrough = 0;
  private full?: { readonly message: string; readonly until: number };

  constructor(private readonly logger?: Logger) {}

  /** Only the message is kept: the driver's error may carry the statement's parameters, which must not reach a log. */
  classify(error: unknown): Error {
    const code = codeOf(error);
    const cause = causeOf(error);
    if (DATA_ERROR_CLASS.test(code)) return new DataError(cause);
    const failure = new Failure('unavailable', UNAVAILABLE + cause);
    if (code === READ_ONLY || driverErrorOf(error) instanceof StatementTimeout) this.suspectThrough = TimedClient.made;
    if (code === DISK_FULL) this.full = { message: failure.message, until: Date.now() + DISK_FULL_MS };

    const key = code === READ_ONLY || code === DISK_FULL ? code : `${code} ${cause.replace(/\d+/g, '')}`;
    const isNews = Date.now() - (this.lastSeen.get(key) ?? 0) > FORGET_MS;
    this.lastSeen.set(key, Date.now());
    if (isNews) this.logger?.error(failure.message, code ? { code } : {});
    return failure;
  }

  committed(): void {
    if (this.lastSeen.size === 0 || Date.now() - Math.max(...this.lastSeen.values()) < RECOVERY_MS) return;
    this.lastSeen.clear();
    this.full = undefined;
    this.logger?.info('the database takes writes again');
  }

  /** A session stays read-only, or on a dead route, after the database has recovered, and so do those that were opened with it. */
  isSuspect(client: TimedClient): boolean {
    return client.serial <= this.suspectThrough;
  }

  /** What a write said just now, if it found the disk full. */
  get fullDisk(): string | undefined {
    return this.full && Date.now() < this.full.until ? this.full.message : undefined;
  }
}

export function codeOf(error: unknown): string {
  const { code } = driverErrorOf(error) as { code?: unknown };
  return typeof code === 'string' ? code : '';
}

/** Failing to reach a host of several addresses gives an error with no message of its own. */
export function causeOf(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error);
}

function driverErrorOf(error: unknown): unknown {
  return error instanceof QueryFailedError ? error.driverError : error;
}
