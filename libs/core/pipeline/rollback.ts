import { keyText, type AspectKey, type Change, type Slot } from '#core/events';
import { parseStored, stringifyJson } from '#base/json';
import type { Model } from '#model/registry';
import { entityTypeOf } from '#base/urn';
import { deletedVersion, nextVersion, Overlay, type Stamp } from './overlay.js';

/** A change of a key's history, without its value. */
export interface Link extends AspectKey, Pick<Change, 'sequence' | 'previousSequence' | 'runId' | 'actor'> {
  /** Set by a rollback: the sequence of the change whose value it put back, or 0 for "absent". */
  readonly restores: number | null;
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
  last: Link,
  find: (sequence: number) => Link | undefined,
): Undo | Kept | undefined {
  const { urn, aspectName, pointId } = last;
  let trimmed = false;
  /** The change that a link stands for: another rollback's stands for the one that it put back. */
  const effective = (sequence: number | null): Link | undefined => {
    for (let at = sequence; at;) {
      const link = find(at);
      if (!link) trimmed = true;
      if (!link || link.restores === null || link.runId === runId) return link;
      // If that has been trimmed, this link is the oldest trace of the value.
      if (link.restores > 0 && !find(link.restores)) return link;
      at = link.restores;
    }
    return undefined;
  };

  const top = effective(last.sequence);
  let link = top;
  while (link?.runId === runId) link = effective(link.previousSequence);
  if (link !== top)
    return trimmed
      ? { urn, aspectName, pointId, reason: 'trimmed' }
      : { urn, aspectName, pointId, to: link?.sequence ?? 0 };

  while (link && link.runId !== runId) link = effective(link.previousSequence);
  return link && { urn, aspectName, pointId, reason: 'editedLater', runId: top?.runId, actor: top?.actor };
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

/** Logs even an equal value: the link is what lets a later rollback look past the run. */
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
    systemMetadata: stringifyJson({ restores: undo.to, lastObserved: stamp.time, runId, properties }),
  });
}
