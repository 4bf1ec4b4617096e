import { PRIMITIVE_NAMES, type NamedType, type PrimitiveName, type Type } from './schema.js';

export function isPrimitiveName(name: string): name is PrimitiveName {
  return PRIMITIVE_NAMES.some((primitive) => primitive === name);
}

/** `Status` for `com.linkedin.common.Status`. */
export function simpleName(fullName: string): string {
  return fullName.slice(fullName.lastIndexOf('.') + 1);
}

/** The name that DataHub's wire format has for a type that its Avro schemas and Python classes rename. */
export function pegasusName(name: string): string {
  return name.replace(/^com\.linkedin\.pegasus2avro\./, 'com.linkedin.');
}

/** The full names that a type refers to directly. */
export function referencesOf(type: Type | NamedType): string[] {
  switch (type.kind) {
    case 'reference':
      return [type.name];
    case 'array':
      return referencesOf(type.items);
    case 'map':
      return referencesOf(type.values);
    case 'union':
      return type.members.flatMap((member) => referencesOf(member.type));
    case 'record':
      return type.fields.flatMap((field) => referencesOf(field.type));
    case 'typeref':
      return referencesOf(type.target);
    default:
      return [];
  }
}

/** The named types and all that they refer to, each once. */
export function reachableFrom(names: Iterable<string>, types: ReadonlyMap<string, NamedType>): NamedType[] {
  const seen = new Set(names);
  const found: NamedType[] = [];
  for (const name of seen) {
    const type = types.get(name);
    if (!type) continue;
    found.push(type);
    for (const reference of referencesOf(type)) seen.add(reference);
  }
  return found;
}

/** A type as PDL writes it, with simple names. */
export function describeType(type: Type | NamedType): string {
  switch (type.kind) {
    case 'array':
      return `array[${describeType(type.items)}]`;
    case 'map':
      return `map[string, ${describeType(type.values)}]`;
    case 'union':
      return `union[${type.members.map((member) => (member.aliased ? `${member.key}: ` : '') + describeType(member.type)).join(', ')}]`;
    default:
      return 'name' in type ? simpleName(type.name) : type.kind;
  }
}
