import { pause } from '#base/async';
import { messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import type { Feed, Holds } from '#storage/postgres';
import type { Shutdown } from '#server/http';
import type { Settings } from '#server/settings';

const MAX_RENEW_MS = 10_000;

/**
 * A subscription is live while some coordinator has it in its settings, whether or not its target answers, and for
 * `--subscriber-timeout` after that, which covers a restart.
 */
export class SubscriptionHolds {
  private readonly feeds = new Map<string, Feed>();

  constructor(
    private readonly holds: Holds,
    private readonly settings: Pick<Settings, 'subscriberTimeout'>,
    private readonly shutdown: Pick<Shutdown, 'signal'>,
    private readonly logger: Logger,
  ) {}

  /** Renews its hold until the server stops, and then resolves. */
  async keep(feed: Feed, name: string): Promise<void> {
    const timeoutMs = this.settings.subscriberTimeout;
    this.feeds.set(name, feed);
    let failing = false;
    do {
      try {
        await this.holds.forSubscription(feed, name, timeoutMs);
        failing = false;
      } catch (error) {
        if (!failing) this.logger.warn('could not renew a hold on trims', { name, why: messageOf(error) });
        failing = true;
      }
    } while (await pause(Math.min(timeoutMs / 4, MAX_RENEW_MS), this.shutdown.signal));
  }

  /** For just before a trim, since the holds may have run out while the database was away. */
  async renewAll(): Promise<void> {
    for (const [name, feed] of this.feeds)
      await this.holds.forSubscription(feed, name, this.settings.subscriberTimeout);
  }
}
