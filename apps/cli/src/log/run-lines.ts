import { counted } from '#base/plurals';
import type { ListedRun, RunSummary } from '#core/api';
import { timeText } from '../terminal/words.js';

const STATES = { rolledBack: 'rolled back', wentOn: 'rolled back, then went on', reinstated: 'rollback undone' };

/** For a list: which run it undid, and whether it was rolled back. */
export function runNote({ rollbackOf, state }: ListedRun): string {
  return [rollbackOf !== undefined && `undid ${rollbackOf}`, state && STATES[state]].filter(Boolean).join('; ');
}

export function runHeading(run: ListedRun): string[] {
  const { runId, actor, changes, startedAt, firstSequence, lastSequence, rollbackOf, state, rollbacks = [] } = run;
  return [
    `Run ${runId} by ${actor} at ${timeText(startedAt)}: ${counted(changes, 'change')}, sequences ${firstSequence} to ${lastSequence}`,
    `Just before it: --as-of ${firstSequence - 1}. Just after it: --as-of ${lastSequence}`,
    ...(rollbackOf === undefined ? [] : [`It undid run ${rollbackOf}`]),
    ...rollbacks.map(
      ({ runId, actor, time, undone }) =>
        `Rolled back by ${actor} at ${timeText(time)}, in run ${runId}${undone ? ', which was undone' : ''}`,
    ),
    ...(state === 'wentOn' ? ['It has logged more since that rollback'] : []),
  ];
}

/** Of the whole run, whatever filter the list above it had. */
export function runTotals({ entities, breaking, uncompared, trimmed }: RunSummary, rejections: number): string[] {
  const breaks = counted(breaking, uncompared + trimmed > 0 ? 'known breaking change' : 'breaking change');
  return [
    `In the whole run: ${counted(entities, 'entity')}, ${breaks}, ${counted(rejections, 'stored rejection')}`,
    ...(trimmed > 0 ? [`${counted(trimmed, 'change')} trimmed away, and not shown`] : []),
    ...(rejections > 0 ? ['"cadastre rejections --run-id" lists the rejections'] : []),
  ];
}
