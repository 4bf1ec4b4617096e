export type ChangeKind = 'aspect' | 'point' | 'deletePoints' | 'model' | 'purge' | 'trim';

/** The run of a proposal that names none. DataHub's spelling. */
export const NO_RUN = 'no-run-id-provided';

/** Names one versioned aspect, or with a `pointId` one point of a timeseries aspect. */
export interface AspectKey {
  readonly urn: string;
  readonly aspectName: string;
  readonly pointId: string;
}

/**
 * One entry of the log.
 *
 * | kind           | key                                     | value                                         |
 * | -------------- | --------------------------------------- | --------------------------------------------- |
 * | `aspect`       | the aspect                              | the whole new value; null for a `DELETE`      |
 * | `point`        | the point                               | the point                                     |
 * | `deletePoints` | the point; a range logs one per point   | null                                          |
 * | `model`        | empty                                   | the `ModelDefinition`                         |
 * | `purge`        | the URN, and the aspect if only one was | null                                          |
 * | `trim`         | empty                                   | `{"through": <sequence>}`                     |
 *
 * A purge sets the value of earlier changes to null. Whoever replays the log reads a null value as "absent".
 */
export interface Change extends AspectKey {
  readonly sequence: number;
  readonly id: string;
  /** The id of the change before it in the log; empty for the first. */
  readonly previousId: string;
  readonly kind: ChangeKind;
  /** A replica may only stop after a change that has this. */
  readonly endsRequest: boolean;
  /** Epoch milliseconds, never decreasing along the log. */
  readonly time: number;
  readonly actor: string;
  readonly runId: string;
  readonly changeType: 'UPSERT' | 'DELETE';
  /** A delete repeats the version that it removed, unless the aspect's versions are times. */
  readonly version: number;
  /** The sequence of the change before it with the same key. */
  readonly previousSequence: number | null;
  /** JSON text, so that it passes through every hop unparsed and exact. */
  readonly value: string | null;
  /** JSON text: the proposal's system metadata as sent, with `lastObserved` and `runId` filled in. */
  readonly systemMetadata: string;
}

/** A change that has been decided and not yet logged, with the value that it replaces. */
export interface Draft extends Omit<Change, 'id' | 'previousId'> {
  readonly previousValue: string | null;
  readonly sources: Slot['sources'];
}

/** A change with what it replaced, joined from the log. */
export interface ChangeWithPrevious extends Change {
  readonly previousValue: string | null;
  readonly previousSystemMetadata: string | null;
}

/** A place in one particular log. The start is sequence 0 with an empty id. */
export interface Cursor {
  readonly sequence: number;
  readonly id: string;
}

/** What `/sync/delta` carries: every kept change in (`after`, `through`]. It ends where a request ends. */
export interface Page {
  readonly after: number;
  readonly through: number;
  readonly head: number;
  readonly trimmedThrough: number;
  readonly changes: readonly Change[];
}

/** The value that a key holds now, with the facts of the change that wrote it. */
export interface StoredAspect
  extends AspectKey, Pick<Change, 'sequence' | 'version' | 'time' | 'actor' | 'systemMetadata'> {
  readonly value: string;
}

/** A key's last change, as the writer needs it. With a null value it is the tombstone of a delete. */
export interface Slot
  extends AspectKey, Pick<Change, 'sequence' | 'version' | 'time' | 'value' | 'actor' | 'runId' | 'systemMetadata'> {
  /** JSON text that says who stated each item. Null if this change states the whole value, and is no edit. */
  readonly sources: string | null;
}

/** Stored state to load: single keys, and every key of some entities and of their columns' entities. */
export interface KeysToLoad {
  readonly keys: readonly AspectKey[];
  readonly entities: readonly string[];
  /** Spares a look through all the deleted points of these entities. */
  readonly scans?: readonly PointScan[];
}

/** Every live point of the entity is one of `points`, or was written after the sequence `through`. */
export interface PointScan {
  readonly urn: string;
  readonly points: readonly AspectKey[];
  readonly through: number;
}

/** One string for a key, for maps. No part of a key holds a NUL. */
export function keyText({ urn, aspectName, pointId }: AspectKey): string {
  return `${urn}\0${aspectName}\0${pointId}`;
}
