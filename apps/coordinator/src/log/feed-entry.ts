import { messageOf } from '#base/errors';
import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { LoggedChange } from '#core/api';
import { applyReadMutators, type BoundModel } from '#core/catalog';
import { diffAspect } from '#core/diff';
import type { ChangeWithPrevious, Draft } from '#core/events';

type Logged = Omit<Draft, 'endsRequest' | 'systemMetadata' | 'sources'> &
  Partial<Pick<ChangeWithPrevious, 'previousSystemMetadata'>>;

/** A change as the native API shows it, after read mutators. Of a model it names the registries; `/sync/model` has the whole. */
export function feedEntry(bound: BoundModel, change: Logged): LoggedChange {
  const { sequence, kind, time, actor, runId, urn, aspectName, changeType, version } = change;
  const erased = erasureOf(change);
  const facts = { sequence, kind, time, actor, runId, urn, aspectName, changeType, version, erased };
  const show = (text: string | null): JsonObject | undefined => {
    if (text === null) return undefined;
    const stored = parseStored(text);
    if (kind === 'model') return { registries: stored.registries, keep: stored.keep };
    return kind === 'trim'
      ? stored
      : applyReadMutators(bound, { urn, aspectName, entityType: entityTypeOf(urn) }, stored);
  };
  try {
    return { ...facts, value: show(change.value), previousValue: show(change.previousValue) };
  } catch (error) {
    return { ...facts, withheld: messageOf(error) };
  }
}

/** The same, with the fields that differ. */
export function diffedEntry(bound: BoundModel, change: Logged): LoggedChange {
  const entry = feedEntry(bound, change);
  return { ...entry, diff: change.kind === 'aspect' && !entry.erased ? diffAspect(entry) : [] };
}

/** Why there is no diff: its own value was purged, or the one before it was trimmed. */
function erasureOf(change: Logged): LoggedChange['erased'] {
  if (change.kind !== 'aspect' && change.kind !== 'point') return undefined;
  if (change.changeType === 'UPSERT' && change.value === null) return 'purged';
  return change.previousSequence !== null && change.previousSystemMetadata === null ? 'trimmed' : undefined;
}
