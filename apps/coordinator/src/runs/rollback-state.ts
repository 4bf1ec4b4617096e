import { groupBy } from '#base/multimap';
import type { ListedRun } from '#core/api';
import type { Run } from '#core/events';
import type { LoggedRollback } from '#storage/postgres';

/** Says of each run what it undid and what undid it. `rollbacks` are all since the first of the runs, oldest first. */
export function withRollbacks(runs: readonly Run[], rollbacks: readonly LoggedRollback[]): ListedRun[] {
  const undone = new Set<string>();
  for (const { runId, rollbackOf } of rollbacks.toReversed()) if (!undone.has(runId)) undone.add(rollbackOf);
  const byTarget = groupBy(rollbacks, ({ rollbackOf }) => rollbackOf);
  const targets = new Map(rollbacks.map(({ runId, rollbackOf }) => [runId, rollbackOf]));

  return runs.map((run) => {
    const own = byTarget.get(run.runId);
    const listed = { ...run, rollbackOf: targets.get(run.runId) };
    if (!own) return listed;
    const standing = own.findLast(({ runId }) => !undone.has(runId));
    return {
      ...listed,
      state: !standing ? 'reinstated' : standing.lastSequence < run.lastSequence ? 'wentOn' : 'rolledBack',
      rollbacks: own.map(({ runId, actor, time }) => ({ runId, actor, time, undone: undone.has(runId) })),
    };
  });
}
