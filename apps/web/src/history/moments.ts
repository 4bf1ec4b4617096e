import { groupBy } from '#base/multimap';
import type { LoggedChange } from '#core/api';
import { isFirstStatus } from './lines.js';

/** Changes to one entity that were made together. */
export interface Moment extends Pick<LoggedChange, 'urn' | 'time' | 'actor' | 'runId'> {
  /** Of its last change. */
  readonly sequence: number;
  /** Oldest first. */
  readonly changes: readonly LoggedChange[];
}

const NO_RUN = 'no-run-id-provided';

export function hasRun({ runId }: Pick<LoggedChange, 'runId'>): boolean {
  return runId !== NO_RUN && runId !== '';
}

/** Joins neighbours of one run, or of one commit if they have no run. Takes and gives the newest first. */
export function momentsOf(changes: readonly LoggedChange[]): Moment[] {
  const moments: (Moment & { changes: LoggedChange[] })[] = [];
  for (const change of changes) {
    const { urn, time, actor, runId, sequence } = change;
    const last = moments.at(-1);
    const isPart =
      last?.urn === urn && last.actor === actor && last.runId === runId && (hasRun(change) || last.time === time);
    if (isPart) last.changes.unshift(change);
    else moments.push({ urn, time, actor, runId, sequence, changes: [change] });
  }
  return moments;
}

/** The sequences at which to look at an entity around one of its moments. One that a trim has taken is absent. */
export interface Viewpoints {
  readonly beforeRun?: number;
  readonly before?: number;
  readonly after?: number;
}

/**
 * A run writes lineage over many requests, so `after` is where the run ended, unless the entity's `next` moment came sooner.
 * It needs changes that have their extents.
 */
export function viewpointsOf({ changes }: Moment, next: Moment | undefined): Viewpoints {
  const [first, last] = [changes[0]?.extents, changes.at(-1)?.extents];
  const end = (last?.run ?? last?.request)?.after;
  const nextChange = next?.changes[0];
  const isCutShort = end !== undefined && nextChange !== undefined && nextChange.sequence <= end;
  return {
    beforeRun: first?.run?.before,
    before: first?.request.before,
    after: isCutShort ? last?.request.after : end,
  };
}

/** The moments of many entities, whose changes a run interleaves. Those that only mark one as present come last. */
export function newsOf(changes: readonly LoggedChange[]): Moment[] {
  const isQuiet = (moment: Moment): number => Number(moment.changes.every(isFirstStatus));
  return [...groupBy(changes, ({ urn }) => urn).values()]
    .flatMap(momentsOf)
    .sort((a, b) => isQuiet(a) - isQuiet(b) || b.sequence - a.sequence);
}
