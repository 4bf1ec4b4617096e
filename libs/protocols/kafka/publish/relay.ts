import { randomUUID } from 'node:crypto';
import type { Counter, Gauge } from 'prom-client';
import { pause, type OutgoingRecord, type Publisher } from '#server/kafka-client';
import type { Relays } from '#storage/postgres';

/** How long Kafka goes without changes after the coordinator that was relaying is killed. */
const LEASE_MS = 6000;
const RENEW_MS = LEASE_MS / 3;
const STANDBY_CHECK_MS = 1000;

export interface Outgoing {
  readonly records: readonly OutgoingRecord[];
  readonly through: number;
}

/** A table whose rows, numbered in commit order, are owed to Kafka. */
export interface Outbox {
  /** Names its lease and position in the database. */
  readonly name: string;
  /** The rows after a position, having waited up to `waitMs` for there to be any. */
  next(position: number, waitMs: number, signal: AbortSignal): Promise<Outgoing>;
}

export interface RelayParts {
  readonly relays: Relays;
  readonly published: Counter<'outbox' | 'form'>;
  readonly leading: Gauge<'outbox'>;
  readonly signal: AbortSignal;
}

/**
 * Publishes an outbox while holding its lease, and stands by while another coordinator does. The position moves only
 * after Kafka has acknowledged, so a crash or a lost lease repeats records and never skips or reorders one.
 */
export async function relay(
  outbox: Outbox,
  publisher: Publisher,
  parts: RelayParts,
  working: () => void,
): Promise<void> {
  const { relays, published, leading, signal } = parts;
  const owner = randomUUID();

  async function publishAfter(position: number): Promise<number | undefined> {
    const { records, through } = await outbox.next(position, RENEW_MS, signal);
    if (through === position) return undefined;
    const abridged = await publisher.publish(records);
    published.inc({ outbox: outbox.name, form: 'whole' }, records.length - abridged);
    published.inc({ outbox: outbox.name, form: 'abridged' }, abridged);
    return (await relays.advance(outbox.name, owner, through, LEASE_MS)) ? through : undefined;
  }

  try {
    for (let position: number | undefined; !signal.aborted;) {
      position ??= await relays.acquire(outbox.name, owner, LEASE_MS);
      leading.set({ outbox: outbox.name }, position === undefined ? 0 : 1);
      working();
      if (position === undefined) await pause(STANDBY_CHECK_MS, signal);
      else position = await publishAfter(position);
    }
  } finally {
    leading.set({ outbox: outbox.name }, 0);
    // If the database is what failed, the lease expires by itself.
    await relays.release(outbox.name, owner).catch(() => undefined);
  }
}
