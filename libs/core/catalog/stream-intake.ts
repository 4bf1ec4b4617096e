import type { Principal } from '#core/access';
import type { Proposal, Unreadable } from '#core/events';
import type { Origin } from './stored-rejection.js';

/** The last record of a stream whose outcome is in the database. */
export interface StreamPosition {
  readonly offset: string;
  /** Tells that record from another at the same offset of a re-created stream. */
  readonly mark: string;
}

export function samePosition(a: StreamPosition | undefined, b: StreamPosition | undefined): boolean {
  return a?.offset === b?.offset && a?.mark === b?.mark;
}

/** Moves a stream's position, on the condition that nobody else has. */
export interface Advance {
  readonly stream: string;
  readonly from: StreamPosition | undefined;
  readonly to: StreamPosition;
}

/** Its proposals stand or fall together. */
export interface StreamRecord {
  readonly proposals: readonly (Proposal | Unreadable)[];
  readonly origin: Origin;
  readonly raw: Buffer | null;
}

export interface Consumption extends Advance {
  readonly records: readonly StreamRecord[];
  readonly principal: Principal;
}

/** Takes proposals from a stream, such as a Kafka partition, exactly once. It throws only `unavailable`: wait and start again. */
export abstract class StreamIntake {
  abstract position(stream: string): Promise<StreamPosition | undefined>;

  /**
   * Checks records, and gives the function that commits their changes, their rejections and the new position together.
   * Those commit in the order of their calls. One gives false, and writes nothing, if somebody else has moved the stream.
   */
  abstract check(consumption: Consumption): Promise<() => Promise<boolean>>;
}
