import { LIMITS, ok, quote, refused, type Result } from '#base/errors';
import { isJsonObject, jsonEquals, nestsDeeperThan, stringifyJson, type Json, type JsonObject } from '#base/json';
import type { AspectSpec, Model } from '#model/registry';
import { startsWith } from './collection.js';
import { Draft } from './draft.js';
import { BadPatch, readEnvelope, readOperation, type Operation } from './operation.js';
import { Shape } from './shape.js';
import { templateOf, type Stamp } from './templates.js';

export interface PatchInput {
  readonly aspect: Pick<AspectSpec, 'name' | 'record'>;
  readonly model: Pick<Model, 'resolve'>;
  /** The stored value, if there is one. */
  readonly previous: JsonObject | undefined;
  readonly patch: Json | undefined;
  readonly stamp: Stamp;
}

/**
 * Applies a patch in either of DataHub's forms, all of it or none. What the patch does not address keeps its value and
 * order. The input is never changed, and the result still has to be checked against the schema.
 */
export function applyPatch(input: PatchInput): Result<JsonObject> {
  try {
    return ok(patched(input));
  } catch (error) {
    if (error instanceof BadPatch) return refused(error.message);
    throw error;
  }
}

function patched({ aspect, model, previous, patch, stamp: { time, actor } }: PatchInput): JsonObject {
  checkDepth(patch);
  const { operations, arrayKeys } = readEnvelope(patch);
  const template = templateOf(aspect.name);
  const shape = new Shape(aspect.record, model, { time, actor });
  const start = previous ?? { ...(shape.empty() as JsonObject), ...template.initial?.({ time, actor }) };
  const draft = new Draft(start, shape, template, arrayKeys);
  const copy = copier(draft);
  for (const [index, operation] of operations.entries()) {
    try {
      perform(draft, readOperation(operation), copy);
    } catch (error) {
      if (!(error instanceof BadPatch)) throw error;
      const path = isJsonObject(operation) && typeof operation.path === 'string' ? ` at ${quote(operation.path)}` : '';
      throw new BadPatch(`patch operation ${index}${path}: ${error.message}`);
    }
  }
  const value = draft.result();
  shape.restamp(value, previous);
  checkDepth(value);
  return value;
}

function perform(draft: Draft, operation: Operation, copy: (from: readonly string[]) => Json): void {
  switch (operation.op) {
    case 'add':
    case 'replace':
      draft[operation.op](operation.path, operation.value);
      break;
    case 'remove':
      draft.remove(operation.path);
      break;
    case 'test':
      if (!jsonEquals(draft.read(operation.path), operation.value)) throw new BadPatch('the test failed');
      break;
    case 'copy':
      draft.add(operation.path, copy(operation.from));
      break;
    case 'move': {
      const { from, path } = operation;
      if (path.length > from.length && startsWith(path, from)) throw new BadPatch('a value cannot move into itself');
      const value = copy(from);
      draft.remove(from);
      draft.add(path, value);
    }
  }
}

/** Reads what `copy` and `move` take, within a budget: a few dozen copies of a value into itself would fill the memory. */
function copier(draft: Draft): (from: readonly string[]) => Json {
  let copied = 0;
  return (from) => {
    const value = draft.read(from);
    if (value === undefined) throw new BadPatch('there is nothing at "from"');
    checkDepth(value);
    copied += stringifyJson(value).length;
    if (copied > LIMITS.aspectBytes) throw new BadPatch(`the patch copies more than ${LIMITS.aspectBytes} bytes`);
    return value;
  };
}

function checkDepth(value: Json | undefined): void {
  if (nestsDeeperThan(value, LIMITS.jsonDepth))
    throw new BadPatch(`the patch nests more than ${LIMITS.jsonDepth} levels`);
}
