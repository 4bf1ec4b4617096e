import { LRUCache } from 'lru-cache';
import { keyText, type AspectKey, type Slot } from '#core/events';

const MAX_KEYS = 32;
const TTL_MS = 5000;
const MAX_VALUE_LENGTH = 4096;

/**
 * The keys that plugins read for one group after another, such as a dataset's platform. Loading them with a group's own
 * keys spares a round trip under the lock and a second run of Decide. It holds keys only, so it cannot be stale.
 */
export class FrequentReads {
  private readonly missedOnce = new LRUCache<string, true>({ max: 8 * MAX_KEYS });
  private readonly frequent = new LRUCache<string, AspectKey>({ max: MAX_KEYS, ttl: TTL_MS });

  get keys(): AspectKey[] {
    return [...this.frequent.values()];
  }

  /** Takes keys that had to be loaded late, and what was found for them. */
  readonly note = (keys: readonly AspectKey[], found: readonly Slot[]): void => {
    const large = new Set(found.filter(({ value }) => (value?.length ?? 0) > MAX_VALUE_LENGTH).map(keyText));
    for (const key of keys.slice(0, MAX_KEYS)) {
      const text = keyText(key);
      if (large.has(text)) continue;
      if (this.missedOnce.has(text))
        this.frequent.set(text, { urn: key.urn, aspectName: key.aspectName, pointId: key.pointId });
      this.missedOnce.set(text, true);
    }
  };
}
