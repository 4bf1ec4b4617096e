import { quote } from '#base/errors';
import { getOwn, isJsonObject, onlyKey, setOwn, type Json, type JsonObject } from '#base/json';
import { pegasusName } from '#model/pdl';
import { Findings, type Validator } from './findings.js';

export interface Slot {
  readonly check: Validator;
  /** Whether `null` is a value here. Anywhere else it means that there is none. */
  readonly keepsNull: boolean;
}

export interface FieldSlot extends Slot {
  readonly required: boolean;
}

export function recordValidator(name: string, fields: ReadonlyMap<string, FieldSlot>): Validator {
  const required = [...fields].filter(([, field]) => field.required).map(([fieldName]) => fieldName);
  const unknownField = `${name} has no such field; it is kept as sent`;
  return (value, findings) => {
    if (!isJsonObject(value)) return findings.wrongShape(`an object (${name})`, value);
    let result = value;
    let requiredSeen = 0;
    for (const key in value) {
      const item = value[key];
      const field = fields.get(key);
      if (item === undefined || (item === null && !field?.keepsNull)) result = rewritten(value, result, key);
      else if (!field) findings.warning(unknownField, key);
      else {
        if (field.required) requiredSeen++;
        const checked = findings.within(key, field.check, item);
        if (checked !== item) result = rewritten(value, result, key, checked);
      }
    }
    if (requiredSeen < required.length) {
      for (const key of required)
        if (getOwn(result, key) === undefined) findings.problem('this required field is missing', key);
    }
    return result;
  };
}

export function mapValidator({ check, keepsNull }: Slot): Validator {
  return (value, findings) => {
    if (!isJsonObject(value)) return findings.wrongShape('an object (a map)', value);
    let result = value;
    for (const key in value) {
      const item = value[key];
      if (item === undefined || (item === null && !keepsNull)) result = rewritten(value, result, key);
      else {
        const checked = findings.within(key, check, item);
        if (checked !== item) result = rewritten(value, result, key, checked);
      }
    }
    return result;
  };
}

export function arrayValidator(check: Validator): Validator {
  return (value, findings) => {
    if (!Array.isArray(value)) return findings.wrongShape('an array', value);
    let result = value;
    for (let at = 0; at < value.length; at++) {
      const item = value[at] ?? null;
      const checked = findings.within(at, check, item);
      if (checked === item) continue;
      if (result === value) result = [...value];
      result[at] = checked;
    }
    return result;
  };
}

/** `bareKeys` are the members whose values may come without their key. */
export function unionValidator(members: ReadonlyMap<string, Validator>, bareKeys: readonly string[]): Validator {
  const keys = [...members.keys()].map((key) => `"${key}"`).join(', ');
  return (sent, findings) => {
    if (sent === null && members.has('null')) return sent;
    const value = typeof sent === 'object' ? sent : keyed(sent, members, bareKeys);
    const written = isJsonObject(value) ? (onlyKey(value) ?? discriminated(value)) : undefined;
    if (!isJsonObject(value) || written === undefined)
      return findings.wrongShape(`an object with exactly one of the keys ${keys}`, value);
    const key = members.has(written) ? written : pegasusName(written);
    const check = members.get(key);
    if (!check) {
      findings.problem(`${quote(written)} is not a member of this union, which has ${keys}`);
      return value;
    }
    const item = getOwn(value, written) ?? null;
    const checked = findings.within(key, check, item);
    return checked === item && key === written && !('fieldDiscriminator' in value) ? value : { [key]: checked };
  };
}

/** DataHub's Python client reads a bare value as a union's member, and sends it as the last one that it fits. */
function keyed(value: Json, members: ReadonlyMap<string, Validator>, bareKeys: readonly string[]): Json {
  const key = bareKeys.findLast((each) => {
    const trial = new Findings();
    members.get(each)?.(value, trial);
    return trial.problems.length === 0;
  });
  return key === undefined ? value : { [key]: value };
}

/** Avro's JSON wraps an optional value in the name of its type, as in `{"string": "x"}`. */
export function unwrapping(typeName: string, check: Validator): Validator {
  return (value, findings) => {
    if (!isJsonObject(value)) return check(value, findings);
    const key = onlyKey(value);
    const isWrapped = key !== undefined && (key === typeName || (key.includes('.') && pegasusName(key) === typeName));
    const inner = isWrapped ? (value[key] ?? null) : value;
    // `{"map": "x"}` is a map with one entry.
    return check(typeName === 'map' && !isJsonObject(inner) ? value : inner, findings);
  };
}

/** Python's classes hold an aliased union as a record whose `fieldDiscriminator` names the member that is set. */
function discriminated({ fieldDiscriminator }: JsonObject): string | undefined {
  return typeof fieldDiscriminator === 'string' ? fieldDiscriminator : undefined;
}

/** Sets or removes a key, copying the input at the first change. */
function rewritten(input: JsonObject, current: JsonObject, key: string, item?: Json): JsonObject {
  const copy = current === input ? { ...input } : current;
  if (item === undefined) delete copy[key];
  else setOwn(copy, key, item);
  return copy;
}
