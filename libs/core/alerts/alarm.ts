import { memberOf } from '#base/json';
import { assetOf } from '#base/urn';
import type { LoggedChange, NotedChange, Origin } from '#core/api';

/** Takes a change with its diff. */
export function noted(change: LoggedChange): NotedChange {
  const { sequence, time, urn, aspectName, changeType, actor, runId, diff, erased, withheld } = change;
  const value = change.kind === 'point' ? change.value : undefined;
  const hasFailed = aspectName === 'assertionRunEvent' && memberOf(value?.result, 'type') === 'FAILURE';
  const asset = value?.asserteeUrn;
  const failedAssertion = hasFailed && typeof asset === 'string' ? { asset } : undefined;
  return { sequence, time, urn, aspectName, changeType, actor, runId, diff, erased, withheld, value, failedAssertion };
}

/** The asset that a change is about: a column's table, or what a failed assertion checks. */
export function subjectOf({ urn, failedAssertion }: Pick<NotedChange, 'urn' | 'failedAssertion'>): string {
  return assetOf(failedAssertion?.asset ?? urn);
}

export function breaksIn({ diff = [] }: NotedChange): Origin['breaking'] {
  return diff.flatMap(({ breaking: kind, column, description }) => (kind ? [{ kind, column, description }] : []));
}

/** An alarm is a breaking change or a failed assertion. */
export function isAlarm(change: NotedChange): boolean {
  return change.failedAssertion !== undefined || breaksIn(change).length > 0;
}

export function isRemoval({ breaking }: Origin): boolean {
  return breaking.some(({ kind }) => kind === 'entityRemoved');
}

/**
 * Where an alarm's impact starts. Lineage is read as it was before the change, because the same run often takes away the
 * lineage of what it broke.
 */
export function originOf(alarm: NotedChange): Origin {
  return { urn: subjectOf(alarm), asOf: alarm.sequence - 1, breaking: breaksIn(alarm) };
}
