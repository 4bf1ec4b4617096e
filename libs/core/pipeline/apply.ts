import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { pointIdBounds, type AspectKey, type Edit, type Slot, type TimeRange } from '#core/events';
import type { Write } from '#core/plugin-sdk';
import { withdrawEdits } from '#core/sources';
import { admitValue } from './aspect-value.js';
import { liveColumnSlots } from './column-deletes.js';
import { requireConditions } from './conditions.js';
import { mayWithdraw, remainsFor, requireReadable, seenBy } from './hidden-parts.js';
import type { Intent } from './intent.js';
import { deletedVersion, nextVersion } from './overlay.js';
import { runPlan, type PlanAction } from './plan.js';
import { Refusal } from './refusal.js';
import { lacksWrite, mayWrite } from './write-access.js';
import { writePatch } from './write-patch.js';
import { createEntity, keyOf, statementBy, targetOf, write, type Applied, type Scope } from './write.js';

const NOTHING: Applied = { writes: [] };

/** Drafts an intent's own changes on the overlay, or throws a refusal. */
export function apply(scope: Scope, intent: Intent): Applied {
  const { action, aspectName, principal } = intent;
  if (principal && !mayWrite(principal, intent.urn, scope.overlay)) throw lacksWrite(principal);
  const live = scope.overlay.live(intent);
  const conflict = conflictOf(scope, intent, live);
  if (conflict && intent.conditions.dropConflict) return { ...NOTHING, version: live?.version };
  if (conflict) throw new Refusal('conflict', `${aspectName}: ${conflict}`);
  if (intent.changeType === 'UPDATE' && !live)
    throw new Refusal('notFound', `${aspectName}: UPDATE needs the aspect to exist`);
  requireConditions(intent.conditions, aspectName, live);

  switch (action.kind) {
    case 'write':
      return write(
        scope,
        intent,
        action,
        intent.statesChanges && live ? { part: { named: intent.stated } } : undefined,
      );
    case 'patch':
      return action.withdraws ? withdraw(scope, intent, action.withdraws) : writePatch(scope, intent, action.patch);
    case 'edit':
      return edit(scope, intent, action.edit, seenBy(scope, intent, live && parseStored(live.value)));
    case 'plan':
      return applyPlan(scope, intent, action);
    case 'deleteAspect':
      return live ? deleteAspect(scope, intent, live) : NOTHING;
    case 'deletePoints':
      return deletePoints(scope, intent, action.range);
    case 'deletePiece':
      return {
        writes: action.points.filter((key) => scope.overlay.live(key)).map((key) => remove(scope, intent, key)),
      };
    case 'deleteEntity':
      return deleteEntity(scope, intent);
  }
}

function conflictOf({ overlay, requestStart }: Scope, intent: Intent, live: Slot | undefined): string | undefined {
  if (intent.changeType === 'CREATE' && live) return 'CREATE needs the aspect to be new, and it already exists';
  if (intent.changeType !== 'CREATE_ENTITY') return undefined;
  const key = overlay.live(keyOf(intent));
  return key && key.sequence <= requestStart
    ? 'CREATE_ENTITY needs the entity to be new, and it already exists'
    : undefined;
}

/** A value that only people had stated goes with their edits. */
function withdraw(scope: Scope, intent: Intent, paths: readonly (readonly string[])[]): Applied {
  const live = scope.overlay.live(intent);
  if (!live) return NOTHING;
  const previous = parseStored(live.value);
  const merged = withdrawEdits(targetOf(scope, intent, live, previous), statementBy(scope, intent), paths);
  if (!mayWithdraw(scope, intent, previous, merged?.value)) return { ...NOTHING, version: live.version };
  if (!merged) return { writes: [remove(scope, intent, live)], version: live.version };
  if (!merged.isNews) return { ...NOTHING, version: live.version };
  return write(scope, intent, admitValue(intent.aspect, merged.value), { merged });
}

function deleteAspect(scope: Scope, intent: Intent, live: Slot & { readonly value: string }): Applied {
  const remains = intent.hiding && remainsFor(scope, intent, parseStored(live.value));
  if (!remains) return { writes: [remove(scope, intent, live)], version: live.version };
  // Like any delete, it takes an item whoever stated it and leaves no edit behind. Only a script's write does that.
  const provenance = { ...intent.provenance, source: { kind: 'script', name: scope.stamp.actor } } as const;
  const rewrite = { ...intent, changeType: 'UPSERT', provenance, hiding: undefined } as const;
  const applied = write(scope, rewrite, admitValue(intent.aspect, remains), { part: {} });
  return { ...applied, warnings: [`${intent.aspectName}: what is hidden from you stays`] };
}

function applyPlan(scope: Scope, intent: Intent, action: PlanAction): Applied {
  for (const sent of action.sent ?? [])
    if (sent.action.kind === 'write') requireReadable(scope, sent, sent.action.value);
  const writes: Write[] = [];
  runPlan(scope.bound.model, intent, action, {
    read: (key) => scope.overlay.live(key)?.value,
    canWrite: (urn) => !intent.principal || mayWrite(intent.principal, urn, scope.overlay),
    apply(planned) {
      const hiding = planned.hiding && { ...planned.hiding, informed: true };
      for (const made of apply(scope, hiding ? { ...planned, hiding } : planned).writes) writes.push(made);
    },
  });
  return { writes };
}

function edit(scope: Scope, intent: Intent, change: Edit, previous: JsonObject | undefined): Applied {
  const last = scope.overlay.get(intent);
  const facts = {
    lastVersion: last?.version ?? 0,
    nextVersion: nextVersion(last, intent.aspect.clockField, scope.stamp.time),
  };
  const result = change(previous, facts);
  switch (result.action) {
    case 'keep':
      return { ...NOTHING, version: previous && facts.lastVersion };
    case 'reject':
      throw new Refusal(result.code, result.message);
    case 'write':
      return write(scope, intent, admitValue(intent.aspect, result.value), { version: result.version });
    case 'deleteEntity':
      return result.version === undefined
        ? deleteEntity(scope, intent)
        : deleteAtVersion(scope, intent, result.version);
  }
}

/** Leaves a tombstone with that version even if there was nothing to delete, so that an older write can be told from a newer. */
function deleteAtVersion(scope: Scope, intent: Intent, version: number): Applied {
  createEntity(scope, intent);
  const own = remove(scope, intent, intent, version);
  return { writes: [own, ...deleteEntity(scope, intent).writes], version };
}

function deletePoints(scope: Scope, intent: Intent, range: TimeRange): Applied {
  const { from, before } = pointIdBounds(range);
  const ofAspect = ({ aspectName }: Slot): boolean => !intent.aspect.timeseries || aspectName === intent.aspectName;
  const points = liveSlots(scope, intent).filter(
    (slot) => slot.pointId >= from && slot.pointId < before && ofAspect(slot),
  );
  return { writes: points.map((point) => remove(scope, intent, point)) };
}

function deleteEntity(scope: Scope, intent: Intent): Applied {
  const isKey = ({ aspectName }: Slot): number => Number(aspectName === intent.entity.keyAspect.name);
  const keyLast = liveSlots(scope, intent).sort((a, b) => isKey(a) - isKey(b) || a.sequence - b.sequence);
  const columns = liveColumnSlots(scope.bound.model, scope.overlay, intent.urn);
  return { writes: [...columns, ...keyLast].map((slot) => remove(scope, intent, slot)) };
}

function liveSlots({ overlay }: Scope, { urn }: Intent): Slot[] {
  return overlay.slotsOf(urn).filter(({ value }) => value !== null);
}

function remove(
  { bound, overlay, stamp }: Scope,
  { provenance }: Intent,
  key: AspectKey,
  givenVersion?: number,
): Write {
  const version =
    givenVersion ?? deletedVersion(overlay.get(key), bound.model.aspects.get(key.aspectName)?.clockField, stamp.time);
  const { previousValue } = overlay.put(key, null, version, stamp, provenance);
  const previous = previousValue === null ? undefined : parseStored(previousValue);
  return {
    urn: key.urn,
    entityType: entityTypeOf(key.urn),
    aspectName: key.aspectName,
    changeType: 'DELETE',
    previous,
  };
}
