import type { AspectKey, StoredAspect } from '#core/events';
import type { JsonObject } from '#base/json';
import type { AspectSpec, EntitySpec } from '#model/registry';

/** A key takes a value or loses it: by a logged change, or by what a user's side effect derived from one. */
export interface ReplicaEvent extends AspectKey {
  /** From which place in the log it holds. */
  readonly sequence: number;
  readonly node: number;
  /** Absent if the model no longer has this aspect for this entity type. It is then cached but not indexed. */
  readonly spec?: { readonly entity: EntitySpec; readonly aspect: AspectSpec };
  readonly stored?: StoredAspect;
  readonly derived: boolean;
  /** It takes back the key's first write, so an entity is left as if it had never been, and not as deleted. */
  readonly undoes: boolean;
  /** The value after read mutators. Parsed once, and only if asked for. */
  indexed(): JsonObject | undefined;
}

/** A built-in MCL side effect. It writes inside the replica's transaction, and aborts it by throwing. */
export interface Updater {
  handle(event: ReplicaEvent): void;
  /** Writes what `handle` put off. Runs before the commit. */
  flush?(): void;
  /** Drops what `handle` put off. Runs after a rollback. */
  discard?(): void;
}
