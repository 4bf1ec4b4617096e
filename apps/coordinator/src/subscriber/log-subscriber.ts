import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { Gauge, type Registry } from 'prom-client';
import { pause, retry } from '#base/async';
import { unlessFailure } from '#base/errors';
import type { Logger } from '#base/logger';
import {
  Subscriber,
  type ChangeSubscription,
  type Handler,
  type LogSource,
  type PageSubscription,
  type QueueSubscription,
  type StoredRejection,
  type Subscribed,
  type Subscription,
} from '#core/catalog';
import type { Cursor, Page } from '#core/events';
import type { Feed, LogReader, RejectionStore, Relays } from '#storage/postgres';
import type { Shutdown } from '#server/http';
import { changeBatches, rejectionBatches, type NextBatch } from './batches.js';
import { Lease } from './lease.js';
import type { SubscriptionHolds } from './subscription-holds.js';

/** How long a subscription stands still after the coordinator that held it is killed. */
const LEASE_MS = 6000;
/** An idle receiver gets an empty page this often, which is how a restarted one is noticed. */
const IDLE_PAGE_MS = 2000;
/** A database that hangs must not keep the other metrics from being read. */
const LAG_TIMEOUT_MS = 2000;
const WENT_BACK = 'the database has gone back, as after a restore: going on from the cursor that it holds';

/** The subscriber of this coordinator's database. */
export class LogSubscriber extends Subscriber implements BeforeApplicationShutdown {
  private readonly live: (Subscribed & { name: string; stopped: Promise<unknown> })[] = [];
  private readonly queued: (QueueSubscription & { stopped: Promise<unknown> })[] = [];

  constructor(
    private readonly log: LogReader,
    private readonly source: LogSource,
    private readonly rejected: RejectionStore,
    private readonly relays: Relays,
    private readonly trimHolds: SubscriptionHolds,
    private readonly shutdown: Shutdown,
    metrics: Registry,
    private readonly logger: Logger,
    private readonly leaseMs = LEASE_MS,
  ) {
    super();
    const lags = (): Promise<(readonly [string, number])[]> => this.lags();
    new Gauge({
      name: 'cadastre_subscriber_lag',
      help: 'Changes or rejections that a subscription has not passed yet; NaN while that is unknown',
      labelNames: ['subscription'],
      registers: [metrics],
      async collect() {
        const now = await lags();
        this.reset();
        for (const [subscription, lag] of now) this.set({ subscription }, lag);
      },
    });
  }

  changes(subscription: ChangeSubscription): Subscribed {
    return this.leased(subscription, changeBatches(this.log, subscription), 'changes');
  }

  rejections(subscription: Subscription<StoredRejection>): Subscribed {
    return this.leased(subscription, rejectionBatches(this.log, this.rejected, subscription.batchSize), 'rejections');
  }

  pages(subscription: PageSubscription): Subscribed {
    const { signal } = this.shutdown;
    let cursor: Cursor | undefined;
    const attempt = async (working: () => void): Promise<void> => {
      for (cursor = await subscription.locate(signal); !signal.aborted;) {
        working();
        cursor = await subscription.handle(await this.pageAfter(cursor), signal);
      }
    };
    const stopped = retry(attempt, subscription.retry, signal);
    return this.track(subscription.name, stopped, 'sequence', () => Promise.resolve(cursor?.sequence ?? NaN));
  }

  queues(subscription: QueueSubscription): void {
    const { signal } = this.shutdown;
    const attempt = async (working: () => void): Promise<void> => {
      const lease = new Lease(this.relays, subscription.name, this.leaseMs);
      try {
        while (!signal.aborted) {
          const isHeld = (await lease.acquire()) !== undefined;
          working();
          if (isHeld) await lease.advanceAfter((ending) => allOrNone(subscription.workers, ending), 0, signal);
          else await pause(lease.renewMs / 2, signal);
        }
      } finally {
        await lease.release();
      }
    };
    this.queued.push({ ...subscription, stopped: retry(attempt, subscription.retry, signal) });
  }

  holds(change: Cursor): Promise<boolean | undefined> {
    return this.log.holds(change);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([...this.live, ...this.queued].map(({ stopped }) => stopped));
  }

  private async lags(): Promise<(readonly [string, number])[]> {
    const ofQueues = this.queued.map(({ name, positions }) => {
      const behind = async (): Promise<(readonly [string, number])[]> => {
        const [passed, head] = [await positions(), await this.log.head()];
        return [...passed].map(([reader, position]) => [reader, head.sequence - position]);
      };
      return inTime(behind(), [[name, NaN]]);
    });
    const ofOthers = this.live.map(async ({ name, lag }) => [[name, await lag()] as const]);
    return (await Promise.all([...ofOthers, ...ofQueues])).flat();
  }

  private leased<Item>(subscription: Subscription<Item>, batches: NextBatch<Item>, feed: Feed): Subscribed {
    const end = feed === 'changes' ? 'sequence' : 'lastRejection';
    const held = this.trimHolds.keep(feed, subscription.name);
    const next = this.reportingLosses(subscription.name, batches, feed);
    const stopped = retry(
      (working) => subscription.open((handler) => this.follow(subscription, next, end, handler, working)),
      subscription.retry,
      this.shutdown.signal,
    );
    return this.track(subscription.name, Promise.all([held, stopped]), end, () =>
      this.relays.position(subscription.name),
    );
  }

  /** Logs each loss once, however many batches and retries it takes to get past it. */
  private reportingLosses<Item>(subscription: string, next: NextBatch<Item>, feed: Feed): NextBatch<Item> {
    const what = feed === 'changes' ? 'the superseded changes and old points' : 'the rejections';
    let reported = 0;
    return async (...request) => {
      const batch = await next(...request);
      if (batch.lost && batch.lost.through !== reported) {
        const { from, through } = batch.lost;
        this.logger.warn(`a trim passed a subscriber, which has lost ${what} from ${from} through ${through}`, {
          subscription,
        });
        reported = through;
      }
      return batch;
    };
  }

  /** Hands out batches while it holds the lease, and stands by while another coordinator does. */
  private async follow<Item>(
    { name, onLease }: Subscription<Item>,
    next: NextBatch<Item>,
    end: End,
    handler: Handler<Item>,
    working: () => void,
  ): Promise<void> {
    const { signal } = this.shutdown;
    const { log, relays } = this;
    const lease = new Lease(this.relays, name, this.leaseMs);

    async function handleAfter(position: number, waitMs: number): Promise<number | undefined> {
      const { items, through, throughId } = await next(position, waitMs, signal);
      if (through === position) return undefined;
      // A restore or a failover can take the database back under a running coordinator, before the handler or during it.
      const work = async (ending: AbortSignal): Promise<void> => {
        if ((await relays.position(name)) < position) throw new Error(WENT_BACK);
        if (items.length > 0) await handler(items, ending);
        const held = throughId
          ? await log.holds({ sequence: through, id: throughId })
          : (await log.head())[end] >= through;
        if (held === false) throw new Error(WENT_BACK);
      };
      return (await lease.advanceAfter(work, through, signal)) ? through : undefined;
    }

    try {
      // The first round does not wait, so that an idle subscription is known to work at once.
      for (let position: number | undefined, waitMs = 0; !signal.aborted; waitMs = lease.renewMs) {
        position ??= await lease.acquire();
        onLease?.(position !== undefined);
        if (position === undefined) await pause(waitMs / 2, signal);
        else position = await handleAfter(position, waitMs);
        working();
      }
    } finally {
      onLease?.(false);
      await lease.release();
    }
  }

  private pageAfter(after: Cursor): Promise<Page | undefined> {
    return unlessFailure('conflict', this.source.page({ after, waitMs: IDLE_PAGE_MS, signal: this.shutdown.signal }));
  }

  private track(name: string, stopped: Promise<unknown>, end: End, position: () => Promise<number>): Subscribed {
    const behind = async (): Promise<number> => {
      // Before the head, which it could otherwise have passed.
      const passed = await position();
      return (await this.log.head())[end] - passed;
    };
    const lag = (): Promise<number> => inTime(behind(), NaN);
    this.live.push({ name, stopped, lag });
    return { lag };
  }
}

function inTime<T>(lag: Promise<T>, unknown: T): Promise<T> {
  return Promise.race([lag.catch(() => unknown), sleep(LAG_TIMEOUT_MS, unknown, { ref: false })]);
}

/** The first to fail aborts the others, which are waited for. */
async function allOrNone(workers: QueueSubscription['workers'], stop: AbortSignal): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  setMaxListeners(0, signal);
  await Promise.all(workers.map((work) => work(signal).catch((error: unknown) => failed.abort(error))));
  failed.signal.throwIfAborted();
}

/** Which count of the log's head a cursor runs up to. */
type End = 'sequence' | 'lastRejection';
