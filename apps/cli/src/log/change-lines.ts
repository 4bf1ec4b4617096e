import { counted } from '#base/plurals';
import type { LoggedChange, ValueChange } from '#core/api';
import type { Difference } from '#core/diff';
import { NO_RUN } from '#core/events';
import { timeText } from '../terminal/words.js';

const MARKS = { added: '+', removed: '-', changed: '~' };
const ACTIONS: Readonly<Record<string, string>> = {
  point: 'POINT',
  deletePoints: 'DELETE POINT',
  model: 'MODEL',
  purge: 'PURGE',
  trim: 'TRIM',
};

/** Why it is not known what a change did. */
export const UNKNOWN = {
  purged: '(the value was purged)',
  trimmed: '(the value before it was trimmed)',
  withheld: '(the values are withheld, because they are hidden from you or a read mutator failed)',
};
export type Unknown = keyof typeof UNKNOWN;

export function unknownOf({ erased, withheld }: ValueChange): Unknown | undefined {
  return erased ?? (withheld === undefined ? undefined : 'withheld');
}

export function actionOf({ kind, changeType }: ValueChange): string {
  return ACTIONS[kind] ?? changeType;
}

export function authorOf({ actor, runId }: Pick<LoggedChange, 'actor' | 'runId'>): string {
  return `by ${actor}${runId === NO_RUN ? '' : ` in run ${runId}`}`;
}

export function feedLine(change: LoggedChange): string {
  const { sequence, time, urn, aspectName } = change;
  return [sequence, timeText(time), actionOf(change), urn, aspectName, authorOf(change)].filter(Boolean).join('  ');
}

/** Audit stamps show only if nothing else differs. Breaking changes always show, however many the others are. */
export function differenceLines(differences: readonly Difference[], max = Infinity): string[] {
  const telling = differences.some(({ audit }) => !audit) ? differences.filter(({ audit }) => !audit) : differences;
  const shown = telling.filter(({ breaking }, at) => breaking !== undefined || at < max);
  const lines = shown.map(
    ({ op, description, breaking }) => `${MARKS[op]} ${description}${breaking ? '  [breaking]' : ''}`,
  );
  const hidden = telling.length - shown.length;
  return hidden > 0 ? [...lines, `and ${counted(hidden, 'more difference')}`] : lines;
}
