import type { RetryPolicy } from '#base/async';
import type { ChangeWithPrevious, Cursor, Page } from '#core/events';
import type { StoredRejection } from './stored-rejection.js';

/** The subscription that publishes the log to Kafka. */
export const CHANGE_RELAY = 'kafka-changes';

/**
 * Takes the next items, at least one, and throws unless it has dealt with them all. `signal` aborts when the server stops
 * or the lease is lost.
 */
export type Handler<Item> = (items: readonly Item[], signal: AbortSignal) => Promise<void>;

export interface Subscription<Item> {
  /** Names its cursor and lease in the database. A new name starts at the beginning. */
  readonly name: string;
  /** The most items for one call of the handler, and so the most that a failure repeats. */
  readonly batchSize: number;
  readonly retry: RetryPolicy;
  /** Opens what the handler needs, and awaits `follow` with it. Until then no lease is taken. It is called again after a failure. */
  readonly open: (follow: (handler: Handler<Item>) => Promise<void>) => Promise<void>;
  /** Told whether this coordinator holds the lease. */
  readonly onLease?: (held: boolean) => void;
}

export interface ChangeSubscription extends Subscription<ChangeWithPrevious> {
  readonly entityType?: string;
}

/** For a receiver that keeps its own cursor and ignores repeats. It needs no lease: every coordinator may feed it at once. */
export interface PageSubscription {
  readonly name: string;
  readonly retry: RetryPolicy;
  /** Asks for the receiver's cursor, at the start and after a failure. */
  locate(signal: AbortSignal): Promise<Cursor>;
  /** Gives the cursor afterwards. A page is empty while the log is idle, and absent for a cursor of another log or behind a trim. */
  handle(page: Page | undefined, signal: AbortSignal): Promise<Cursor>;
}

/** For many readers that keep their own cursors in the database. They share one lease, since each lease costs a steady write. */
export interface QueueSubscription {
  readonly name: string;
  readonly retry: RetryPolicy;
  /** They run for as long as this coordinator holds the lease. If one fails, all are aborted and started again. */
  readonly workers: readonly ((signal: AbortSignal) => Promise<void>)[];
  /** Each reader's cursor by its name, for the lag metric. */
  readonly positions: () => Promise<ReadonlyMap<string, number>>;
}

export interface Subscribed {
  /** How far its cursor is behind the head, whichever coordinator moves it. NaN if that cannot be known now. */
  readonly lag: () => Promise<number>;
}

/**
 * Follows the log for handlers until the server stops. None can hold up a write, or another handler.
 *
 * One coordinator at a time holds a subscription's lease, which is renewed while the handler works. The cursor moves after
 * the handler resolves, and only for the lease's holder, so a crash or a lost lease repeats items and never skips one.
 * Only a forced trim passes the cursor of `changes` or `rejections`, and what that took is logged.
 */
export abstract class Subscriber {
  abstract changes(subscription: ChangeSubscription): Subscribed;

  abstract rejections(subscription: Subscription<StoredRejection>): Subscribed;

  abstract pages(subscription: PageSubscription): Subscribed;

  abstract queues(subscription: QueueSubscription): void;

  /** Whether the log has this very change, which a restored one may not. Gives nothing if a trim has taken its sequence. */
  abstract holds(change: Cursor): Promise<boolean | undefined>;
}
