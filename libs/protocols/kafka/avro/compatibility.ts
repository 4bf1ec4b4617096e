import avro from 'avsc';
import { branchesOf, isOptional, type AvroSchema } from './schema.js';

const { ArrayType, LongType, MapType, RecordType } = avro.types;

/**
 * Says why records written with `offered` could not be read as the envelope `expected`, or nothing if they could.
 * Clients of other versions add fields and symbols, omit optional fields and use other namespaces: all of that is fine.
 */
export function incompatibility(expected: AvroSchema, offered: AvroSchema): string | undefined {
  const name = simpleName(expected.type);
  if (simpleName(offered.type) !== name) return `expected a record named ${name}`;
  return difference(expected.type, offered.type, name);
}

/** Follows `expected`, which is never recursive and whose only unions are optional fields. */
function difference(expected: avro.Type, offered: avro.Type, path: string): string | undefined {
  const [wanted = expected] = branchesOf(expected);
  if (isOptional(offered) && !isOptional(expected)) return `${path} must not be optional`;
  return firstOf(branchesOf(offered), (branch) => branchDifference(wanted, branch, path));
}

function branchDifference(wanted: avro.Type, offered: avro.Type, path: string): string | undefined {
  if (kindOf(wanted) !== kindOf(offered)) return `${path} must be of type ${kindOf(wanted)}, not ${kindOf(offered)}`;
  if (wanted instanceof ArrayType && offered instanceof ArrayType)
    return difference(wanted.itemsType, offered.itemsType, `${path}[]`);
  if (wanted instanceof MapType && offered instanceof MapType)
    return difference(wanted.valuesType as avro.Type, offered.valuesType as avro.Type, `${path}[]`);
  if (!(wanted instanceof RecordType && offered instanceof RecordType)) return undefined;
  return firstOf(wanted.fields, ({ name, type }) => {
    const field = offered.fields.find((candidate) => candidate.name === name);
    if (field) return difference(type, field.type, `${path}.${name}`);
    return isOptional(type) ? undefined : `${path}.${name} is missing`;
  });
}

function firstOf<T>(items: readonly T[], problemOf: (item: T) => string | undefined): string | undefined {
  return items.map(problemOf).find((problem) => problem !== undefined);
}

function kindOf(type: avro.Type): string {
  return type instanceof LongType ? 'long' : type.typeName;
}

function simpleName(type: avro.Type): string {
  return type.name?.split('.').at(-1) ?? type.typeName;
}
