import type { Field, NamedType, PrimitiveName, Type, UnionType } from '#model/pdl';
import type { Model } from '#model/registry';
import { annotated, flag, listOf, long, mapOf, oneOfTexts, record, ref, text, type Schema } from './parts.js';
import type { SchemaNames } from './schema-names.js';

const PRIMITIVES: Readonly<Record<PrimitiveName, Schema>> = {
  int: { type: 'integer', format: 'int32' },
  long,
  float: { type: 'number', format: 'float' },
  double: { type: 'number', format: 'double' },
  boolean: flag,
  string: text,
  bytes: { ...text, description: 'One character from U+0000 to U+00FF for each byte.' },
  null: { type: 'string', nullable: true, enum: [null] },
};

/** A schema for each named type of the model, describing its values as they are sent and stored. */
export function modelSchemas(model: Model, names: SchemaNames): Record<string, Schema> {
  const schemaOf = (type: Type): Schema => {
    switch (type.kind) {
      case 'reference':
        return ref(names.type(type.name));
      case 'array':
        return listOf(schemaOf(type.items));
      case 'map':
        return mapOf(schemaOf(type.values));
      case 'union':
        return unionSchema(type);
      default:
        return PRIMITIVES[type.kind];
    }
  };

  const unionSchema = ({ members }: UnionType): Schema => {
    const keyed = members.filter(({ type }) => type.kind !== 'null');
    return {
      ...record(Object.fromEntries(keyed.map(({ key, type }) => [`${key}?`, schemaOf(type)]))),
      minProperties: 1,
      maxProperties: 1,
      additionalProperties: false,
      ...(keyed.length < members.length && { nullable: true }),
    };
  };

  /** A default is not written into a stored value, so a field that has one may be absent. */
  const fieldSchema = (field: Field): [string, Schema] => [
    field.optional || field.default !== undefined ? `${field.name}?` : field.name,
    annotated(schemaOf(field.type), { ...notesOn(field), default: field.default ?? undefined }),
  ];

  const namedSchema = (type: NamedType): Schema => {
    switch (type.kind) {
      case 'record':
        return record(Object.fromEntries(type.fields.map(fieldSchema)));
      case 'enum':
        return oneOfTexts(...type.symbols.map(({ name }) => name));
      case 'fixed':
        return { ...PRIMITIVES.bytes, minLength: type.size, maxLength: type.size };
      case 'typeref':
        return schemaOf(type.target);
    }
  };

  return Object.fromEntries(
    model.definition.types.map((type) => [names.type(type.name), annotated(namedSchema(type), notesOn(type))]),
  );
}

function notesOn({ doc, properties }: Field | NamedType): Schema {
  return { description: doc, deprecated: properties?.deprecated ? true : undefined };
}
