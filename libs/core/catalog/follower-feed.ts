import type { Change } from '#core/events';

/** How a stream of changes reaches a broker's follower, which puts them in order and fetches what is missing. */
export abstract class FollowerFeed {
  /** Takes changes in any order and any number of times. Resolves once those whose turn it is are applied. */
  abstract offer(changes: readonly Change[]): Promise<void>;

  /** Notes that the log has a change which may not be offered soon. */
  abstract announce(sequence: number): void;

  /** Asks the coordinator for everything up to its head, without delay. */
  abstract pull(): void;
}
