import { Failure, messageOf } from '#base/errors';
import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { StoredAspect } from '#core/events';
import type { Target } from '#core/plugin-sdk';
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
  bound: Pick<BoundModel, 'model' | 'plugins'>,
  target: Target,
  stored: JsonObject,
): JsonObject {
  const result = runReadMutators(bound, target, stored);
  if ('value' in result) return result.value;
  const what = `${target.aspectName} of ${target.urn}`;
  throw new Failure('rejected', `plugin ${result.plugin} failed to read ${what}: ${messageOf(result.error)}`);
}

/** Stops at the first mutator that throws, or whose output makes `check` throw. */
export function runReadMutators(
  { model, plugins }: Pick<BoundModel, 'model' | 'plugins'>,
  target: Target,
  stored: JsonObject,
  check?: (output: JsonObject) => void,
): { value: JsonObject } | { plugin: string; error: unknown } {
  let value = stored;
  for (const { entry, code } of plugins.matching('mutator', target)) {
    try {
      value = code.onRead?.({ ...target, value }, { options: entry.options, model }) ?? value;
      check?.(value);
    } catch (error) {
      return { plugin: entry.name, error };
    }
  }
  return { value };
}
