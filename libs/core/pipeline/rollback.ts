import { parseStored, stringifyJson } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import { keyText, withRollbackMark, type AspectKey, type Change, type RollbackMark, type Slot } from '#core/events';
import { deletedVersion, nextVersion, Overlay, type Stamp } from './overlay.js';

/** A change of a key's history, without its value. */
export interface ChangeHeader extends AspectKey, Pick<Change, 'sequence' | 'previousSequence' | 'runId' | 'actor'> {
  readonly rollback?: RollbackMark;
}

/** Put the key back to how the change `to` left it; 0 means absent. */
export interface Undo extends AspectKey {
  readonly to: number;
}

/** A key that the run changed and that the rollback leaves alone. */
export interface Kept extends AspectKey {
  readonly reason: 'editedLater' | 'trimmed' | 'inUse';
  /** Who wrote the value that stays. */
  readonly runId?: string;
  readonly actor?: string;
}

/**
 * Says what undoing a run means for one key, given its last change and a way to find those before it. Gives nothing if
 * the run's changes have been undone already.
 */
export function planUndo(
  runId: string,
  last: ChangeHeader,
  find: (sequence: number) => ChangeHeader | undefined,
): Undo | Kept | undefined {
  const { urn, aspectName, pointId } = last;
  let trimmed = false;
  /** The change that a change stands for: another rollback's stands for the one that it put back. */
  const effective = (sequence: number | null): ChangeHeader | undefined => {
    for (let at = sequence; at;) {
      const change = find(at);
      if (!change) trimmed = true;
      if (!change?.rollback || change.runId === runId) return change;
      // If that has been trimmed, this change is the oldest trace of the value.
      if (change.rollback.restores > 0 && !find(change.rollback.restores)) return change;
      at = change.rollback.restores;
    }
    return undefined;
  };

  const top = effective(last.sequence);
  let change = top;
  while (change?.runId === runId) change = effective(change.previousSequence);
  if (change !== top)
    return trimmed
      ? { urn, aspectName, pointId, reason: 'trimmed' }
      : { urn, aspectName, pointId, to: change?.sequence ?? 0 };

  while (change && change.runId !== runId) change = effective(change.previousSequence);
  return change && { urn, aspectName, pointId, reason: 'editedLater', runId: top?.runId, actor: top?.actor };
}

export interface Rollback {
  readonly model: Model;
  readonly stamp: Stamp;
  /** The rollback's own run. */
  readonly runId: string;
  readonly undoneRunId: string;
  /** The value that a change left; null for a delete. */
  readonly valueAt: (sequence: number) => string | null;
}

/** Drafts the compensating changes of one entity, as one request and without plugins. Returns what it had to leave. */
export function undoEntity(group: Overlay, rollback: Rollback, urn: string, undos: readonly Undo[]): Kept[] {
  const overlay = new Overlay(group);
  const key = { urn, aspectName: rollback.model.entity(entityTypeOf(urn))?.keyAspect.name ?? '', pointId: '' };
  const isKey = (other: AspectKey): boolean => keyText(other) === keyText(key);
  const keyUndo = undos.find(isKey);
  const deletesKey = keyUndo !== undefined && rollback.valueAt(keyUndo.to) === null;
  const kept: Kept[] = [];

  if (keyUndo && !deletesKey) restore(overlay, rollback, keyUndo);
  for (const { to, ...other } of undos.filter((undo) => !isKey(undo))) {
    // Somebody has deleted the entity since, and an aspect cannot stand without it.
    if (rollback.valueAt(to) !== null && !overlay.live(key)) kept.push({ ...other, reason: 'editedLater' });
    else restore(overlay, rollback, { ...other, to });
  }
  if (deletesKey) {
    const inUse = overlay.slotsOf(urn).some((slot: Slot) => slot.value !== null && !isKey(slot));
    if (inUse) kept.push({ ...key, reason: 'inUse' });
    else restore(overlay, rollback, keyUndo);
  }
  group.merge(overlay);
  return kept;
}

/** Logs even an equal value: the mark is what lets a later rollback look past the run. */
function restore(overlay: Overlay, { model, stamp, runId, undoneRunId, valueAt }: Rollback, undo: Undo): void {
  const last = overlay.get(undo);
  const clockField = model.aspects.get(undo.aspectName)?.clockField;
  let value = valueAt(undo.to);
  const version = (value === null ? deletedVersion : nextVersion)(last, clockField, stamp.time);
  if (value !== null && clockField !== undefined)
    value = stringifyJson({ ...parseStored(value), [clockField]: version });
  const properties = { rollbackOf: undoneRunId };
  overlay.put(undo, value, version, stamp, {
    runId,
    systemMetadata: withRollbackMark({ restores: undo.to }, { lastObserved: stamp.time, runId, properties }),
  });
}
