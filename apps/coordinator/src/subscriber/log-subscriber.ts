import { setTimeout as sleep } from 'node:timers/promises';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { Gauge, type Registry } from 'prom-client';
import { pause, retry } from '#base/async';
import { unlessFailure } from '#base/errors';
import {
  Subscriber,
  type ChangeSubscription,
  type Handler,
  type LogSource,
  type PageSubscription,
  type StoredRejection,
  type Subscribed,
  type Subscription,
} from '#core/catalog';
import type { Cursor, Page } from '#core/events';
import type { LogReader, RejectionStore, Relays } from '#storage/postgres';
import type { Shutdown } from '#server/http';
import { changeBatches, rejectionBatches, type NextBatch } from './batches.js';
import { Lease } from './lease.js';

/** How long a subscription stands still after the coordinator that held it is killed. */
const LEASE_MS = 6000;
/** An idle receiver gets an empty page this often, which is how a restarted one is noticed. */
const IDLE_PAGE_MS = 2000;
/** A database that hangs must not keep the other metrics from being read. */
const LAG_TIMEOUT_MS = 2000;
const WENT_BACK = 'the database has gone back, as after a restore: going on from the cursor that it holds';

/** The subscriber of this coordinator's database. */
export class LogSubscriber extends Subscriber implements BeforeApplicationShutdown {
  private readonly live: (Subscribed & { name: string; stopped: Promise<void> })[] = [];

  constructor(
    private readonly log: LogReader,
    private readonly source: LogSource,
    private readonly rejected: RejectionStore,
    private readonly relays: Relays,
    private readonly shutdown: Shutdown,
    metrics: Registry,
    private readonly leaseMs = LEASE_MS,
  ) {
    super();
    const { live } = this;
    new Gauge({
      name: 'cadastre_subscriber_lag',
      help: 'Changes or rejections that a subscription has not passed yet; NaN while that is unknown',
      labelNames: ['subscription'],
      registers: [metrics],
      async collect() {
        await Promise.all(live.map(async (each) => this.set({ subscription: each.name }, await each.lag())));
      },
    });
  }

  changes(subscription: ChangeSubscription): Subscribed {
    return this.leased(subscription, changeBatches(this.log, subscription), 'sequence');
  }

  rejections(subscription: Subscription<StoredRejection>): Subscribed {
    return this.leased(subscription, rejectionBatches(this.rejected, subscription.batchSize), 'lastRejection');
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

  holds(change: Cursor): Promise<boolean | undefined> {
    return this.log.holds(change);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.live.map(({ stopped }) => stopped));
  }

  private leased<Item>(subscription: Subscription<Item>, next: NextBatch<Item>, end: End): Subscribed {
    const stopped = retry(
      (working) => subscription.open((handler) => this.follow(subscription, next, end, handler, working)),
      subscription.retry,
      this.shutdown.signal,
    );
    return this.track(subscription.name, stopped, end, () => this.relays.position(subscription.name));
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

  private track(name: string, stopped: Promise<void>, end: End, position: () => Promise<number>): Subscribed {
    const behind = async (): Promise<number> => {
      // Before the head, which it could otherwise have passed.
      const passed = await position();
      return (await this.log.head())[end] - passed;
    };
    const lag = (): Promise<number> =>
      Promise.race([behind().catch(() => NaN), sleep(LAG_TIMEOUT_MS, NaN, { ref: false })]);
    this.live.push({ name, stopped, lag });
    return { lag };
  }
}

/** Which count of the log's head a cursor runs up to. */
type End = 'sequence' | 'lastRejection';
