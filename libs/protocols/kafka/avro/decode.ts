import avro from 'avsc';
import { LIMITS, messageOf, ok, refused, type Result } from '#base/errors';
import { getOwn, setOwn, type Json, type JsonObject } from '#base/json';
import { ByteReader } from './byte-reader.js';
import { branchesOf, isOptional, type AvroSchema } from './schema.js';

const { ArrayType, EnumType, FixedType, LongType, MapType, RecordType, WrappedUnionType } = avro.types;

/** Some values take no bytes at all, so the bytes alone do not bound the work. */
const VALUES_PER_BYTE = 16;

/**
 * Reads Avro binary into the JSON that Rest.li would carry for the same record: null fields are left out, only real
 * unions name their member, and a `bytes` value is a string of one character a byte.
 *
 * avsc's own reader trusts the counts that it reads, so that a few corrupt bytes can exhaust the process's memory.
 */
export function decode(schema: AvroSchema, bytes: Buffer): Result<Json> {
  const input = new ByteReader(bytes);
  try {
    const value = new Decoder(input).read(schema.type, 0);
    return input.remaining === 0 ? ok(value) : refused(`${input.remaining} bytes are left over`);
  } catch (error) {
    return refused(messageOf(error));
  }
}

class Decoder {
  private valuesLeft: number;

  constructor(private readonly input: ByteReader) {
    this.valuesLeft = (input.remaining + 1) * VALUES_PER_BYTE;
  }

  read(type: avro.Type, depth: number): Json {
    if (--this.valuesLeft < 0) throw new Error('it claims more values than its bytes can hold');
    if (depth > 2 * LIMITS.jsonDepth) throw new Error('it nests too deeply');
    if (type instanceof WrappedUnionType) return this.union(type, depth + 1);
    if (type instanceof RecordType) return this.record(type, depth + 1);
    if (type instanceof ArrayType) return this.array(type.itemsType, depth + 1);
    if (type instanceof MapType) return this.map(type.valuesType as avro.Type, depth + 1);
    if (type instanceof EnumType) return this.input.choice(type.symbols);
    if (type instanceof FixedType) return this.input.take(type.size).toString('latin1');
    return type instanceof LongType ? this.input.long() : this.primitive(type.typeName);
  }

  private primitive(name: string): Json {
    switch (name) {
      case 'null':
        return null;
      case 'boolean':
        return this.input.take(1).readUInt8() !== 0;
      case 'int':
        return this.input.long();
      case 'float':
        return finiteOrName(shortestFloat(this.input.take(4).readFloatLE()));
      case 'double':
        return finiteOrName(this.input.take(8).readDoubleLE());
      case 'bytes':
        return this.input.bytes().toString('latin1');
      default:
        return this.input.text();
    }
  }

  private union(type: avro.types.WrappedUnionType, depth: number): Json {
    const branch = this.input.choice(type.types);
    const value = this.read(branch, depth);
    if (value === null || (isOptional(type) && branchesOf(type).length === 1)) return value;
    return { [(branch.branchName ?? branch.typeName).replace('.pegasus2avro.', '.')]: value };
  }

  private record(type: avro.types.RecordType, depth: number): JsonObject {
    const record: JsonObject = {};
    for (const field of type.fields) {
      const value = this.read(field.type, depth);
      if (value !== null) setOwn(record, field.name, value);
    }
    // Avro has no aliased unions: one becomes a record of its members and a field that names the one in use.
    const alias = record.fieldDiscriminator;
    return typeof alias === 'string' ? { [alias]: getOwn(record, alias) } : record;
  }

  private array(items: avro.Type, depth: number): Json[] {
    const array: Json[] = [];
    this.input.eachItem(() => array.push(this.read(items, depth)));
    return array;
  }

  private map(values: avro.Type, depth: number): JsonObject {
    const map: JsonObject = {};
    this.input.eachItem(() => setOwn(map, this.input.text(), this.read(values, depth)));
    return map;
  }
}

/** The number that the writer meant: 0.1 rather than 0.10000000149011612. */
function shortestFloat(float: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const shorter = Number(float.toPrecision(digits));
    if (Math.fround(shorter) === float) return shorter;
  }
  return float;
}

/** JSON has no NaN or Infinity; Pegasus writes their names. */
function finiteOrName(number: number): number | string {
  return Number.isFinite(number) ? number : String(number);
}
