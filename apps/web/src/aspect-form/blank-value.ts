import type { Json, JsonObject } from '#base/json';
import type { Field, RecordType, Type } from '#model/pdl';
import type { ModelSchema } from '../api/model.js';
import type { Stamp } from '../editing/stamp.js';

const AUDIT_STAMP = 'com.linkedin.common.AuditStamp';

export type Resolver = Pick<ModelSchema, 'resolve'>;

export function isRequired(field: Field): boolean {
  return !field.optional && field.default === undefined;
}

/** What a form starts from: the least that the type requires. */
export function blankValue(model: Resolver, declared: Type, stamp: Stamp): Json {
  const type = model.resolve(declared);
  switch (type?.kind) {
    case 'record':
      return blankRecord(model, type, stamp);
    case 'union': {
      const member = type.members.find(({ key }) => key !== 'null');
      return member ? { [member.key]: blankValue(model, member.type, stamp) } : null;
    }
    case 'enum':
      return type.symbols[0]?.name ?? '';
    case 'array':
      return [];
    case 'map':
      return {};
    case 'boolean':
      return false;
    case 'int':
    case 'long':
    case 'float':
    case 'double':
      return 0;
    case 'null':
      return null;
    default:
      return '';
  }
}

export function blankRecord(model: Resolver, { name, fields }: RecordType, stamp: Stamp): JsonObject {
  if (name === AUDIT_STAMP) return { ...stamp };
  return Object.fromEntries(
    fields.filter(isRequired).map((field) => [field.name, blankValue(model, field.type, stamp)]),
  );
}
