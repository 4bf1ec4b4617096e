import { quote } from '#base/errors';
import { isJsonObject, memberOf, withoutNulls, type Json, type JsonObject } from '#base/json';
import type { Declaration, Mention } from './declaration.js';
import { readJson } from './json-value.js';
import type { Documented, Field, NamedType, Type } from './schema.js';
import { located, ModelError, startOf, type Location, type Source } from './source.js';
import { Tokens } from './tokens.js';
import { isPrimitiveName, pegasusName, simpleName } from './type-graph.js';

const NAME = /^[A-Za-z_]\w*$/;
const FULL_NAME = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/;
/** Keys that describe the schema itself, or that DataHub's generator adds. Every other key is an annotation. */
const STRUCTURE = new Set(
  'type name namespace doc fields default symbols symbolDocs deprecatedSymbols size aliases order java Urn urn_is_array entityTypes'.split(
    ' ',
  ),
);

/** The place in the file that is being read. */
interface Scope {
  /** As the file spells it. */
  readonly namespace: string;
  readonly location: Location;
  readonly mentions: Mention[];
}

/**
 * The named types of an Avro schema file, in the terms of PDL. It undoes what DataHub's translation to Avro does:
 * the `pegasus2avro` namespace, `null` members for optional fields, records for aliased unions and marks for URNs.
 */
export function parseAvro(source: Source): Declaration[] {
  const tokens = new Tokens(source);
  const locations = new Map<JsonObject, Location>();
  const schema = readJson(tokens, (object, start) => locations.set(object, tokens.locate(start)));
  if (tokens.peek().kind !== 'end') throw tokens.unexpected('the end of the file');
  const reader = new AvroReader(locations);
  reader.type(schema, { namespace: '', location: startOf(source.file), mentions: [] });
  return reader.declarations;
}

class AvroReader {
  readonly declarations: Declaration[] = [];

  constructor(private readonly locations: ReadonlyMap<JsonObject, Location>) {}

  type(schema: Json | undefined, outer: Scope): Type {
    if (typeof schema === 'string') return named(schema, outer);
    if (Array.isArray(schema))
      return { kind: 'union', members: schema.map((member) => ({ key: '', type: this.type(member, outer) })) };
    if (!isJsonObject(schema)) throw fault(outer, 'expected an Avro type: a name, a list or an object');
    const scope = this.enter(schema, outer);
    switch (schema.type) {
      case 'array':
        return { kind: 'array', items: this.type(schema.items, scope) };
      case 'map':
        return { kind: 'map', values: this.type(schema.values, scope) };
      case 'record':
      case 'enum':
      case 'fixed':
        return this.declare(schema, scope);
      default:
        return this.type(schema.type, scope);
    }
  }

  private declare(schema: JsonObject, outer: Scope): Type {
    const written = typeof schema.name === 'string' ? schema.name : '';
    const fullName = qualify(written, typeof schema.namespace === 'string' ? schema.namespace : outer.namespace);
    if (!FULL_NAME.test(fullName)) throw fault(outer, `${quote(fullName)} is not a valid name for a type`);
    const scope = { namespace: fullName.split('.').slice(0, -1).join('.'), location: outer.location, mentions: [] };
    const name = pegasusName(fullName);
    const members = new Map<string, Location>();
    const type = { ...this.body(name, schema, scope, members), ...documented(schema) };
    this.declarations.push({ type, location: scope.location, includes: [], mentions: scope.mentions, members });
    return { kind: 'reference', name };
  }

  private body(name: string, schema: JsonObject, scope: Scope, members: Map<string, Location>): NamedType {
    if (schema.type === 'fixed') {
      const { size } = schema;
      if (typeof size !== 'number' || !Number.isInteger(size) || size < 0)
        throw fault(scope, '"size" must be a number of bytes');
      return { kind: 'fixed', name, size };
    }
    if (schema.type === 'enum') {
      const symbols = listAt(schema, 'symbols', scope).map((symbol) =>
        symbolOf(addMember(symbol, scope, members), schema),
      );
      return { kind: 'enum', name, symbols };
    }
    const fields = listAt(schema, 'fields', scope).map((field) => this.field(field, scope, members));
    if (!members.has('fieldDiscriminator')) return { kind: 'record', name, fields };
    const aliases = fields.filter((field) => field.name !== 'fieldDiscriminator');
    return {
      kind: 'typeref',
      name,
      target: {
        kind: 'union',
        members: aliases.map((field) => ({ key: field.name, aliased: true, type: field.type })),
      },
    };
  }

  private field(schema: Json, outer: Scope, members: Map<string, Location>): Field {
    if (!isJsonObject(schema)) throw fault(outer, 'each of "fields" must be an object');
    const scope = this.enter(schema, outer);
    const name = addMember(schema.name, scope, members);
    const written = this.type(schema.type, scope);
    const others = written.kind === 'union' ? written.members.filter(({ type }) => type.kind !== 'null') : [];
    const optional = written.kind === 'union' && others.length < written.members.length;
    const union: Type = others.length === 1 && others[0] ? others[0].type : { kind: 'union', members: others };
    const type = this.marked(optional ? union : written, urnClassOf(schema), scope);
    const fallback = schema.default ?? undefined;
    return {
      name,
      type,
      ...(optional && { optional }),
      ...(fallback !== undefined && { default: defaultOf(fallback, type) }),
      ...documented(schema),
    };
  }

  /** Puts back the typeref that says a string is a URN. */
  private marked(type: Type, urnClass: string | undefined, scope: Scope): Type {
    if (urnClass === undefined) return type;
    if (type.kind === 'array') return { kind: 'array', items: this.marked(type.items, urnClass, scope) };
    if (type.kind !== 'string') return type;
    const name = `com.linkedin.common.${urnClass}`;
    this.declarations.push({
      type: { kind: 'typeref', name, target: type },
      location: scope.location,
      includes: [],
      mentions: [],
      members: new Map(),
    });
    return { kind: 'reference', name };
  }

  private enter(schema: JsonObject, outer: Scope): Scope {
    return { ...outer, location: this.locations.get(schema) ?? outer.location };
  }
}

function named(written: string, scope: Scope): Type {
  if (isPrimitiveName(written)) return { kind: written };
  if (!FULL_NAME.test(written)) throw fault(scope, `${quote(written)} is not a valid name for a type`);
  const name = pegasusName(qualify(written, scope.namespace));
  scope.mentions.push({ name, location: scope.location });
  return { kind: 'reference', name };
}

function qualify(name: string, namespace: string): string {
  return name.includes('.') || !namespace ? name : `${namespace}.${name}`;
}

function addMember(name: Json | undefined, scope: Scope, members: Map<string, Location>): string {
  if (typeof name !== 'string' || !NAME.test(name) || name === '__proto__')
    throw fault(scope, 'a field or symbol needs a name of letters, digits and _');
  if (members.has(name)) throw fault(scope, `"${name}" is declared twice`);
  members.set(name, scope.location);
  return name;
}

function symbolOf(name: string, { symbolDocs, deprecatedSymbols }: JsonObject): Documented & { name: string } {
  const doc = memberOf(symbolDocs, name);
  const deprecated = memberOf(deprecatedSymbols, name);
  return { name, ...documented({ doc, ...(deprecated !== undefined && { deprecated }) }) };
}

function urnClassOf({ Urn: mark, java }: JsonObject): string | undefined {
  const className = mark ?? (isJsonObject(java) ? java.class : undefined);
  return typeof className === 'string' && /^[\w.]*Urn$/.test(className) ? simpleName(className) : undefined;
}

/** Avro writes a union's default as a bare value of its first member, and a record's absent fields as nulls. */
function defaultOf(value: Json, type: Type): Json {
  const first = type.kind === 'union' ? type.members[0]?.type : undefined;
  return first ? { ['name' in first ? first.name : first.kind]: withoutNulls(value) } : withoutNulls(value);
}

function documented(schema: JsonObject): Documented {
  const annotations = Object.entries(schema).filter(([key]) => !STRUCTURE.has(key));
  return {
    ...(typeof schema.doc === 'string' && { doc: schema.doc }),
    ...(annotations.length > 0 && { properties: Object.fromEntries(annotations) }),
  };
}

function listAt(schema: JsonObject, key: string, scope: Scope): Json[] {
  const list = schema[key];
  if (!Array.isArray(list)) throw fault(scope, `"${key}" must be a list`);
  return list;
}

function fault({ location }: Scope, message: string): ModelError {
  return new ModelError([located(location, message)]);
}
