import type { BoundModel } from '#core/catalog';
import { isJsonObject, parseStored, type JsonObject } from '#base/json';
import type { Target } from '#core/plugin-sdk';

/** Gives what the index may hold of a stored value: the value after read mutators. */
export type IndexedValue = (target: Target, stored: string | undefined) => JsonObject | undefined;

export type OnPluginFailure = (plugin: string, error: unknown) => void;

/** A mutator may be there to hide something, so a value whose mutator fails is left out of the index. */
export function indexedValues({ model, plugins }: BoundModel, onFailure: OnPluginFailure): IndexedValue {
  return (target, stored) => {
    if (stored === undefined) return undefined;
    let value = parseStored(stored);
    for (const { entry, code } of plugins.matching('mutator', target)) {
      try {
        value = code.onRead?.({ ...target, value }, { options: entry.options, model }) ?? value;
        if (!isJsonObject(value)) throw new Error('onRead must return an object or nothing');
      } catch (error) {
        onFailure(entry.name, error);
        return undefined;
      }
    }
    return value;
  };
}
