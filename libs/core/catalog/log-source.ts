import type { ModelDefinition } from '#model/registry';
import type { Principal } from '#core/access';
import type { Body } from '#core/api';
import type { Cursor, Page } from '#core/events';

export interface PageRequest {
  readonly after: Cursor;
  readonly limit?: number;
  /** How long to wait for a change if there is none yet. */
  readonly waitMs?: number;
  /**
   * For a replay that began at 0: the `trimmedThrough` of its first page. It lets the cursor be behind that horizon, and
   * only that one.
   */
  readonly trimmedThrough?: number;
  readonly signal?: AbortSignal;
}

export type HoldRequest = Body<'POST /sync/hold'>;

export interface LoggedModel {
  readonly sequence: number;
  readonly definition: ModelDefinition;
}

/** The log as a follower sees it: the coordinator in the same process, or one reached by `/sync`. */
export abstract class LogSource {
  /** Throws a `conflict` failure if the cursor is not of this log or is behind a trim. */
  abstract page(request: PageRequest): Promise<Page>;

  /** The last committed change, from a check that began after this call. */
  abstract head(): Promise<Cursor>;

  /** The newest logged model. */
  abstract model(): Promise<LoggedModel>;

  /** Keeps trims from passing a sequence for a while, or with null lets them. `TrimHold` renews it. */
  abstract hold(request: HoldRequest): Promise<void>;
}

/** The log for a follower in another process. */
export abstract class LogSync {
  /** Throws without the grant `sync`, which shows every stored value. */
  abstract logFor(principal: Principal): LogSource;
}
