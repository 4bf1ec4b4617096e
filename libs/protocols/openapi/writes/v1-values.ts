import { getOwn, isJsonObject, type Json, type JsonObject } from '#base/json';
import { simpleName, type Type, type UnionMember, type UnionType } from '#model/pdl';
import type { AspectSpec, EntitySpec, Model } from '#model/registry';
import { findAspect } from '../path-names.js';

/** The aspect that a `__type` names. The Java classes are named after the aspect, and older ones after its record. */
export function aspectOfType(entity: EntitySpec, typeName: string): AspectSpec | undefined {
  return findAspect(entity, typeName) ?? [...entity.aspects.values()].find(({ record }) => isNamed(record, typeName));
}

/**
 * v1 does not wrap the member of a union: a record says what it is in `__type`, and anything else stands bare. This gives
 * the value as every other route has it. What fits no member is left for the check of the proposal to report.
 */
export function fromV1(model: Model, type: Type, value: Json): Json {
  const resolved = model.resolve(type);
  if (resolved.kind === 'union') return unionFromV1(model, resolved, value);
  if (resolved.kind === 'array' && Array.isArray(value))
    return value.map((item) => fromV1(model, resolved.items, item ?? null));
  if (!isJsonObject(value)) return value;
  if (resolved.kind === 'map') return converted(model, value, () => resolved.values);
  if (resolved.kind !== 'record') return value;
  return converted(model, untyped(value), (key) => resolved.fields.find(({ name }) => name === key)?.type);
}

function unionFromV1(model: Model, { members }: UnionType, value: Json): Json {
  if (value === null) return value;
  const wrap = (member?: UnionMember): Json | undefined =>
    member && { [member.key]: fromV1(model, member.type, value) };
  const ofKind = (kind: string): UnionMember[] => members.filter(({ type }) => model.resolve(type).kind === kind);
  if (!isJsonObject(value)) return wrap(kindsOf(value).flatMap(ofKind)[0]) ?? value;

  const typeName = getOwn(value, '__type');
  const typeOfMember = (name: string): Type | undefined => members.find(({ key }) => key === name)?.type;
  if (typeof typeName !== 'string' || 'fieldDiscriminator' in value)
    return converted(model, untyped(value), typeOfMember);
  const named = members.find(({ type }) => {
    const resolved = model.resolve(type);
    return resolved.kind === 'record' && isNamed(resolved, typeName);
  });
  return wrap(named) ?? { [typeName]: untyped(value) };
}

/** The kinds of member that could hold a bare value, the best first. */
function kindsOf(value: Json): string[] {
  if (Array.isArray(value)) return ['array'];
  if (typeof value === 'string') return ['string', 'enum', 'bytes', 'fixed'];
  if (typeof value === 'boolean') return ['boolean'];
  const isInt = typeof value === 'number' && value === (value | 0);
  const isLong = typeof value === 'bigint' || Number.isSafeInteger(value);
  return [...(isInt ? ['int'] : []), ...(isLong ? ['long'] : []), 'double', 'float'];
}

function converted(model: Model, value: JsonObject, typeOf: (key: string) => Type | undefined): JsonObject {
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const type = typeOf(key);
      return [key, type && item !== undefined ? fromV1(model, type, item) : item];
    }),
  );
}

function untyped(value: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(value).filter(([key]) => key !== '__type'));
}

function isNamed({ name }: { name: string }, typeName: string): boolean {
  return simpleName(name).toLowerCase() === typeName.toLowerCase();
}
