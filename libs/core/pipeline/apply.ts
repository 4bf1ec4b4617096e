import { jsonEquals, parseStored, stringifyJson, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { BoundModel } from '#core/catalog';
import { pointIdBounds, type AspectKey, type Edit, type Slot, type TimeRange } from '#core/events';
import { applyPatch } from '#core/patch';
import type { Write } from '#core/plugin-sdk';
import { admitValue, type AspectValue } from './aspect-value.js';
import { liveColumnSlots } from './column-deletes.js';
import type { CommitHooks } from './commit-hooks.js';
import { requireConditions } from './conditions.js';
import type { Intent } from './intent.js';
import { deletedVersion, nextVersion, type Overlay, type Stamp } from './overlay.js';
import { Refusal } from './refusal.js';

/** What one intent is applied in. */
export interface Scope {
  readonly bound: BoundModel;
  readonly overlay: Overlay;
  readonly hooks: CommitHooks;
  readonly stamp: Stamp;
  /** The head of the log before the request: entities with a later key are the request's own. */
  readonly requestStart: number;
}

export interface Applied {
  /** What changed, for side effects and validators to see. */
  readonly writes: readonly Write[];
  readonly version?: number;
  readonly warnings?: readonly string[];
}

const NOTHING: Applied = { writes: [] };

export function keyOf({ urn, entity }: Pick<Intent, 'urn' | 'entity'>): AspectKey {
  return { urn, aspectName: entity.keyAspect.name, pointId: '' };
}

/** Drafts an intent's own changes on the overlay, or throws a refusal. */
export function apply(scope: Scope, intent: Intent): Applied {
  const { action, aspectName } = intent;
  const live = scope.overlay.live(intent);
  const conflict = conflictOf(scope, intent, live);
  if (conflict && intent.conditions.dropConflict) return { ...NOTHING, version: live?.version };
  if (conflict) throw new Refusal('conflict', `${aspectName}: ${conflict}`);
  if (intent.changeType === 'UPDATE' && !live)
    throw new Refusal('notFound', `${aspectName}: UPDATE needs the aspect to exist`);
  requireConditions(intent.conditions, aspectName, live);

  switch (action.kind) {
    case 'write':
      return write(scope, intent, action);
    case 'patch':
      return write(scope, intent, patched(scope, intent, action.patch, live && parseStored(live.value)));
    case 'edit':
      return edit(scope, intent, action.edit, live && parseStored(live.value));
    case 'deleteAspect':
      return { writes: live ? [remove(scope, intent, live)] : [], version: live?.version };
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

function write(scope: Scope, intent: Intent, proposed: AspectValue, givenVersion?: number): Applied {
  const { overlay, hooks, stamp } = scope;
  const { urn, entity, aspect, aspectName } = intent;
  const live = overlay.live(intent);
  const isKey = aspect === entity.keyAspect;
  const writes = isKey ? [] : createEntity(scope, intent);
  // However an entity comes to be, plugins see one CREATE of its key.
  const changeType = isKey && !live ? 'CREATE' : intent.changeType;

  const previous = live && (live.value === proposed.text ? proposed.value : parseStored(live.value));
  const target = { urn, entityType: entity.name, aspectName, changeType, previous };
  let { value, text, warnings } = hooks.mutate(aspect, target, proposed);
  if (live && jsonEquals(previous, value)) return { writes, version: live.version, warnings };

  const version = givenVersion ?? nextVersion(overlay.get(intent), aspect.clockField, stamp.time);
  if (aspect.clockField !== undefined) {
    ({ value, text, warnings } = admitValue(aspect, { ...value, [aspect.clockField]: version }));
  }
  overlay.put(intent, text, version, stamp, intent.provenance);
  return {
    writes: [...writes, { urn, entityType: entity.name, aspectName, changeType, previous, value }],
    version,
    warnings,
  };
}

/** Writes the key aspect if the entity does not exist, so that it is always an entity's first change. */
function createEntity({ overlay, stamp }: Scope, intent: Intent): Write[] {
  const key = keyOf(intent);
  if (overlay.live(key)) return [];
  overlay.put(
    key,
    stringifyJson(intent.key),
    nextVersion(overlay.get(key), undefined, stamp.time),
    stamp,
    intent.provenance,
  );
  return [
    {
      urn: key.urn,
      entityType: intent.entity.name,
      aspectName: key.aspectName,
      changeType: 'CREATE',
      value: intent.key,
    },
  ];
}

function patched(
  { bound, stamp }: Scope,
  { aspect }: Intent,
  patch: Json,
  previous: JsonObject | undefined,
): AspectValue {
  const result = applyPatch({ aspect, model: bound.model, previous, patch, stamp });
  if (!result.ok) throw new Refusal('invalid', `${aspect.name}: ${result.error}`);
  return admitValue(aspect, result.value);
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
      return write(scope, intent, admitValue(intent.aspect, result.value), result.version);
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
