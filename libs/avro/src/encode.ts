import avro from 'avsc';
import { getOwn, isJsonObject, type Json } from '#json';
import { branchesOf, type AvroSchema } from './schema.js';

const { BytesType, FixedType, MapType, RecordType, WrappedUnionType } = avro.types;

/**
 * The inverse of `decode`, for the envelopes: their unions are all optional fields, and they hold no arrays. Fields that
 * the schema lacks are left out. Throws if the value does not fit.
 */
export function encode(schema: AvroSchema, value: Json): Buffer {
  return schema.type.toBuffer(inAvscForm(schema.type, value));
}

function inAvscForm(type: avro.Type, value: Json | undefined): unknown {
  if (value == null) return null;
  if (type instanceof WrappedUnionType) {
    const [branch] = branchesOf(type);
    return branch && { [branch.branchName ?? branch.typeName]: inAvscForm(branch, value) };
  }
  if (typeof value === 'string') {
    // A lone surrogate would come out as bytes that no other reader takes for UTF-8.
    return type instanceof BytesType || type instanceof FixedType ? Buffer.from(value, 'latin1') : value.toWellFormed();
  }
  if (!isJsonObject(value)) return value;
  if (type instanceof RecordType)
    return Object.fromEntries(type.fields.map(({ name, type }) => [name, inAvscForm(type, getOwn(value, name))]));
  if (!(type instanceof MapType)) return value;
  const values = type.valuesType as avro.Type;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), inAvscForm(values, item)]));
}
