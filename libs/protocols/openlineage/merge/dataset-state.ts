import type { Planner } from '#core/events';
import { advance, type FacetMarks } from './beside.js';
import { withState } from './state.js';

export interface DatasetState {
  readonly facets: FacetMarks;
  /** Of a table: when each of its paths was last named. */
  paths?: Record<string, number>;
  /** Of a path: the jobs that have named it without its table. */
  jobs?: string[];
}

/** Whether a dataset exists, as of a successful run or a dataset event. */
export interface Presence {
  readonly at: number;
  /** Ends in `gone` or `present`. What comes before orders the statements of one run. */
  readonly rank: string;
}

export function presenceOf(at: number, isGone: boolean, statedAt = 0): Presence {
  return { at, rank: `${statedAt.toFixed(3).padStart(20, '0')} ${isGone ? 'gone' : 'present'}` };
}

/** Creates the dataset if it is new. */
export function withDataset<Result>(planner: Planner, urn: string, change: (state: DatasetState) => Result): Result {
  const blank = (): DatasetState => {
    if (!planner.read(urn, 'status')) planner.put(urn, 'status', { removed: false });
    return { facets: {} };
  };
  return withState(planner, urn, blank, change);
}

/** Soft-deletes a dataset, or restores it if an event has. What a person or a connector has removed stays removed. */
export function statePresence(planner: Planner, urn: string, { at, rank }: Presence): void {
  withDataset(planner, urn, ({ facets }) => {
    const mark = advance(facets, 'presence', at, rank);
    const removed = rank.endsWith('gone');
    if (!mark || (!removed && mark.added.length === 0)) return;
    const status = planner.read(urn, 'status');
    if (removed && status?.removed === true) return;
    mark.added = removed ? ['removed'] : [];
    planner.put(urn, 'status', { ...status, removed }, { removed });
  });
}
