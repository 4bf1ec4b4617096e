import { jsonEquals, parseStored, stringifyJson, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { AspectSpec } from '#model/registry';
import type { BoundModel } from '#core/catalog';
import { BY_ITEM, withRollbackMark, type AspectKey, type Repeat, type Slot } from '#core/events';
import { keepOf, ledgerToRestore, undoItems, type UndoneItems } from '#core/sources';
import { admitValue } from './aspect-value.js';
import { CommitHooks } from './commit-hooks.js';
import { deletedVersion, nextVersion, Overlay, type Stamp } from './overlay.js';
import type { Provenance } from './provenance.js';
import { Refusal } from './refusal.js';
import type { UndoPlan } from './rollback-plan.js';

/** A key that the run changed, and of which the rollback leaves all or a part as it is. */
export interface Kept extends AspectKey {
  readonly reason: 'editedLater' | 'sentAgain' | 'trimmed' | 'inUse';
  /** Who wrote what stays, or sent it again. */
  readonly runId?: string;
  readonly actor?: string;
}

export interface Rollback {
  readonly bound: BoundModel;
  readonly stamp: Stamp;
  /** The rollback's own run. */
  readonly runId: string;
  readonly undoneRunId: string;
  /** What a change of a plan's stretches left. */
  readonly slotAt: (sequence: number) => Slot | undefined;
  readonly repeatsOf: (sequence: number) => readonly Repeat[];
}

/** What to log for a key. A null value deletes. */
interface Restoration {
  readonly value: string | null;
  readonly sources: string | null;
  readonly restores: number;
}

interface Undo {
  readonly key: AspectKey;
  readonly restoration?: Restoration;
  readonly kept?: Kept;
}

/** Drafts the compensating changes of one entity, as one request and without side effects. Returns what it had to leave. */
export function undoEntity(group: Overlay, rollback: Rollback, urn: string, plans: readonly UndoPlan[]): Kept[] {
  const overlay = new Overlay(group);
  const keyAspect = rollback.bound.model.entity(entityTypeOf(urn))?.keyAspect.name ?? '';
  const key = { urn, aspectName: keyAspect, pointId: '' };
  const isKey = ({ aspectName }: AspectKey): boolean => aspectName === keyAspect;
  const undos = plans.map((plan) => undoKey(overlay, rollback, plan, plan.pointId === '' && !isKey(plan)));
  const kept = undos.flatMap((undo) => undo.kept ?? []);
  const ofKey = undos.find((undo) => isKey(undo.key))?.restoration;
  const wasSentAgain = plans
    .filter((_, at) => undos[at]?.restoration?.value !== null)
    .some(({ changes }) => changes.some((change) => rollback.repeatsOf(change).length > 0));
  const staying = wasSentAgain ? defaultsOf(overlay, rollback, key) : [];

  if (ofKey?.value) restore(overlay, rollback, key, ofKey);
  for (const { key: other, restoration, kept: isPartial } of undos) {
    if (!restoration || isKey(other)) continue;
    if (restoration.value === null && staying.includes(other.aspectName)) continue;
    // Somebody has deleted the entity since, and an aspect cannot stand without it.
    if (restoration.value === null || overlay.live(key)) restore(overlay, rollback, other, restoration);
    else if (!isPartial) kept.push({ ...other, reason: 'editedLater' });
  }
  if (ofKey?.value === null) {
    if (overlay.slotsOf(urn).some((slot) => slot.value !== null && !isKey(slot)))
      kept.push({ ...key, reason: 'inUse' });
    else restore(overlay, rollback, key, ofKey);
  }
  group.merge(overlay);
  return kept;
}

/** Where nothing has come since, the earlier value returns as it was. Otherwise the run's items are undone in today's. */
function undoKey(overlay: Overlay, rollback: Rollback, plan: UndoPlan, hasItems: boolean): Undo {
  const { urn, aspectName, pointId, top, stretches, lost } = plan;
  const { bound, slotAt } = rollback;
  const key = { urn, aspectName, pointId };
  const repeats = plan.changes.flatMap(rollback.repeatsOf);
  const keptFor = (repeat: Repeat | undefined): Kept => {
    if (repeat) return { ...key, reason: 'sentAgain', runId: repeat.runId };
    return lost === 'trimmed'
      ? { ...key, reason: lost }
      : { ...key, reason: 'editedLater', runId: top.runId, actor: top.actor };
  };

  const exact = stretches[0]?.after === top.sequence && repeats.length === 0 ? stretches[0] : undefined;
  const current = exact ? slotAt(exact.before) : overlay.get(key);
  const whole = exact && {
    value: current?.value ?? null,
    sources: hasItems && current?.value != null ? ledgerToRestore(current) : null,
    restores: exact.before,
  };
  const steps = stretches.slice(exact ? 1 : 0).flatMap(({ before, after }) => {
    const slot = slotAt(after);
    return slot ? [{ before: slotAt(before), after: slot }] : [];
  });
  const aspect = hasItems ? bound.model.aspects.get(aspectName) : undefined;
  if (!aspect || steps.length === 0) {
    const wasSentAgain = stretches[0]?.after === top.sequence;
    return { key, restoration: whole, kept: whole ? undefined : keptFor(wasSentAgain ? repeats[0] : undefined) };
  }

  const { model } = bound;
  const { change, isPartial, repeat } = undoItems({ model, aspect, keep: keepOf(model), current, steps, repeats });
  // To restore "absent" would hide from later rollbacks whatever came before the run.
  const isFirst = stretches.at(-1)?.before === 0;
  const byItem = change && admitted(overlay, rollback, key, aspect, change, isFirst);
  const leavesSome = byItem ? isPartial || lost !== undefined : !whole && !plan.isRepeat;
  return { key, restoration: byItem ?? whole, kept: leavesSome ? keptFor(repeat) : undefined };
}

/** A value made of items has never been stored, so mutators and validators see it. Gives nothing if one refuses it. */
function admitted(
  overlay: Overlay,
  rollback: Rollback,
  key: AspectKey,
  aspect: AspectSpec,
  change: NonNullable<UndoneItems['change']>,
  isFirst: boolean,
): Restoration | undefined {
  if (!change.value) return { value: null, sources: null, restores: isFirst ? 0 : BY_ITEM };
  const { urn, aspectName } = key;
  const stored = overlay.live(key);
  const previous = stored && parseStored(stored.value);
  const write = { urn, entityType: entityTypeOf(urn), aspectName, changeType: 'UPSERT', previous } as const;
  const [hooks, provenance] = [hooksOf(overlay, rollback), provenanceOf(rollback, BY_ITEM)];
  try {
    const { value, text } = hooks.mutate(provenance, aspect, write, admitValue(aspect, change.value));
    hooks.validate(provenance, { ...write, value });
    return { value: text, sources: change.sources(value), restores: BY_ITEM };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The aspects that hold what a new entity is given by default. A later run would have brought them too. */
function defaultsOf(overlay: Overlay, rollback: Rollback, key: AspectKey): string[] {
  const valueOf = (aspectName: string): JsonObject | undefined => {
    const slot = overlay.live({ ...key, aspectName });
    return slot && parseStored(slot.value);
  };
  const { urn, aspectName } = key;
  const value = valueOf(aspectName);
  const creation = { urn, entityType: entityTypeOf(urn), aspectName, changeType: 'CREATE', value } as const;
  const names: string[] = [];
  try {
    hooksOf(overlay, rollback).forEachSideProposal(provenanceOf(rollback, 0), creation, (side) => {
      if (side.ifAbsent && side.urn === urn && jsonEquals(side.value, valueOf(side.aspectName)))
        names.push(side.aspectName);
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return names;
}

function hooksOf(overlay: Overlay, { bound, stamp }: Rollback): CommitHooks {
  return new CommitHooks(bound, overlay, stamp);
}

function provenanceOf({ stamp, runId, undoneRunId }: Rollback, restores: number): Provenance {
  const sent = { lastObserved: stamp.time, runId, properties: { rollbackOf: undoneRunId } };
  return { runId, source: { kind: 'pipeline', name: runId }, systemMetadata: withRollbackMark({ restores }, sent) };
}

/** Logs even an equal value: the mark is what lets a later rollback look past the run. */
function restore(overlay: Overlay, rollback: Rollback, key: AspectKey, restoration: Restoration): void {
  const { bound, stamp } = rollback;
  const clockField = bound.model.aspects.get(key.aspectName)?.clockField;
  let { value } = restoration;
  const version = (value === null ? deletedVersion : nextVersion)(overlay.get(key), clockField, stamp.time);
  if (value !== null && clockField !== undefined)
    value = stringifyJson({ ...parseStored(value), [clockField]: version });
  overlay.put(key, value, version, stamp, provenanceOf(rollback, restoration.restores), restoration.sources);
}
