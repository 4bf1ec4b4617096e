import { LIMITS } from '#base/errors';
import { jsonEquals, parseStored, stringifyJson, type JsonObject } from '#base/json';
import type { BoundModel } from '#core/catalog';
import type { AspectKey, Slot } from '#core/events';
import type { Write } from '#core/plugin-sdk';
import {
  keepOf,
  mergeWrite,
  replaceValue,
  type Merged,
  type Proposed,
  type Statement,
  type Target,
} from '#core/sources';
import { admitValue, isOverBytes, type AspectValue } from './aspect-value.js';
import type { CommitHooks } from './commit-hooks.js';
import { withHiddenKept } from './hidden-parts.js';
import type { Intent } from './intent.js';
import { nextVersion, type Overlay, type Stamp } from './overlay.js';
import { runOf } from './provenance.js';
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

export interface WriteOptions {
  /** In place of the next one. */
  readonly version?: number;
  /** If the write states only a part of its value. */
  readonly part?: Proposed['part'];
  /** In place of merging the value with what others have stated. */
  readonly merged?: Merged;
}

export function keyOf({ urn, entity }: Pick<Intent, 'urn' | 'entity'>): AspectKey {
  return { urn, aspectName: entity.keyAspect.name, pointId: '' };
}

/**
 * Drafts a value. Mutators see it as it was sent, so that items are told apart in their stored form, and once more if
 * others' items are merged into it.
 */
export function write(scope: Scope, intent: Intent, proposed: AspectValue, options: WriteOptions = {}): Applied {
  const { overlay, hooks, stamp } = scope;
  const { urn, entity, aspect, aspectName, provenance } = intent;
  const live = overlay.live(intent);
  const isKey = aspect === entity.keyAspect;
  const writes = isKey ? [] : createEntity(scope, intent);
  // However an entity comes to be, plugins see one CREATE of its key.
  const changeType = isKey && !live ? 'CREATE' : intent.changeType;

  const previous = live && (live.value === proposed.text ? proposed.value : parseStored(live.value));
  const about = { urn, entityType: entity.name, aspectName, changeType, previous };
  const mutate = (sent: AspectValue, before: JsonObject | undefined): AspectValue =>
    hooks.mutate(provenance, aspect, before === previous ? about : { ...about, previous: before }, sent);
  const kept = intent.hiding && !options.merged ? withHiddenKept(scope, intent, previous, proposed, mutate) : undefined;
  // The writer does not state what it could not see.
  const part = options.part ?? (kept?.named && { named: kept.named });
  let { value, text, warnings } = kept ?? mutate(proposed, previous);
  // Keys and points have no items, and an edit function has seen the stored value and decided on all of it.
  const merge = isKey || aspect.timeseries || intent.action.kind === 'edit' ? replaceValue : mergeWrite;
  const merged =
    options.merged ?? merge(targetOf(scope, intent, live, previous), { by: statementBy(scope, intent), value, part });
  if (!options.merged && merged.value !== value) {
    const admitted = admitValue(aspect, merged.value);
    ({ value, text } = merged.value === previous ? admitted : hooks.mutate(provenance, aspect, about, admitted));
  }
  if (live && !merged.isNews && jsonEquals(previous, value)) {
    overlay.note(merged.repeats());
    return { writes, version: live.version, warnings };
  }

  const version = options.version ?? nextVersion(overlay.get(intent), aspect.clockField, stamp.time);
  if (aspect.clockField !== undefined) {
    ({ value, text, warnings } = admitValue(aspect, { ...value, [aspect.clockField]: version }));
  }
  overlay.put(intent, text, version, stamp, provenance, boundedSources(aspectName, merged.sources(value)));
  // Not `{ ...about, value }`: V8 gives each such object a shape of its own, which slows all that reads it.
  const written = { urn, entityType: entity.name, aspectName, changeType, value, previous };
  return { writes: [...writes, written], version, warnings };
}

export function targetOf(
  { bound: { model } }: Scope,
  { aspect }: Intent,
  live: Slot | undefined,
  previous: JsonObject | undefined,
): Target {
  return { model, aspect, keep: keepOf(model), live, previous };
}

/** The change that the intent would be if it were drafted next. */
export function statementBy({ overlay, stamp }: Scope, { provenance }: Intent): Statement {
  const { actor, time } = stamp;
  const { kind, name } = provenance.source;
  return { kind, name, actor, runId: runOf(provenance), sequence: overlay.head + 1, time };
}

function boundedSources(aspectName: string, sources: string | null): string | null {
  if (sources === null || !isOverBytes(sources, LIMITS.sourcesBytes)) return sources;
  const limit = `${LIMITS.sourcesBytes / 2 ** 20} MiB`;
  throw new Refusal('tooLarge', `${aspectName}: the record of what its sources state is over the limit of ${limit}`);
}

/** Writes the key aspect if the entity does not exist, so that it is always an entity's first change. */
export function createEntity({ overlay, stamp }: Scope, intent: Intent): Write[] {
  const key = keyOf(intent);
  if (overlay.live(key)) return [];
  const version = nextVersion(overlay.get(key), undefined, stamp.time);
  overlay.put(key, stringifyJson(intent.key), version, stamp, intent.provenance);
  const { urn, aspectName } = key;
  return [{ urn, entityType: intent.entity.name, aspectName, changeType: 'CREATE', value: intent.key }];
}
