import { nearest } from '#base/errors';
import { getOwn, isJsonObject, setOwn, type JsonObject } from '#base/json';
import { MAX_NESTING, type Declaration, type Mention } from './declaration.js';
import type { Field, NamedType, RecordType, Type, UnionMember } from './schema.js';
import { located, ModelError, type Location } from './source.js';
import { isPrimitiveName, referencesOf, simpleName } from './type-graph.js';

/** Named types whose every reference resolves, and in which no typeref or `includes` leads back to itself. */
export interface Schemas {
  readonly types: ReadonlyMap<string, NamedType>;
  /** Where a type, or one of its fields or symbols, is declared. An included field is found in its own record. */
  locate(typeName: string, member?: string): Location | undefined;
}

const COMMON_PRIMITIVES = ['string', 'int', 'long', 'float', 'double', 'boolean', 'bytes'];
const MAX_SUGGESTIONS = 20;

/**
 * Joins declarations, keyed by full name, into finished types: those named in `roots` and all that they use.
 * Throws a `ModelError` with every fault it finds.
 */
export function link(
  declarations: ReadonlyMap<string, Declaration>,
  roots: Iterable<string> = declarations.keys(),
): Schemas {
  const needed = new Set(roots);
  const unknown: Mention[] = [];
  for (const name of needed) {
    const declaration = declarations.get(name);
    for (const used of declaration
      ? [...referencesOf(declaration.type), ...declaration.includes.map((base) => base.name)]
      : [])
      needed.add(used);
    unknown.push(...(declaration?.mentions.filter((mention) => !declarations.has(mention.name)) ?? []));
  }
  if (unknown.length > 0) {
    throw new ModelError(
      unknown.map((mention, at) =>
        located(
          mention.location,
          `unknown type "${simpleName(mention.name)}"${at < MAX_SUGGESTIONS ? adviceFor(mention, declarations) : ''}`,
        ),
      ),
    );
  }
  return new Linker(new Map([...declarations].filter(([name]) => needed.has(name)))).run();
}

function adviceFor({ name }: Mention, declarations: ReadonlyMap<string, Declaration>): string {
  const simple = simpleName(name);
  const elsewhere = [...declarations.keys()].find((known) => simpleName(known) === simple);
  if (elsewhere) return `: there is no ${name}. Did you mean to import ${elsewhere}?`;
  const match = nearest(simple, [...COMMON_PRIMITIVES, ...[...declarations.keys()].map(simpleName)]);
  if (match === undefined) return '';
  return `. Did you mean ${isPrimitiveName(match) ? 'the primitive ' : ''}"${match}"?`;
}

class Linker {
  private readonly types = new Map<string, NamedType>();
  private readonly members = new Map<string, Map<string, Location>>();
  private readonly including: string[] = [];
  private readonly faults: string[] = [];

  constructor(private readonly declarations: ReadonlyMap<string, Declaration>) {}

  run(): Schemas {
    for (const declaration of this.declarations.values()) this.linked(declaration);
    if (this.faults.length > 0) throw new ModelError(this.faults);
    return {
      types: this.types,
      locate: (typeName, member = '') =>
        this.members.get(typeName)?.get(member) ?? this.declarations.get(typeName)?.location,
    };
  }

  private linked(declaration: Declaration): NamedType {
    const { type, location } = declaration;
    let linked = this.types.get(type.name);
    if (linked) return linked;
    this.members.set(type.name, new Map(declaration.members));
    if (type.kind === 'record') linked = this.record(type, declaration);
    else if (type.kind === 'typeref') {
      if (!this.target(type.target))
        this.fault(location, `the typeref ${simpleName(type.name)} never reaches a type: it leads back to itself`);
      linked = { ...type, target: this.keyed(type.target, location) };
    } else linked = type;
    this.types.set(type.name, linked);
    return linked;
  }

  private record(record: RecordType, { includes, members, location }: Declaration): RecordType {
    this.including.push(record.name);
    const bases = includes.flatMap((mention) => this.included(mention) ?? []);
    this.including.pop();
    const fields = new Map<string, Field>();
    for (const owner of [...bases, record]) {
      for (const field of owner.fields) {
        const at = this.members.get(owner.name)?.get(field.name) ?? location;
        if (fields.has(field.name)) {
          this.fault(
            members.get(field.name) ?? location,
            `${simpleName(record.name)} already has the field "${field.name}" from a record that it includes`,
          );
        }
        fields.set(field.name, owner === record ? { ...field, type: this.keyed(field.type, at) } : field);
        this.members.get(record.name)?.set(field.name, at);
      }
    }
    const properties = bases.reduce(inheritOverrides, record.properties);
    return { ...record, fields: [...fields.values()], ...(properties && { properties }) };
  }

  private included({ name, location }: Mention): RecordType | undefined {
    const target = this.target({ kind: 'reference', name });
    const declaration = target?.kind === 'record' ? this.declarations.get(target.name) : undefined;
    if (!declaration) this.fault(location, `${simpleName(name)} cannot be included: it is not a record`);
    else if (this.including.includes(declaration.type.name))
      this.fault(location, `${simpleName(name)} includes itself`);
    else if (this.including.length > MAX_NESTING) this.fault(location, `includes nest more than ${MAX_NESTING} levels`);
    else return this.linked(declaration) as RecordType;
    return undefined;
  }

  /** The same type with the key of each union member filled in. */
  private keyed(type: Type, location: Location): Type {
    if (type.kind === 'array') return { kind: 'array', items: this.keyed(type.items, location) };
    if (type.kind === 'map') return { kind: 'map', values: this.keyed(type.values, location) };
    if (type.kind !== 'union') return type;
    const members = new Map<string, UnionMember>();
    for (const member of type.members) {
      const target = this.target(member.type) ?? member.type;
      const key = member.key || ('name' in target ? target.name : target.kind);
      if (target.kind === 'union') this.fault(location, 'a union cannot be a member of a union');
      if (members.has(key))
        this.fault(location, `this union has two members with the key "${key}": give them different aliases`);
      members.set(key, { ...member, key, type: this.keyed(member.type, location) });
    }
    return { kind: 'union', members: [...members.values()] };
  }

  /** Where references and typerefs lead; nothing if they go round in a circle. */
  private target(start: Type): Type | NamedType | undefined {
    const passed = new Set<string>();
    let type: Type | NamedType | undefined = start;
    while (type?.kind === 'reference' || type?.kind === 'typeref') {
      if (type.kind === 'typeref') type = type.target;
      else if (passed.has(type.name)) return undefined;
      else {
        passed.add(type.name);
        type = this.declarations.get(type.name)?.type;
      }
    }
    return type;
  }

  private fault(location: Location, message: string): void {
    this.faults.push(located(location, message));
  }
}

/** A record's annotations that are keyed by path are about its fields, so they go wherever those are included. */
function inheritOverrides(own: JsonObject | undefined, base: RecordType): JsonObject | undefined {
  let properties = own;
  for (const [name, paths] of Object.entries(base.properties ?? {})) {
    if (!isJsonObject(paths) || !Object.keys(paths).some((key) => key.startsWith('/'))) continue;
    properties = { ...properties };
    const outer = getOwn(properties, name);
    setOwn(properties, name, { ...paths, ...(isJsonObject(outer) && outer) });
  }
  return properties;
}
