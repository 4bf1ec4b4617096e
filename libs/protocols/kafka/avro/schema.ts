import avro from 'avsc';
import { LIMITS, messageOf, ok, refused, type Result } from '#base/errors';
import { isJsonObject, nestsDeeperThan, type Json } from '#base/json';

export interface AvroSchema {
  /** The schema's JSON without white space, so that equal schemas have equal text. */
  readonly text: string;
  readonly type: avro.Type;
}

export function parseSchema(text: string): Result<AvroSchema> {
  try {
    const definition = JSON.parse(text) as Json;
    if (nestsDeeperThan(definition, LIMITS.jsonDepth)) return refused('the schema nests too deeply');
    return ok(schemaOf(definition));
  } catch (error) {
    return refused(`not an Avro schema: ${messageOf(error).slice(0, 300)}`);
  }
}

export function schemaOf(definition: Json): AvroSchema {
  const registry = Object.create(null) as Record<string, avro.Type>;
  const type = avro.Type.forSchema(withoutDefaults(definition) as avro.Schema, { registry, wrapUnions: true });
  return { text: JSON.stringify(definition), type };
}

/** Bytes hold every field, so defaults play no part in reading them; and avsc refuses some that other libraries allow. */
function withoutDefaults(definition: Json | undefined): Json | undefined {
  if (Array.isArray(definition)) return definition.map((item) => withoutDefaults(item) ?? null);
  if (!isJsonObject(definition)) return definition;
  const kept = Object.entries(definition).filter(([key]) => key !== 'default');
  return Object.fromEntries(kept.map(([key, value]) => [key, withoutDefaults(value)]));
}

/** The branches of a union other than null; any other type is its own only branch. */
export function branchesOf(type: avro.Type): avro.Type[] {
  const branches = type instanceof avro.types.WrappedUnionType ? type.types : [type];
  return branches.filter((branch) => !(branch instanceof avro.types.NullType));
}

export function isOptional(type: avro.Type): boolean {
  return type instanceof avro.types.WrappedUnionType && branchesOf(type).length < type.types.length;
}
