import { Signal } from '#base/async';
import { messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import type { Courier } from '#core/catalog';
import type { Deliveries, LogReader, NextDelivery, SubscriptionStore } from '#storage/postgres';
import type { Authenticator } from '#server/auth';
import type { Notices } from './notices.js';

const IDLE_MS = 5000;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 60_000;

export interface SenderParts {
  readonly log: LogReader;
  readonly store: SubscriptionStore;
  readonly deliveries: Deliveries;
  readonly authenticator: Authenticator;
  readonly notices: Notices;
  readonly courier: Courier;
  readonly logger: Logger;
}

/** Sends the first delivery of each queue, all queues at once. A delivery leaves its queue only after it has been taken. */
export class Sender {
  private readonly sending = new Map<string, Promise<void>>();
  private readonly woken = new Signal();
  private hasNews = false;

  constructor(private readonly parts: SenderParts) {}

  wake(): void {
    this.hasNews = true;
    this.woken.notify();
  }

  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.wake());
    let failure: { error: unknown } | undefined;
    try {
      while (!signal.aborted) {
        if (failure) throw failure.error;
        this.hasNews = false;
        // Taken before the read, which may not show the end of an attempt that is under way.
        const busy = new Set(this.sending.keys());
        const next = (await this.parts.deliveries.next()).filter(({ subscription }) => !busy.has(subscription));
        const now = Date.now();
        for (const delivery of next.filter(({ nextAttemptAt }) => nextAttemptAt <= now)) {
          const attempt = this.attempt(delivery, signal)
            .catch((error: unknown) => void (failure = { error }))
            .finally(() => {
              this.sending.delete(delivery.subscription);
              this.wake();
            });
          this.sending.set(delivery.subscription, attempt);
        }
        const waits = next.map(({ nextAttemptAt }) => nextAttemptAt - now).filter((ms) => ms > 0);
        await this.woken.until(() => this.hasNews, Math.min(IDLE_MS, ...waits));
      }
    } finally {
      await Promise.all(this.sending.values());
    }
  }

  /** Rejects only if the database fails. */
  private async attempt(delivery: NextDelivery, signal: AbortSignal): Promise<void> {
    const { log, store, deliveries, authenticator, notices, courier, logger } = this.parts;
    const [subscription, content] = [
      await store.withId(delivery.subscription),
      await deliveries.contentOf(delivery.id),
    ];
    if (!subscription || !content) return;
    const { id, name, lostThrough } = subscription;
    let state: 'delivered' | 'skipped';
    try {
      const notice = await notices.of(
        delivery.id,
        content,
        subscription,
        authenticator.onBehalfOf(subscription.identity),
      );
      if (notice) await courier.send(subscription, notice, signal);
      state = notice ? 'delivered' : 'skipped';
    } catch (error) {
      if (signal.aborted) return;
      const [now, cause] = [Date.now(), messageOf(error)];
      if (delivery.attempts === 0)
        logger.warn('a delivery failed, and is tried again until it arrives', { name, cause });
      const waitMs = Math.min(FIRST_RETRY_MS * 2 ** delivery.attempts, MAX_RETRY_MS);
      return deliveries.postpone(delivery.id, cause, now, now + waitMs);
    }
    const { trimmedThrough } = await log.head();
    if (trimmedThrough >= (content.sequences[0] ?? 0) && trimmedThrough !== lostThrough) {
      logger.warn('a trim passed a subscription, which has lost changes', { name, trimmedThrough });
      await store.noteLoss(id, trimmedThrough);
    }
    await deliveries.finish(delivery, state, Date.now());
  }
}
