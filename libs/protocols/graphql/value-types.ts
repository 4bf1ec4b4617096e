import { getOwn, isJsonObject, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import {
  simpleName,
  type EnumType,
  type Field,
  type MapType,
  type RecordType,
  type Type,
  type UnionType,
} from '#model/pdl';
import type { Model } from '#model/registry';
import { FIELD_ALIASES, REFERENCE_TARGETS } from './datahub-shapes.js';
import type { Draft, DraftField, DraftFields } from './draft.js';
import { capitalise, freeName, legalName } from './names.js';

/** A GraphQL type, and how a stored value becomes what that type resolves from. */
interface Mapping {
  readonly type: string;
  readonly convert: (value: Json) => unknown;
}

/** Where a type is used: it names what has no name of its own, and may say what its URNs point at. */
interface Use {
  readonly name: string;
  readonly target?: string;
}

const plain = (type: string): Mapping => ({ type, convert: (value) => value });
const SCALARS = {
  string: plain('String'),
  bytes: plain('String'),
  fixed: plain('String'),
  boolean: plain('Boolean'),
  int: plain('Int'),
  long: plain('Long'),
  float: { type: 'Float', convert: Number },
  double: { type: 'Float', convert: Number },
  null: plain('JSON'),
} satisfies Record<string, Mapping>;

/**
 * Writes a GraphQL type for each PDL type, on first use. Every field is nullable: a read mutator may hide any of them,
 * and fields of one name must have one shape to be selected together across entity types.
 */
export class ValueTypes {
  private readonly named = new Map<string, Mapping>();

  constructor(
    private readonly model: Model,
    private readonly draft: Draft,
    /** The object type of each entity type. */
    private readonly entityTypes: ReadonlyMap<string, string>,
  ) {}

  recordType(record: RecordType): string {
    return this.record(record).type;
  }

  /** A record's fields, each resolving from the record's value. */
  fieldsOf(record: RecordType): DraftFields {
    const fields: DraftFields = new Map();
    for (const field of record.fields) {
      const mapped = this.field(record, field);
      if (field.name === 'urn' && this.model.isUrn(field.type)) {
        fields.set('urn', { ...mapped, type: 'String', resolve: (value: JsonObject) => value.urn });
        fields.set(freeName(fields, 'entity'), mapped);
      } else fields.set(freeName(fields, field.name), mapped);
    }
    for (const [alias, original] of Object.entries(FIELD_ALIASES.get(record.name) ?? {})) {
      const field = record.fields.find(({ name }) => name === original);
      if (field && !fields.has(alias)) fields.set(alias, this.field(record, field));
    }
    return fields;
  }

  private field(record: RecordType, field: Field): DraftField {
    const { type, convert } = this.map(field.type, {
      name: simpleName(record.name) + capitalise(field.name),
      target: REFERENCE_TARGETS.get(`${record.name}.${field.name}`) ?? onlyTargetOf(field),
    });
    return {
      type,
      doc: field.doc,
      resolve: (value: JsonObject) => {
        const stored = getOwn(value, field.name) ?? field.default;
        return stored == null ? null : convert(stored);
      },
    };
  }

  private map(declared: Type, use: Use): Mapping {
    const type = this.model.resolve(declared);
    if (type.kind === 'string' && this.model.isUrn(declared)) return this.reference(declared, use);
    switch (type.kind) {
      case 'record':
        return this.record(type);
      case 'enum':
        return this.enumeration(type);
      case 'union':
        return this.union(type, use);
      case 'map':
        return this.entries(type, use);
      case 'array': {
        const items = this.map(type.items, use);
        const convert = (list: Json): unknown => (Array.isArray(list) ? list.map((item) => items.convert(item)) : null);
        return { type: `[${items.type}]`, convert };
      }
      default:
        return SCALARS[type.kind];
    }
  }

  /** A URN becomes the entity that it names: of one type where the model says which, as `TagUrn` does. */
  private reference(declared: Type, use: Use): Mapping {
    const byTyperef = declared.kind === 'reference' ? simpleName(declared.name).replace(/Urn$/, '') : '';
    const target = (this.model.entity(byTyperef) ?? this.model.entity(use.target ?? ''))?.name;
    return {
      type: this.entityTypes.get(target ?? '') ?? 'Entity',
      convert: (urn) => (typeof urn === 'string' && (!target || entityTypeOf(urn) === target) ? { urn } : null),
    };
  }

  private record(record: RecordType): Mapping {
    // GraphQL has no object type without fields.
    if (record.fields.length === 0) return plain('JSON');
    const name = simpleName(record.name);
    return this.once(record.name, [name, `${name}Record`, record.name], (typeName) =>
      this.draft.addObject(typeName, this.fieldsOf(record), { doc: record.doc }),
    );
  }

  private enumeration({ name, symbols, doc }: EnumType): Mapping {
    const isLegal = (symbol: string): boolean => legalName(symbol) === symbol && !/^(true|false|null)$/.test(symbol);
    if (symbols.length === 0 || !symbols.every((symbol) => isLegal(symbol.name))) return SCALARS.string;
    return this.once(name, [simpleName(name), `${simpleName(name)}Enum`, name], (typeName) =>
      this.draft.addEnum(typeName, symbols, doc),
    );
  }

  /** One field for each member, of which one is set. Unlike a GraphQL union, that also holds scalars. */
  private union(union: UnionType, use: Use): Mapping {
    const members = union.members.filter(({ type }) => type.kind !== 'null');
    if (members.length === 0) return plain('JSON');
    return this.once(`union ${use.name}`, [`${use.name}Union`], (typeName) => {
      const fields: DraftFields = new Map();
      for (const { key, type: declared } of members) {
        const { type, convert } = this.map(declared, { name: use.name + capitalise(simpleName(key)) });
        const resolve = (value: JsonObject): unknown => {
          const member = getOwn(value, key);
          return member == null ? null : convert(member);
        };
        fields.set(freeName(fields, simpleName(key), key), { type, resolve });
      }
      this.draft.addObject(typeName, fields);
    });
  }

  /** A map is a list of `{key, value}`, as DataHub's `customProperties` are. */
  private entries(map: MapType, use: Use): Mapping {
    const values = this.map(map.values, { name: `${use.name}Value` });
    const name = `${values.type.replaceAll('[', '').replaceAll(']', 'List')}MapEntry`;
    const entry = this.once(`map ${values.type}`, [name], (typeName) => {
      const fields: DraftFields = new Map();
      fields.set('key', { type: 'String', resolve: ([key]: [string, Json]) => key });
      fields.set('value', { type: values.type, resolve: ([, value]: [string, Json]) => values.convert(value) });
      this.draft.addObject(typeName, fields);
    });
    return { type: `[${entry.type}]`, convert: (value) => (isJsonObject(value) ? Object.entries(value) : null) };
  }

  /** The name is known before `define` runs, so a type may contain itself. */
  private once(id: string, candidates: string[], define: (typeName: string) => void): Mapping {
    const known = this.named.get(id);
    if (known) return known;
    const mapping = plain(this.draft.claimName(id, candidates));
    this.named.set(id, mapping);
    define(mapping.type);
    return mapping;
  }
}

/** The entity type of a field's `@Relationship`, if it allows just one. */
function onlyTargetOf({ properties }: Field): string | undefined {
  const annotation = properties?.Relationship;
  if (!isJsonObject(annotation)) return undefined;
  const relationship = annotation['/*'] ?? annotation;
  const targets = isJsonObject(relationship) ? relationship.entityTypes : undefined;
  return Array.isArray(targets) && targets.length === 1 && typeof targets[0] === 'string' ? targets[0] : undefined;
}
