import type { RegistryInfo, RegistrySource } from '#model/registry';
import type { Principal } from '#core/access';
import type { Body, Reply, Verdict } from '#core/api';
import type { Cursor, Page } from '#core/events';

export type PurgeOrder = Body<'POST /api/v1/purge'>;
export type Purged = Reply<'POST /api/v1/purge'>;
export type TrimOrder = Body<'POST /api/v1/trim'>;
export type Trimmed = Reply<'POST /api/v1/trim'>;

/** An operator's work on the log. Each call needs the grant of its own name. */
export abstract class Maintenance {
  /** Deletes an entity or one aspect, and erases its values from all history. Also needs `WRITE`. */
  abstract purge(principal: Principal, order: PurgeOrder): Promise<Purged>;

  /**
   * Drops superseded changes and old points up to a moment, and unless forced no further than the slowest live subscriber or
   * reader. Repeating it finishes one that was interrupted.
   */
  abstract trim(principal: Principal, order: TrimOrder): Promise<Trimmed>;

  /** The whole log, or the current values. It refuses before it resolves, and reads only as fast as it is read. */
  abstract export(principal: Principal, what: { current: boolean }): Promise<AsyncIterable<string | Buffer>>;

  abstract verify(principal: Principal): Promise<Verdict>;
}

/** A broker's own replica. */
export abstract class ReplicaStatus {
  /** A plugin's error may quote any value, so this needs the grant `verify` too. */
  abstract status(principal: Principal): Reply<'GET /api/v1/replica'>;

  /** Compares it with one rebuilt from the log. Needs the grant `verify`. */
  abstract verify(principal: Principal, repair: boolean): Promise<Verdict>;

  /** For a request that reads after its own write. Throws an `unavailable` failure if the replica stays behind the log. */
  abstract catchUp(): Promise<void>;
}

/** Takes the pages that a coordinator pushes to a lone broker. */
export abstract class PushReceiver {
  /** Needs the grant `push`, without which the page is not read. Gives the replica's cursor. */
  abstract receive(principal: Principal, readPage: () => Page): Promise<Cursor>;
}

/** A registry whose files, as they are now, are not what is being served. */
export interface RefusedRegistry extends RegistryInfo {
  readonly reason: string;
  /** How many of its changes in a row were refused. */
  readonly count: number;
}

/** What became of the coordinator's model folders. Anybody may see it. */
export abstract class ModelStatus {
  abstract readonly sources: readonly RegistrySource[];
  abstract readonly refusals: readonly RefusedRegistry[];
}
