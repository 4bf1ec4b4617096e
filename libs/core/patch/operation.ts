import { LIMITS, quote } from '#base/errors';
import { getOwn, isJsonObject, type Json, type JsonObject } from '#base/json';

/** Why a patch cannot be applied. It never leaves this library: `applyPatch` turns it into a refusal. */
export class BadPatch extends Error {}

export type Path = readonly string[];

export type Operation =
  | { readonly op: 'add' | 'replace' | 'test'; readonly path: Path; readonly value: Json }
  | { readonly op: 'move' | 'copy'; readonly path: Path; readonly from: Path }
  | { readonly op: 'remove'; readonly path: Path };

export interface Envelope {
  readonly operations: readonly Json[];
  /** The generic form's key fields, by the name of a top-level array. Absent for the plain form. */
  readonly arrayKeys?: ReadonlyMap<string, readonly string[]>;
}

/** Reads either form: a list of operations, or `{patch, arrayPrimaryKeys?, forceGenericPatch?}`. */
export function readEnvelope(patch: Json | undefined): Envelope {
  if (Array.isArray(patch)) return { operations: patch };
  if (!isJsonObject(patch) || !Array.isArray(patch.patch)) {
    throw new BadPatch('a patch is a list of operations, or an object with such a list under "patch"');
  }
  const arrayKeys = readArrayKeys(patch.arrayPrimaryKeys ?? {});
  const generic = arrayKeys.size > 0 || patch.forceGenericPatch === true;
  return generic ? { operations: patch.patch, arrayKeys } : { operations: patch.patch };
}

export function readOperation(operation: Json): Operation {
  if (!isJsonObject(operation)) throw new BadPatch('an operation is an object with "op" and "path"');
  const op = typeof operation.op === 'string' ? operation.op.toLowerCase() : '';
  const path = readPointer(operation, 'path');
  switch (op) {
    case 'add':
    case 'replace':
    case 'test':
      if (operation.value === undefined) throw new BadPatch('"value" is missing');
      return { op, path, value: operation.value };
    case 'move':
    case 'copy':
      return { op, path, from: readPointer(operation, 'from') };
    case 'remove':
      return { op, path };
    default:
      throw new BadPatch('"op" must be add, remove, replace, move, copy or test');
  }
}

function readArrayKeys(keys: Json): Map<string, string[]> {
  if (!isJsonObject(keys)) throw new BadPatch('"arrayPrimaryKeys" must map each array to the names of its key fields');
  return new Map(
    Object.entries(keys).map(([field, names]) => {
      if (Array.isArray(names) && names.length <= LIMITS.jsonDepth && names.every(isKeyName)) return [field, names];
      throw new BadPatch(`"arrayPrimaryKeys" of ${quote(field)} must be a list of field names`);
    }),
  );
}

function isKeyName(name: Json): name is string {
  return typeof name === 'string' && name.split('␟').length <= LIMITS.jsonDepth;
}

function readPointer(operation: JsonObject, member: 'path' | 'from'): Path {
  const pointer = getOwn(operation, member);
  if (typeof pointer !== 'string' || (pointer !== '' && !pointer.startsWith('/'))) {
    throw new BadPatch(`"${member}" must be a JSON Pointer, which starts with "/"`);
  }
  const segments = pointer.split('/').slice(1);
  if (segments.length > LIMITS.jsonDepth)
    throw new BadPatch(`"${member}" is more than ${LIMITS.jsonDepth} levels deep`);
  return segments.map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}
