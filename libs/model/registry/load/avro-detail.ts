import type { Declaration, Field, Type } from '#model/pdl';

/**
 * Avro cannot say that a string in a map or a union is a URN, nor that an optional field is a union of one member.
 * Where an Avro record restates a field of an earlier one and only lacks such detail, the earlier type stays.
 */
export function keepDetail(avro: Declaration, earlier: ReadonlyMap<string, Declaration>): Declaration {
  const { type } = avro;
  if (type.kind !== 'record') return avro;
  const known = new Map(fieldsOf(type.name, earlier).map((field) => [field.name, field]));
  const fields = type.fields.map((field) => {
    const before = known.get(field.name);
    return before && isEquivalent(field, before, earlier) ? { ...field, type: before.type } : field;
  });
  return { ...avro, type: { ...type, fields } };
}

function isEquivalent(avro: Field, before: Field, types: ReadonlyMap<string, Declaration>): boolean {
  const shape = shapeOf(avro.type, new Map());
  const plain = shapeOf(before.type, types);
  return shape === plain || (avro.optional === true && `[${shape}]` === plain);
}

/** A text that is equal for types which Avro writes alike. */
function shapeOf(type: Type, types: ReadonlyMap<string, Declaration>, passed: readonly string[] = []): string {
  switch (type.kind) {
    case 'reference': {
      const named = types.get(type.name)?.type;
      return named?.kind === 'typeref' && !passed.includes(type.name)
        ? shapeOf(named.target, types, [...passed, type.name])
        : type.name;
    }
    case 'array':
      return `array ${shapeOf(type.items, types, passed)}`;
    case 'map':
      return `map ${shapeOf(type.values, types, passed)}`;
    case 'union':
      return `[${type.members.map((member) => shapeOf(member.type, types, passed)).join()}]`;
    default:
      return type.kind;
  }
}

function fieldsOf(name: string, types: ReadonlyMap<string, Declaration>): Field[] {
  const names = new Set([name]);
  const fields: Field[] = [];
  for (const next of names) {
    const declaration = types.get(next);
    if (declaration?.type.kind === 'record') fields.push(...declaration.type.fields);
    for (const included of declaration?.includes ?? []) names.add(included.name);
  }
  return fields;
}
