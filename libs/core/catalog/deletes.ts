import type { Principal } from '#core/access';
import type { Outcome, TimeRange } from '#core/events';
import type { Edge } from './graph.js';

export interface DeleteOrder extends TimeRange {
  readonly urn: string;
  /** A timeseries aspect. */
  readonly aspectName?: string;
}

/** The counts are of what the entity held just before. */
export interface Deleted {
  readonly urn: string;
  readonly aspects: number;
  readonly points: number;
  readonly outcomes: readonly Outcome[];
}

export abstract class Deletes {
  /** Deletes an entity, or with an aspect or a time range only points. Throws without `WRITE`. */
  abstract delete(principal: Principal, order: DeleteOrder): Promise<Deleted>;
}

/** Takes a URN out of the aspects that refer to it. */
export abstract class References {
  /**
   * One reference for each aspect that is changed, or in a dry run would be. Throws without `WRITE` on all of them and on
   * the URN. Each aspect is a write of its own, so a failure can leave some done; calling again finishes the rest.
   */
  abstract remove(principal: Principal, urn: string, dryRun: boolean): Promise<Edge[]>;
}
