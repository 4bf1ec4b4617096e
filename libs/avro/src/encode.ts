import avro from 'avsc';
import { isJsonObject, type Json } from '#json';
import { branchesOf, type AvroSchema } from './schema.js';

const { BytesType, FixedType, MapType, RecordType, WrappedUnionType } = avro.types;

/**
 * The inverse of `decode`, for the envelopes: their unions are all optional fields, and they hold no arrays. Fields that
 * the schema lacks are left out. Throws if the value does not fit.
 */
export function encode({ type }: AvroSchema, value: Json): Buffer {
  let convert = converters.get(type);
  if (!convert) converters.set(type, (convert = converterFor(type)));
  return type.toBuffer(convert(value));
}

/** Puts a value into the form that avsc takes. */
type Converter = (value: Json | undefined) => unknown;

const converters = new WeakMap<avro.Type, Converter>();

function converterFor(type: avro.Type): Converter {
  if (type instanceof WrappedUnionType) return optionalConverter(type);
  if (type instanceof RecordType) return recordConverter(type);
  if (type instanceof MapType) return mapConverter(converterFor(type.valuesType as avro.Type));
  if (type instanceof BytesType || type instanceof FixedType)
    return (value) => (typeof value === 'string' ? Buffer.from(value, 'latin1') : value);
  // A lone surrogate would come out as bytes that no other reader takes for UTF-8.
  return (value) => (typeof value === 'string' ? value.toWellFormed() : value);
}

function optionalConverter(type: avro.types.WrappedUnionType): Converter {
  const [branch] = branchesOf(type);
  if (!branch) return () => null;
  const convert = converterFor(branch);
  const name = branch.branchName ?? branch.typeName;
  return (value) => {
    if (value == null) return null;
    const wrapped: Record<string, unknown> = {};
    wrapped[name] = convert(value);
    return wrapped;
  };
}

function recordConverter(type: avro.types.RecordType): Converter {
  const fields = type.fields.map(({ name, type }) => ({ name, convert: converterFor(type) }));
  return (value) => {
    if (!isJsonObject(value)) return value;
    const record: Record<string, unknown> = {};
    for (const { name, convert } of fields) record[name] = convert(value[name]);
    return record;
  };
}

function mapConverter(convert: Converter): Converter {
  return (value) =>
    isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), convert(item)]))
      : value;
}
