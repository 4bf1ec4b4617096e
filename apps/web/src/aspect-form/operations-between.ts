import { getOwn, isJsonObject, jsonEquals, type Json } from '#base/json';
import { operation, type Operation } from '../editing/patches.js';

/**
 * A patch, in the form that addresses items by index, that touches only what differs. What the user read may have been
 * masked by a read mutator, so a value is never sent back unless they changed it, and an item is tested before it goes.
 */
export function operationsBetween(before: Json | undefined, after: Json | undefined, path: string[] = []): Operation[] {
  if (jsonEquals(before, after)) return [];
  if (after === undefined) return [operation('remove', path)];
  if (Array.isArray(before) && Array.isArray(after)) return itemOperations(before, after, path);
  if (!isJsonObject(before) || !isJsonObject(after)) return [operation('add', path, after)];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((name) =>
    operationsBetween(getOwn(before, name), getOwn(after, name), [...path, name]),
  );
}

/** A form keeps the items that it does not touch, so they are known by identity, and the work is linear. */
function itemOperations(before: readonly Json[], after: readonly Json[], path: string[]): Operation[] {
  const operations: Operation[] = [];
  const lastPlaces = new Map(after.map((item, at) => [item, at]));
  const oldItems = new Set(before);
  let at = 0;
  const here = (op: Operation['op'], value?: Json): number => operations.push(operation(op, [...path, `${at}`], value));
  for (const item of before) {
    if ((lastPlaces.get(item) ?? -1) >= at) {
      for (; after[at] !== item; at++) here('add', after[at]);
      at++;
      continue;
    }
    here('test', item);
    const successor = after[at];
    if (successor === undefined || oldItems.has(successor)) here('remove');
    else {
      here('replace', successor);
      at++;
    }
  }
  for (; at < after.length; at++) here('add', after[at]);
  return operations;
}
