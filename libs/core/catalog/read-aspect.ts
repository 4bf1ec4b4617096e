import type { StoredAspect } from '#core/events';
import { parseStored, type JsonObject } from '#base/json';
import type { Target } from '#core/plugin-sdk';
import { Failure, messageOf } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import type { BoundModel } from './live-model.js';

/** An aspect as users see it: parsed, and after read mutators. */
export interface ReadAspect extends Omit<StoredAspect, 'value'> {
  readonly value: JsonObject;
}

export function forReading(bound: BoundModel, stored: StoredAspect): ReadAspect {
  const { urn, aspectName } = stored;
  return {
    ...stored,
    value: applyReadMutators(bound, { urn, entityType: entityTypeOf(urn), aspectName }, parseStored(stored.value)),
  };
}

/** A mutator may be there to hide something, so its failure fails the read instead of showing the stored value. */
export function applyReadMutators(
  { model, plugins }: Pick<BoundModel, 'model' | 'plugins'>,
  target: Target,
  stored: JsonObject,
): JsonObject {
  let value = stored;
  for (const { entry, code } of plugins.matching('mutator', target)) {
    try {
      value = code.onRead?.({ ...target, value }, { options: entry.options, model }) ?? value;
    } catch (error) {
      throw new Failure(
        'rejected',
        `plugin ${entry.name} failed to read ${target.aspectName} of ${target.urn}: ${messageOf(error)}`,
      );
    }
  }
  return value;
}
